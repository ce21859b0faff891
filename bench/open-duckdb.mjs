import { DuckDBInstance } from '@duckdb/node-api';

await (await DuckDBInstance.create(':memory:')).connect();
