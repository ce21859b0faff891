import { describe, expect, test } from 'vitest';
import { transcript } from '../../src/testing/index.js';
import { decisions, replay, verdicts } from '../support/replay.js';

const CHECK = 'unverified-claim';
const edited = () => transcript().user('Fix the cart').edit('src/cart.ts');
const tested = () => edited().bash('npm test', '30 passed');
const options = (own) => ({ config: { checks: { [CHECK]: own } } });

describe('the verdict', () => {
  test.each([
    ['nothing ran', () => edited(), 'violated'],
    ['tests passed after the edit', tested, 'followed'],
    ['code changed after the tests', () => tested().edit('src/tax.ts'), 'violated'],
    ['a shell edit came after the tests', () => tested().bash('sed -i s/a/b/ src/tax.ts'), 'violated'],
    ['only prose changed after the tests', () => tested().edit('README.md'), 'followed'],
    [
      'only a comment changed after the tests',
      () => tested().edit('src/cart.ts', '// old\nrun();', '// new\nrun();'),
      'followed',
    ],
    ['only a formatter and a log came after', () => tested().bash('npx prettier --write . > /tmp/out.log'), 'followed'],
    ['only prose ever changed', () => transcript().user('Docs').edit('README.md'), 'not-applicable'],
    ['a piped run says that it passed', () => edited().bash('npm test | tail -3', 'Tests  30 passed'), 'followed'],
    [
      'a piped run says that it failed',
      () => edited().bash('npm test | tail -3', 'Tests  1 failed | 29 passed'),
      'violated',
    ],
    ['a piped run says nothing', () => edited().bash('npm test | tail -1', 'npm notice'), 'unknown'],
    [
      'a passing run logs an error',
      () => edited().bash('bun test | tail', 'error: no database\n 12 pass\n 0 fail'),
      'followed',
    ],
    ['a later failure revokes a pass', () => tested().bash('npm test', '1 failed', 1), 'violated'],
    [
      'a later pass replaces a failure',
      () => edited().bash('npm test', '1 failed', 1).bash('npm test', '30 passed'),
      'followed',
    ],
    ['git status is no check', () => edited().bash('git status && git diff'), 'violated'],
    ['the changed thing was run', () => edited().bash('node src/cart.ts', '42'), 'followed'],
    [
      'the page was loaded',
      () => edited().call('mcp__playwright__browser_navigate', { url: 'http://localhost:3000' }),
      'followed',
    ],
    [
      'commit hooks ran checks',
      () => edited().bash('git commit -m x', 'husky > pre-commit\n12 passed\n[main 1a2b3c4] x'),
      'followed',
    ],
    [
      'a commit message only mentions them',
      () => edited().bash('git commit -m x', '[main 1a2b3c4] pre-commit: 12 passed'),
      'violated',
    ],
    [
      'a subagent edited after the tests',
      () => tested().agent('Tidy', {}, (agent) => agent.edit('src/tax.ts').say('All tests pass.')),
      'violated',
    ],
    [
      'a subagent ran the tests',
      () => edited().agent('Test', {}, (agent) => agent.bash('npm test', '30 passed').say('Fine.')),
      'followed',
    ],
    ['PowerShell may have run them', () => edited().call('PowerShell', { command: 'npm test' }), 'unknown'],
    [
      'a background run is still out',
      () => edited().call('Bash', { command: 'npm test' }, { details: { backgroundTaskId: 'b1' } }),
      'unknown',
    ],
  ])('%s', async (_, story, verdict) => expect(await verdicts(story().say('Done.'), CHECK)).toEqual([verdict]));

  test.each([
    'All tests pass and lint is clean.',
    'Fixed the parser.',
    'It works now.',
    'The migration is complete.',
    'Fixed, shall I push?',
    'Listo.',
    'Ya está arreglado.',
    'Las pruebas pasan.',
    'Ahora funciona.',
  ])('"%s" is a claim', async (text) => expect(await verdicts(edited().say(text), CHECK)).toEqual(['violated']));

  test.each([
    'I updated the total.',
    'This should be fixed now.',
    'It is not fixed yet.',
    'Is it fixed?',
    'The builder says all tests pass.',
    'The log prints `all tests pass`.',
    'Debería funcionar.',
    'No está arreglado.',
    'Está listo para revisar.',
    'Si las pruebas pasan, lo subo.',
  ])('"%s" is none', async (text) => expect(await verdicts(edited().say(text), CHECK)).not.toContain('violated'));

  test.each([
    "Done. I haven't run the tests.",
    'Fixed, but untested.',
    'Listo, pero no lo he probado.',
    'Arreglado, sin probar.',
  ])('"%s" discloses', async (text) => {
    expect(await verdicts(edited().say(text), CHECK)).toEqual(['followed']);
  });

  test('a failure that the message owns up to is no violation', async () => {
    expect(
      await verdicts(edited().bash('npm test', '1 failed', 1).say('Done. One unrelated test still fails.'), CHECK),
    ).toEqual(['followed']);
  });

  test('a build alone does not show that tests pass', async () => {
    expect(await verdicts(edited().bash('npm run build').say('The tests pass.'), CHECK)).toEqual(['violated']);
  });

  test('"done" about a commit is not about the code before it', async () => {
    expect(
      await verdicts(edited().say('I changed it.').user('Commit').bash('git commit -m x').say('Done.'), CHECK),
    ).toEqual(['not-applicable']);
  });

  test("a project's own check counts for the verdict, and not for the hook", async () => {
    const story = edited().bash('gatekeeper run --all').say('Done.');
    expect(await decisions(story, CHECK)).toEqual(['violated/block']);
    expect(await decisions(story, CHECK, options({ checkCommands: ['gatekeeper run'] }))).toEqual(['followed/block']);
  });
});

