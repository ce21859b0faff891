#!/usr/bin/env node
import { setFlagsFromString } from 'node:v8';
import { CommanderError } from 'commander';
import { errorCode, reasonOf, UsageError } from '../support/errors.js';
import { EXIT, tell } from './output.js';
import { buildProgram } from './program.js';

// A replay runs hundreds of small functions for a few seconds. Left to its defaults, V8 spends a third of that
// time optimising them too early and too far. Later versions have a middle tier, and need only the first flag.
setFlagsFromString('--no-turbo-inlining');
if (process.versions.v8.startsWith('11.')) setFlagsFromString('--interrupt-budget=600000');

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

await buildProgram().parseAsync().catch(fail);
