import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const pending = new Set<() => void>();

function runPending(): void {
  for (const release of [...pending].reverse()) release();
}

function exitOnSignal(signal: NodeJS.Signals): void {
  process.exit(128 + constants.signals[signal]);
}

/** Runs `cleanUp` once: when the returned function is called, or else when the process ends, Ctrl-C included. */
export function cleanUpOnExit(cleanUp: () => void): () => void {
  if (pending.size === 0) {
    process.on('exit', runPending);
    for (const signal of SIGNALS) process.on(signal, exitOnSignal);
  }
  const release = (): void => {
    if (!pending.delete(release)) return;
    cleanUp();
    if (pending.size > 0) return;
    process.off('exit', runPending);
    for (const signal of SIGNALS) process.off(signal, exitOnSignal);
  };
  pending.add(release);
  return release;
}

export interface ScratchFolder {
  path: string;
  remove: () => void;
}

export function scratchFolder(): ScratchFolder {
  let path = '';
  // Registered first, so that no signal can fall between making the folder and knowing to remove it.
  const remove = cleanUpOnExit(() => path && rmSync(path, { recursive: true, force: true, maxRetries: 3 }));
  path = realpathSync(mkdtempSync(join(tmpdir(), 'dojo-audit-')));
  return { path, remove };
}
