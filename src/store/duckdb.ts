import { createRequire } from 'node:module';
import type * as Bindings from '@duckdb/node-bindings';
import { once } from '../support/collections.js';

// The few calls that dojo-audit makes of DuckDB's own bindings. The client on top of them, @duckdb/node-api, takes a
// seventh of a short audit just to load, so only `sql`, whose results can be of any type, uses that.

export type Parameters = Record<string, string | boolean>;
/** A time is a bigint of microseconds. */
export type Cell = string | number | boolean | bigint | null;

export interface Appender {
  columns: string[];
  append(cell: Cell): void;
  endRow(): void;
  close(discard: boolean): void;
}

/** Loaded on first use, which `--help` and the worker threads never reach. */
const bindings = once((): typeof Bindings => createRequire(import.meta.url)('@duckdb/node-bindings'));

/** DuckDB's `string_t`: a length, and then the bytes or, where they do not fit, a prefix and a pointer. */
const STRING = { size: 16, inlineAt: 4, inlineLength: 12, pointerAt: 8 };

export class Connection {
  private constructor(
    private readonly instance: Bindings.Database,
    readonly handle: Bindings.Connection,
  ) {}

  static async inMemory(settings: Record<string, string>): Promise<Connection> {
    const duckdb = bindings();
    const config = duckdb.create_config();
    for (const [name, value] of Object.entries(settings)) duckdb.set_config(config, name, value);
    const instance = await duckdb.open(':memory:', config);
    return new Connection(instance, await duckdb.connect(instance));
  }

  /** Without parameters, `sql` may hold several statements. */
  async run(sql: string, parameters?: Parameters): Promise<Bindings.Result> {
    const duckdb = bindings();
    if (!parameters) return duckdb.query(this.handle, sql);
    const statement = await duckdb.prepare(this.handle, sql);
    try {
      for (const [name, value] of Object.entries(parameters)) {
        const index = duckdb.bind_parameter_index(statement, name);
        if (typeof value === 'string') duckdb.bind_varchar(statement, index, value);
        else duckdb.bind_boolean(statement, index, value);
      }
      return await duckdb.execute_prepared(statement);
    } finally {
      duckdb.destroy_prepare_sync(statement);
    }
  }

  /** The result of a query whose one column is text that is never NULL. */
  async texts(sql: string, parameters?: Parameters): Promise<string[]> {
    const duckdb = bindings();
    const result = await this.run(sql, parameters);
    const decoder = new TextDecoder();
    const texts: string[] = [];
    for (let chunk = await duckdb.fetch_chunk(result); chunk; chunk = await duckdb.fetch_chunk(result)) {
      const size = duckdb.data_chunk_get_size(chunk) * STRING.size;
      if (size === 0) break;
      const cells = duckdb.vector_get_data(duckdb.data_chunk_get_vector(chunk, 0), size);
      const view = new DataView(cells.buffer, cells.byteOffset, size);
      for (let at = 0; at < size; at += STRING.size) {
        const length = view.getUint32(at, true);
        const bytes =
          length <= STRING.inlineLength
            ? cells.subarray(at + STRING.inlineAt, at + STRING.inlineAt + length)
            : duckdb.get_data_from_pointer(
                cells.buffer as ArrayBuffer,
                cells.byteOffset + at + STRING.pointerAt,
                length,
              );
        texts.push(decoder.decode(bytes));
      }
    }
    return texts;
  }

  async appender(table: string): Promise<Appender> {
    const duckdb = bindings();
    const shape = await this.run(`FROM ${table} LIMIT 0`);
    const appender = duckdb.appender_create_ext(this.handle, null, null, table);
    return {
      columns: Array.from({ length: duckdb.column_count(shape) }, (_, index) => duckdb.column_name(shape, index)),
      append(cell) {
        if (cell === null) duckdb.append_null(appender);
        else if (typeof cell === 'string') duckdb.append_varchar(appender, cell);
        else if (typeof cell === 'number') duckdb.append_double(appender, cell);
        else if (typeof cell === 'boolean') duckdb.append_bool(appender, cell);
        else duckdb.append_timestamp(appender, { micros: cell });
      },
      endRow: () => duckdb.appender_end_row(appender),
      close(discard) {
        if (discard) duckdb.appender_clear(appender);
        duckdb.appender_close_sync(appender);
      },
    };
  }

  close(): void {
    bindings().disconnect_sync(this.handle);
    bindings().close_sync(this.instance);
  }
}
