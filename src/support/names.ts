export const PERSON_NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N} ._@'-]{0,63}$/u;
export const PROJECT_NAME = /^[^\p{C}]{1,64}$/u;

export function isTimeZone(name: string): boolean {
  try {
    return /^[A-Za-z][\w+/-]{0,63}$/.test(name) && Boolean(new Intl.DateTimeFormat('en', { timeZone: name }));
  } catch {
    return false;
  }
}
