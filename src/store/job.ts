import type { RuleSetSpec } from '../replay/config.js';
import { replaySession } from '../replay/engine.js';
import type { HookReplay } from '../replay/external/replay-hooks.js';
import { loadRuleSet, type RuleSet } from '../replay/rule-set.js';
import { filesOf, type Source } from '../transcript/discover.js';
import type { Problem, Session } from '../transcript/events.js';
import { readSource } from '../transcript/read.js';
import { withArchivedThreads } from './archive.js';
import { toJson } from './database.js';
import { eventRows, findingRows, type Row, recordingId, recordingRow } from './rows.js';

/** Sources to read once and replay under one or more rule sets. It is plain data, for a worker thread. */
export interface Job {
  sources: Source[];
  specs: RuleSetSpec[];
  /** Keep the events' masked text, as the history does. */
  withText: boolean;
  /** What the history holds of these sources, where some of their files have gone since. */
  archived?: Session[];
}

/** A job's result: rows as JSON arrays, and never a Session. */
export interface Batch {
  sources: Source[];
  recordingIds: string[];
  recordings: string;
  events: string[];
  /** For each rule set, in pieces. */
  findings: string[][];
  problems: Problem[];
  passedOver: number;
}

/** Keeps each JSON string, and DuckDB's parse of it, small however long a session is. */
const ROWS_PER_PIECE = 5_000;
const ruleSets = new Map<string, Promise<RuleSet>>();

/** The entry point of a worker thread, which lives for one run and so can keep its rule sets. */
export default async function runInWorker(job: Job): Promise<Batch> {
  const loaded = job.specs.map((spec) => {
    const key = JSON.stringify(spec);
    if (!ruleSets.has(key)) ruleSets.set(key, loadRuleSet(spec));
    return ruleSets.get(key) as Promise<RuleSet>;
  });
  return runJob(job, await Promise.all(loaded));
}

/** `hooks` has an entry for each rule set that comes with external hooks. */
export async function runJob(
  job: Job,
  sets: readonly RuleSet[],
  hooks: readonly (HookReplay | undefined)[] = [],
): Promise<Batch> {
  const { sources, withText, archived = [] } = job;
  const recordings: Row[] = [];
  const events = new Pieces();
  const findings = sets.map(() => new Pieces());
  const problems: Problem[] = [];
  let passedOver = 0;
  for (const source of sources) {
    const reading = await readSource(source, { keepRecords: hooks.some(Boolean) });
    problems.push(...reading.problems);
    passedOver += reading.passedOver;
    for (const [index, read] of reading.sessions.entries()) {
      const byHooks = await Promise.all(sets.map((_, side) => hooks[side]?.replay(read) ?? []));
      const stored = archived.find((other) => recordingId(other) === recordingId(read));
      const session = stored
        ? withArchivedThreads(read, stored, new Set(filesOf(source).map(({ path }) => path)))
        : read;
      recordings.push(recordingRow(session, index === 0 ? reading.damagedLines : 0, withText));
      events.add(eventRows(session, withText));
      sets.forEach((set, side) => {
        findings[side]?.add(findingRows(session, [...replaySession(session, set), ...(byHooks[side] ?? [])], set));
      });
    }
  }
  const recordingIds = recordings.map((row) => row.recording as string);
  return {
    sources,
    recordingIds,
    recordings: toJson(recordings),
    events: events.finish(),
    findings: findings.map((side) => side.finish()),
    problems,
    passedOver,
  };
}

class Pieces {
  private readonly done: string[] = [];
  private rows: Row[] = [];

  add(rows: readonly Row[]): void {
    for (const row of rows) if (this.rows.push(row) === ROWS_PER_PIECE) this.finish();
  }

  finish(): string[] {
    if (this.rows.length > 0) this.done.push(toJson(this.rows));
    this.rows = [];
    return this.done;
  }
}
