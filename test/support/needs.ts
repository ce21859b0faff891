import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../../', import.meta.url));
export const shared = (path) => join(ROOT, '../shared', path);
export const CORPUS = shared('corpus/claude-code');

const onPath = (name) =>
  process.env.PATH.split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);
export const CHROMIUM =
  process.env.CHROMIUM ?? ['chromium', 'chromium-browser', 'google-chrome'].map(onPath).find(Boolean);

/** What some suites need. Without it they are skipped, unless DOJO_AUDIT_REQUIRE_ALL is set. */
export const has = {
  shared: existsSync(CORPUS),
  browser: CHROMIUM !== undefined,
  sandbox:
    process.platform === 'darwin' ||
    (['socat', 'rg'].every(onPath) &&
      spawnSync('bwrap', ['--unshare-net', '--ro-bind', '/', '/', 'true']).status === 0),
};

export function jsonLines(path) {
  return existsSync(path)
    ? readFileSync(path, 'utf8')
        .split('\n')
        .filter(Boolean)
        .map((line) => JSON.parse(line))
    : [];
}
