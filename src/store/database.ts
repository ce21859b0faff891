import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type * as DuckDB from '@duckdb/node-api';
import { packageFile } from '../support/package.js';

export type Row = Record<string, unknown>;
export type Parameters = Record<string, DuckDB.DuckDBValue>;

interface Appending {
  appender: DuckDB.DuckDBAppender;
  columns: string[];
}

export interface OpenOptions {
  readOnly?: boolean;
  /** The only files that SQL may touch, besides the database. */
  allowedPaths?: string[];
}

const require = createRequire(import.meta.url);

/** Every checkpoint rewrites the last group of rows in memory, and stored events are wide. */
const STORED_ROW_GROUP = 2_048;

/** Loading DuckDB takes a fifth of a second, which `--help` and the worker threads must not pay. */
export function duckdb(): typeof DuckDB {
  return require('@duckdb/node-api');
}

/** The text of a file in `queries/`. */
export function sqlFile(name: string): string {
  return readFileSync(packageFile(`queries/${name}.sql`), 'utf8');
}

export function sqlString(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

/** JSON that DuckDB accepts: it rejects the lone surrogates that `JSON.stringify` escapes. */
export function toJson(value: unknown): string {
  const text = JSON.stringify(value);
  return text.includes('\\ud')
    ? text.replace(/\\(?:\\|ud[89a-f][0-9a-f]{2})/g, (match) => (match === '\\\\' ? match : '\ufffd'))
    : text;
}

/** One connection to a DuckDB that cannot reach the network, spill to disk or touch other files. */
export class Database {
  private readonly appending = new Map<string, Appending>();

  private constructor(
    private readonly instance: DuckDB.DuckDBInstance,
    readonly connection: DuckDB.DuckDBConnection,
  ) {}

  /** Without a path, the database is in memory. */
  static async open(path?: string, { readOnly = false, allowedPaths = [] }: OpenOptions = {}): Promise<Database> {
    const instance = await duckdb().DuckDBInstance.create(':memory:', {
      autoinstall_known_extensions: 'false',
      autoload_known_extensions: 'false',
      temp_directory: '',
    });
    const database = new Database(instance, await instance.connect());
    const access = readOnly ? 'READ_ONLY' : `ROW_GROUP_SIZE ${STORED_ROW_GROUP}`;
    const file =
      path === undefined ? '' : `ATTACH ${sqlString(path)} AS archive (TYPE duckdb, ${access}); USE archive;`;
    const paths = allowedPaths.length > 0 ? `SET allowed_paths = [${allowedPaths.map(sqlString).join(', ')}];` : '';
    try {
      await database.run(
        `${file} ${paths} SET enable_external_access = false; SET lock_configuration = true; ${sqlFile('internal/macros')}`,
      );
    } catch (error) {
      database.close();
      throw error;
    }
    return database;
  }

  async run(sql: string, parameters?: Parameters): Promise<void> {
    this.finishAppending();
    await this.connection.run(sql, parameters);
  }

  /** Rows as plain JSON values, with column names in camel case. */
  async rows<Result>(sql: string, parameters?: Parameters): Promise<Result[]> {
    this.finishAppending();
    const reader = await this.connection.runAndReadAll(`SELECT to_json(result) FROM (${sql}\n) AS result`, parameters);
    const rows = reader.getRows().map(([json]) => JSON.parse(json as string));
    const names = Object.keys(rows[0] ?? {}).map(
      (name) => [name, name.replace(/_(\w)/g, (_, letter: string) => letter.toUpperCase())] as const,
    );
    return rows.map((row) => {
      const renamed: Record<string, unknown> = {};
      for (const [column, field] of names) renamed[field] = row[column];
      return renamed as Result;
    });
  }

  async row<Result>(sql: string, parameters?: Parameters): Promise<Result> {
    return (await this.rows<Result>(sql, parameters))[0] as Result;
  }

  /** Appends rows keyed by column. A missing key is NULL, an object is JSON, and a time may be in milliseconds. */
  async insert(table: string, rows: readonly Row[]): Promise<void> {
    if (rows.length === 0) return;
    const { appender, columns } = this.appending.get(table) ?? (await this.startAppending(table));
    const { DuckDBTimestampValue } = duckdb();
    for (const row of rows) {
      for (const column of columns) {
        const value = row[column];
        if (value === undefined || value === null) appender.appendNull();
        else if (typeof value === 'string') appender.appendVarchar(value);
        else if (typeof value === 'boolean') appender.appendBoolean(value);
        else if (typeof value !== 'number') appender.appendVarchar(toJson(value));
        else if (column === 'time') appender.appendTimestamp(new DuckDBTimestampValue(BigInt(value) * 1000n));
        else appender.appendDouble(value);
      }
      appender.endRow();
    }
  }

  private async startAppending(table: string): Promise<Appending> {
    const columns = (await this.connection.run(`FROM ${table} LIMIT 0`)).columnNames();
    const started = { columns, appender: await this.connection.createAppender(table) };
    this.appending.set(table, started);
    return started;
  }

  /** Each flush costs milliseconds, so appended rows wait until the next statement needs them. */
  private finishAppending(discard = false): void {
    const open = [...this.appending.values()];
    this.appending.clear();
    for (const { appender } of open) {
      if (discard) appender.clear();
      appender.closeSync();
    }
  }

  /** Sets a variable that the views read. A list is given as JSON. */
  async setVariable(name: string, value: string | readonly (string | number)[] | undefined): Promise<void> {
    if (value === undefined) return;
    const expression =
      typeof value === 'string' ? sqlString(value) : `from_json(${sqlString(toJson(value))}, '["VARCHAR"]')`;
    await this.run(`SET VARIABLE ${name} = ${expression}`);
  }

  async transaction(work: () => Promise<void>): Promise<void> {
    await this.run('BEGIN');
    try {
      await work();
    } catch (error) {
      this.finishAppending(true);
      await this.run('ROLLBACK').catch(() => {});
      throw error;
    }
    await this.run('COMMIT');
  }

  close(): void {
    this.finishAppending(true);
    this.connection.closeSync();
    this.instance.closeSync();
  }
}