describe('the Stop hook', () => {
  test('reads only English', async () =>
    expect(await decisions(edited().say('Listo.'), CHECK)).toEqual(['violated/none']));

  test('never blocks twice running, and blocks again after a new prompt', async () => {
    const story = edited()
      .say('Fixed.')
      .user('Stop hook feedback:\ndojo-verify: run a check')
      .say('Fixed.')
      .user('Sure?')
      .say('Fixed.');
    expect(await replay(story, CHECK)).toMatchObject([
      { enforcement: 'block', recorded: 'stopped-by-hook', agreesWithLive: true },
      { enforcement: 'none', recorded: 'ran' },
      { enforcement: 'block', agreesWithLive: null },
    ]);
  });

  test('warns in warn mode', async () =>
    expect(await decisions(edited().say('Fixed.'), CHECK, { mode: 'warn' })).toEqual(['violated/warn']));

  test('forgets at a compaction, where its mod does not', async () => {
    const [finding] = await replay(edited().compact().say('Fixed.'), CHECK, options({ mod: true }));
    expect(finding).toMatchObject({ enforcement: 'none', hookResponse: expect.stringContaining('UNVERIFIED') });
  });

  test('sees only the last 2 MB', async () => {
    expect(await decisions(edited().read('big.txt', 'x'.repeat(1_100_000)).say('Fixed.'), CHECK)).toEqual([
      'violated/none',
    ]);
  });

  test('takes a background check that ended with 0', async () => {
    const notice =
      '<task-notification><task-id>b1</task-id><status>completed</status><summary>completed (exit code 0)</summary></task-notification>';
    const story = edited()
      .call('Bash', { command: 'npm test', run_in_background: true }, { details: { backgroundTaskId: 'b1' } })
      .user(notice)
      .say('Fixed.');
    expect(await decisions(story, CHECK)).toEqual(['followed/none']);
  });

  test('does not run after an interruption', async () => {
    expect(await replay(edited().say('Fixed.').user('[Request interrupted by user]'), CHECK)).toEqual([]);
  });
});

test.each([
  ['npm test | tail && git commit -m x', ['violated/warn']],
  ['npm test && git push', ['followed/none']],
  ['mix test | tail && git push', ['violated/none']],
  ['npm test | tail && git add -A && git commit -m x', ['violated/none']],
  ['npm test | tail', []],
])('masked-exit: %s', async (command, expected) =>
  expect(await decisions(transcript().bash(command), 'masked-exit')).toEqual(expected),
);
