import { compareText } from '../support/collections.js';
import { NothingToAudit } from '../support/errors.js';
import { discover } from '../transcript/discover.js';
import type { Problem } from '../transcript/events.js';
import { ONLY_BOOKKEEPING } from '../transcript/read.js';
import { Database, sqlFile } from './database.js';
import { insertBatch, type PipelineOptions, replaySources, type Side } from './pipeline.js';

/** Narrows the views. */
export interface Scope {
  since?: Date;
  until?: Date;
  rules?: number[];
  checks?: string[];
  labels?: readonly { id: string; label: 'right' | 'wrong' }[];
}

export interface Loaded {
  /** One in-memory database for each side, with the documented views. The caller closes them. */
  databases: Database[];
  problems: Problem[];
  passedOver: number;
}

const MAX_CAUSES_NAMED = 5;

/** Streams transcripts into in-memory databases, reading them once. Nothing is written to disk. */
export async function loadTranscripts(
  paths: readonly string[],
  sides: Side[],
  options: PipelineOptions & Scope & { allowedPaths?: string[] },
): Promise<Loaded> {
  const { sources, problems } = discover(paths);
  let [sessions, passedOver] = [0, 0];
  let opening: Promise<Database[]> | undefined;
  const open = (): Promise<Database[]> => {
    opening ??= Promise.all(sides.map(() => emptyDatabase(options.allowedPaths)));
    return opening;
  };
  try {
    const replaying = replaySources(sources, sides, options, async (batch) => {
      problems.push(...batch.problems);
      sessions += batch.recordings.length;
      passedOver += batch.passedOver;
      await Promise.all((await open()).map((database, side) => insertBatch(database, batch, side)));
    });
    // DuckDB opens while the files are being read.
    if (sources.length > 0) setImmediate(() => open().catch(() => {}));
    await replaying;
    if (sessions === 0) throw nothingToAudit(problems);
    const databases = await open();
    await Promise.all(databases.map((database) => createViews(database, options)));
    return { databases, problems: worthReporting(problems, paths), passedOver };
  } catch (error) {
    for (const database of (await opening?.catch(() => [])) ?? []) database.close();
    opening ??= Promise.resolve([]);
    throw error;
  }
}

async function emptyDatabase(allowedPaths?: string[]): Promise<Database> {
  const database = await Database.open(undefined, { allowedPaths });
  await database.run(sqlFile('internal/schema'));
  return database;
}

export async function createViews(
  database: Database,
  { since, until, rules, checks, labels = [] }: Scope = {},
): Promise<void> {
  await database.run(sqlFile('internal/ownership'));
  await database.insert('labels', labels);
  const variables = { since: since?.toISOString(), until: until?.toISOString(), rules, checks };
  for (const [name, value] of Object.entries(variables)) await database.setVariable(name, value);
  await database.run(sqlFile('internal/views'));
}

export function nothingToAudit(problems: readonly Problem[]): NothingToAudit {
  const whole = problems.filter(({ line }) => line === null);
  const causes = whole.slice(0, MAX_CAUSES_NAMED).map(({ file, reason }) => `${file}: ${reason}`);
  const more = whole.length > MAX_CAUSES_NAMED ? [`and ${whole.length - MAX_CAUSES_NAMED} more files`] : [];
  return new NothingToAudit(
    causes.length === 1 ? `nothing to audit: ${causes[0]}` : ['nothing to audit:', ...causes, ...more].join('\n  '),
  );
}

/** In a fixed order. The client leaves files of bookkeeping everywhere: one is a problem only if it was named. */
export function worthReporting(problems: readonly Problem[], named: readonly string[]): Problem[] {
  return problems
    .filter(({ file, reason }) => reason !== ONLY_BOOKKEEPING || named.includes(file))
    .sort((a, b) => compareText(a.file, b.file) || (a.line ?? 0) - (b.line ?? 0));
}
