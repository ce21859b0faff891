import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

/** A file that ships with dojo-audit, by its path from the package's root. */
export function packageFile(path: string): string {
  return fileURLToPath(new URL(`../../${path}`, import.meta.url));
}

export function packageVersion(): string {
  return JSON.parse(readFileSync(packageFile('package.json'), 'utf8')).version;
}
