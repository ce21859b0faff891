import { hash } from 'node:crypto';

export function count(amount: number, singular: string, plural = `${singular}s`): string {
  return `${amount.toLocaleString('en-US')} ${amount === 1 ? singular : plural}`;
}

export function shorten(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).toWellFormed()}…`;
}

export function isBlank(text: string): boolean {
  return !/\S/.test(text);
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

export function shortHash(...parts: (string | number)[]): string {
  return hash('sha256', parts.join('\0')).slice(0, 16);
}
