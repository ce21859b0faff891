import { availableParallelism } from 'node:os';
import { pathToFileURL } from 'node:url';
import type { HookReplay } from '../replay/external/replay-hooks.js';
import type { RuleSet } from '../replay/rule-set.js';
import { packageFile } from '../support/package.js';
import { bytesOf, type Source } from '../transcript/discover.js';
import type { Session } from '../transcript/events.js';
import type { Database } from './database.js';
import { type Batch, type Job, runJob } from './job.js';

/** A rule set, and the external hooks that are replayed with it. */
export interface Side {
  ruleSet: RuleSet;
  hooks?: HookReplay;
}

export interface RunOptions {
  /** Threads that read and replay; with hooks, sessions at a time. The findings are the same with any number. */
  workers?: number;
  onProgress?(doneBytes: number, totalBytes: number): void;
}

export interface PipelineOptions extends RunOptions {
  withText?: boolean;
  archived?: Session[];
}

const MEGABYTE = 1024 * 1024;
const JOB_BYTES = 16 * MEGABYTE;
/** A thread must load and warm up all the checks, which pays only with this much to read. */
const BYTES_PER_WORKER = 32 * MEGABYTE;
const MAX_WORKERS = 8;
/** Room for a whole session's events to die young, which spares the collector copying them. */
const YOUNG_GENERATION_MB = 96;

/** Reads and replays the sources, and hands each batch of rows to `consume`, one at a time and in any order. */
export async function replaySources(
  sources: Source[],
  sides: Side[],
  options: PipelineOptions,
  consume: (batch: Batch) => Promise<void>,
): Promise<void> {
  const totalBytes = sources.reduce((sum, source) => sum + bytesOf(source), 0);
  const hasHooks = sides.some((side) => side.hooks);
  const cores = Math.min(availableParallelism(), MAX_WORKERS);
  const workers =
    options.workers ?? (hasHooks ? cores : Math.min(cores, sources.length, Math.floor(totalBytes / BYTES_PER_WORKER)));
  // Standard input and pipes, which have no size, belong to the main thread.
  const threaded = workers > 1 && !hasHooks && sources.every((source) => source.main?.changed !== 0);
  const pool = threaded
    ? new (await import('tinypool')).Tinypool({
        filename: pathToFileURL(packageFile('dist/store/job.js')).href,
        resourceLimits: { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB },
        minThreads: workers,
        maxThreads: workers,
      })
    : undefined;
  const queue = hasHooks
    ? sources.map((source) => [source]).reverse()
    : grouped(sources, Math.min(JOB_BYTES, totalBytes / (Math.max(workers, 1) * 4)));
  const base = { specs: sides.map(({ ruleSet }) => ruleSet.spec), withText: options.withText ?? false };
  let consumed: Promise<void> = Promise.resolve();
  let doneBytes = 0;

  async function lane(): Promise<void> {
    for (let next = queue.pop(); next; next = queue.pop()) {
      const files = new Set(next.map((source) => source.main?.path));
      const job: Job = {
        ...base,
        sources: next,
        archived: options.archived?.filter((session) => files.has(session.file)),
      };
      const batch: Batch = await (pool
        ? pool.run(job)
        : runJob(
            job,
            sides.map((side) => side.ruleSet),
            sides.map((side) => side.hooks),
          ));
      // One batch is stored while the next is made, and no more pile up.
      await consumed;
      consumed = consumed.then(() => consume(batch));
      consumed.catch(() => {});
      doneBytes += next.reduce((sum, source) => sum + bytesOf(source), 0);
      options.onProgress?.(doneBytes, totalBytes);
    }
  }

  try {
    options.onProgress?.(0, totalBytes);
    const lanes = Array.from({ length: pool ? workers * 2 : hasHooks ? workers : 1 }, () =>
      lane().finally(() => queue.splice(0)),
    );
    // When one lane fails, the others finish what they hold, so that their hooks and scratch folders are cleaned up.
    await Promise.allSettled(lanes);
    await Promise.all([...lanes, consumed]);
  } finally {
    await pool?.destroy();
  }
}

export async function insertBatch(database: Database, batch: Batch, side = 0): Promise<void> {
  await database.insert('recordings', batch.recordings);
  await database.insert('recorded_events', batch.events);
  await database.insert('recorded_findings', batch.findings[side] ?? []);
}

/** Groups of about `bytes` each, smallest sources first: they are taken from the end, so the largest start first. */
function grouped(sources: Source[], bytes: number): Source[][] {
  const groups: Source[][] = [];
  let room = 0;
  for (const source of sources.toSorted((a, b) => bytesOf(a) - bytesOf(b))) {
    if (groups.length === 0 || room < bytesOf(source)) {
      groups.push([]);
      room = bytes;
    }
    groups.at(-1)?.push(source);
    room -= bytesOf(source);
  }
  return groups;
}
