import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type * as DuckDB from '@duckdb/node-api';
import { packageFile } from '../support/package.js';

export type Parameters = Record<string, DuckDB.DuckDBValue>;

export interface OpenOptions {
  readOnly?: boolean;
  /** The only files that SQL may touch, besides the database. */
  allowedPaths?: string[];
}

/** Loading DuckDB takes a fifth of a second, which `--help` and the worker threads must not pay. */
export function duckdb(): typeof DuckDB {
  return createRequire(import.meta.url)('@duckdb/node-api');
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
  private readonly shapes = new Map<string, string>();

  private constructor(
    private readonly instance: DuckDB.DuckDBInstance,
    readonly connection: DuckDB.DuckDBConnection,
  ) {}

  static async open(path = ':memory:', { readOnly = false, allowedPaths = [] }: OpenOptions = {}): Promise<Database> {
    const instance = await duckdb().DuckDBInstance.create(path, {
      autoinstall_known_extensions: 'false',
      autoload_known_extensions: 'false',
      temp_directory: '',
      ...(readOnly ? { access_mode: 'READ_ONLY' } : {}),
    });
    const database = new Database(instance, await instance.connect());
    const paths = allowedPaths.length > 0 ? `SET allowed_paths = [${allowedPaths.map(sqlString).join(', ')}];` : '';
    await database.run(
      `${paths} SET enable_external_access = false; SET lock_configuration = true; ${sqlFile('internal/macros')}`,
    );
    return database;
  }

  async run(sql: string, parameters?: Parameters): Promise<void> {
    await this.connection.run(sql, parameters);
  }

  /** Rows as plain JSON values, with column names in camel case. */
  async rows<Row>(sql: string, parameters?: Parameters): Promise<Row[]> {
    const reader = await this.connection.runAndReadAll(`SELECT to_json(result) FROM (${sql}\n) AS result`, parameters);
    const rows = reader.getRows().map(([json]) => JSON.parse(json as string));
    const names = Object.keys(rows[0] ?? {}).map(
      (name) => [name, name.replace(/_(\w)/g, (_, letter: string) => letter.toUpperCase())] as const,
    );
    return rows.map((row) => {
      const renamed: Record<string, unknown> = {};
      for (const [column, field] of names) renamed[field] = row[column];
      return renamed as Row;
    });
  }

  async row<Row>(sql: string, parameters?: Parameters): Promise<Row> {
    return (await this.rows<Row>(sql, parameters))[0] as Row;
  }

  /** Appends a JSON array of objects keyed by column. DuckDB parses it off the main thread, in one call. */
  async insert(table: string, json: string): Promise<void> {
    if (json === '[]') return;
    if (!this.shapes.has(table)) {
      const empty = await this.connection.run(`FROM ${table} LIMIT 0`);
      const columns = empty
        .columnNames()
        .map((name, index) => [name, empty.columnType(index).alias ?? empty.columnType(index).toString()]);
      this.shapes.set(table, sqlString(JSON.stringify([Object.fromEntries(columns)])));
    }
    await this.run(`INSERT INTO ${table} SELECT unnest(from_json($json, ${this.shapes.get(table)}), max_depth := 2)`, {
      json,
    });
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
      await this.run('ROLLBACK').catch(() => {});
      throw error;
    }
    await this.run('COMMIT');
  }

  close(): void {
    this.connection.closeSync();
    this.instance.closeSync();
  }
}
