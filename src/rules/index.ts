import { readdirSync } from 'node:fs';
import type { Check } from '../check/check.js';

const FOLDER = new URL('./', import.meta.url);
let loaded: Promise<Check[]> | undefined;

/** Every `*.check` file in the rules' folders, in rule order. Adding a file adds a check. */
export function builtInChecks(): Promise<Check[]> {
  loaded ??= Promise.all(
    readdirSync(FOLDER, { recursive: true, encoding: 'utf8' })
      .filter((file) => /\.check\.[jt]s$/.test(file))
      .sort()
      .map(async (file) => (await import(new URL(file.replaceAll('\\', '/'), FOLDER).href)).default as Check),
  );
  return loaded;
}
