#!/usr/bin/env node
import { CommanderError } from 'commander';
import { errorCode, reasonOf, UsageError } from '../support/errors.js';
import { allowTuning } from '../support/tuning.js';
import { EXIT, tell } from './output.js';
import { buildProgram } from './program.js';

function fail(error: unknown): void {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.ran : EXIT.couldNot;
  else {
    const expected = error instanceof UsageError || errorCode(error)?.startsWith('E');
    tell(expected ? reasonOf(error) : `unexpected failure: ${reasonOf(error).split('\n')[0]}`);
    process.exitCode = EXIT.couldNot;
  }
}

for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error) => {
    // A reader that has seen enough, such as `head`, is no failure.
    if (errorCode(error) !== 'EPIPE') fail(error);
    process.exit();
  });
}
process.on('uncaughtException', (error) => {
  fail(error);
  process.exit();
});

allowTuning();
await buildProgram().parseAsync().catch(fail);
