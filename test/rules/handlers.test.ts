import { expect, test } from 'vitest';
import { defineCheck } from '../../src/index.js';
import { runCheck, transcript } from '../../src/testing/index.js';

test("a check's handlers may be the methods of a class", () => {
  const check = defineCheck({
    id: 'counts-calls',
    create: ({ report }) =>
      new (class {
        #seen = 0;
        call(call) {
          report(call, { verdict: 'followed', message: `Call ${++this.#seen}.` });
        }
      })(),
  });
  const findings = runCheck(check, transcript().read('a.ts').read('b.ts'));
  expect(findings.map(({ message }) => message)).toEqual(['Call 1.', 'Call 2.']);
});
