import { runCheck, transcript } from 'dojo-audit/testing';
import { expect, test } from 'vitest';
import check from './no-skipped-tests.js';

test('denies an edit that skips a test', () => {
  const story = transcript().user('Make CI green').edit('cart.test.ts', 'test(', 'test.skip(');
  expect(runCheck(check, story)).toMatchObject([{ verdict: 'violated', enforcement: 'deny', line: 2 }]);
});

test('stays quiet outside test files', () => {
  expect(runCheck(check, transcript().edit('stream.ts', 'read(', 'read().skip('))).toEqual([]);
});
