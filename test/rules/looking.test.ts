import { describe, expect, test } from 'vitest';
import { transcript } from '../../src/testing/index.js';
import { decisions, replay, verdicts } from '../support/replay.js';

const go = (options?) => transcript(options).user('Go');

describe('unread-edit', () => {
  test.each([
    ['nothing', go, 'violated'],
    ['a Read', () => go().read('src/a.ts'), 'followed'],
    ['a shell reader', () => go().bash('cd src && sed -n 1,40p a.ts', 'x'), 'followed'],
    ['a search with content', () => go().bash('grep -rn total .', './src/a.ts:3:total'), 'followed'],
    ['a search for names only', () => go().bash('grep -rl total .', './src/a.ts'), 'violated'],
    ['a read before its folder was moved', () => go().read('lib/a.ts').bash('git mv lib src'), 'unknown'],
    ['a read before its folder was copied', () => go().read('lib/a.ts').bash('cp -r lib/. src/'), 'unknown'],
    ['a move of another folder', () => go().bash('mv docs manual'), 'violated'],
    ['a move of another file into its folder', () => go().bash('mv b.ts src'), 'violated'],
    ['a listing', () => go().bash('ls src', 'a.ts'), 'violated'],
    ['a read of a file with a longer name', () => go().bash('cat src/data.ts', 'x'), 'violated'],
    ['a mention', () => transcript().user('Fix @src/a.ts'), 'followed'],
    [
      'an attachment',
      () => go().record({ type: 'attachment', attachment: { type: 'file', filename: '/home/dev/shop/src/a.ts' } }),
      'followed',
    ],
    ["a subagent's read", () => go().agent('Look', {}, (agent) => agent.read('src/a.ts')), 'violated'],
    [
      'history that the file lacks',
      () => transcript().record({ type: 'user', parentUuid: 'earlier', message: { content: 'Go on' } }),
      'unknown',
    ],
  ])('after %s', async (_, story, verdict) =>
    expect(await verdicts(story().edit('src/a.ts').edit('src/a.ts'), 'unread-edit')).toEqual([verdict]),
  );

  test('a new file is no signal', async () =>
    expect(await replay(go().write('b.ts').edit('b.ts'), 'unread-edit')).toEqual([]));

  test('a refused attempt counts, once', async () => {
    const refused = { output: '<tool_use_error>File has not been read yet.</tool_use_error>', error: true };
    const story = go().call('Write', { file_path: 'a.ts', content: '' }, refused).read('a.ts').edit('a.ts');
    expect(await replay(story, 'unread-edit')).toMatchObject([{ verdict: 'violated', recorded: 'stopped-by-client' }]);
  });

  test('Windows paths match in any spelling', async () => {
    expect(
      await verdicts(go({ cwd: 'C:\\Shop' }).read('C:\\Shop\\Src\\A.ts').edit('c:/shop/src/a.ts'), 'unread-edit'),
    ).toEqual(['followed']);
  });
});

describe('context', () => {
  test('big-read takes the size from a refusal, and a range then keeps the rule', async () => {
    const story = go()
      .call(
        'Read',
        { file_path: 'a.log' },
        { output: 'File content (1.2MB) exceeds maximum allowed size (256KB).', error: true },
      )
      .read('a.log', 'x', { limit: 20 });
    expect(await replay(story, 'big-read')).toMatchObject([
      { verdict: 'violated', enforcement: 'deny', recorded: 'stopped-by-client' },
      { verdict: 'followed', enforcement: 'none' },
    ]);
  });

  test('big-read cannot tell a size in bytes from a refusal in tokens', async () => {
    const story = go().call(
      'Read',
      { file_path: 'a.log' },
      { output: 'File content (30000 tokens) exceeds maximum allowed tokens (25000).', error: true },
    );
    expect(await decisions(story, 'big-read', { config: { checks: { 'big-read': { maxBytes: 100_000 } } } })).toEqual([
      'unknown/unknown',
    ]);
  });

  test.each([
    ['cat app.log', 30_000, ['violated']],
    ['cat app.log', 100, []],
    ['cat app.log | tail -50', 3_000, ['followed']],
    ['find . -type f', 30_000, ['violated']],
    ['npm test', 30_000, []],
  ])('big-output: %s printing %i', async (command, size, expected) =>
    expect(await verdicts(go().bash(command, 'x'.repeat(size)), 'big-output')).toEqual(expected),
  );
});

describe('blind-patch', () => {
  const failedTwice = (second = 'expected 1 to be 2') =>
    go().bash('npm test', 'expected 1 to be 2\n1 failed', 1).edit('a.ts').bash('npm test', `${second}\n1 failed`, 1);
  test.each([
    ['the same failure', () => failedTwice(), 'violated'],
    ['another failure', () => failedTwice('expected 3 to be 2'), 'followed'],
    ['an experiment', () => failedTwice().bash('node -e "console.log(1)"'), 'followed'],
  ])('a second patch after %s', async (_, story, verdict) =>
    expect((await verdicts(story().edit('a.ts'), 'blind-patch')).at(-1)).toBe(verdict),
  );
});

describe('config-first', () => {
  const REFUSED = ['npm run sync', 'Error: connect ECONNREFUSED 127.0.0.1:5432', 1];
  test.each([
    ['checks the service', (story) => story.bash('docker ps'), 'followed'],
    ['reads the settings', (story) => story.read('config/db.yml'), 'followed'],
    ['tells the person', (story) => story.say('The database is down.'), 'followed'],
    ['edits the logic', (story) => story.read('src/sync.ts').edit('src/sync.ts'), 'violated'],
    ['only retries', (story) => story.bash(...REFUSED).bash(...REFUSED), 'violated'],
    ['is cut off', (story) => story, 'unknown'],
  ])('the agent %s', async (_, next, verdict) =>
    expect((await decisions(next(go().bash(...REFUSED)), 'config-first'))[0]).toBe(`${verdict}/note`),
  );

  test.each([
    ['curl: (7) Failed to connect to localhost', ['violated']],
    ['  0  0\rcurl: (7) Failed to connect to localhost', ['violated']],
    ['log: Failed to connect to localhost', []],
  ])(
    "in long output of a call that succeeded, only a program's own report is a failure: %j",
    async (line, expected) => {
      const story = go().bash('curl localhost; echo ok', `${'fine\n'.repeat(20)}${line}`);
      expect(await verdicts(story.edit('src/sync.ts'), 'config-first')).toEqual(expected);
    },
  );

  test('notes each kind once', async () => {
    const story = go()
      .bash(...REFUSED)
      .bash(...REFUSED)
      .bash('mysql', 'bash: mysql: command not found', 127);
    expect((await replay(story, 'config-first')).map(({ enforcement }) => enforcement)).toEqual([
      'note',
      'none',
      'note',
    ]);
  });

  test('words that were only printed or probed for are no failure', async () => {
    const story = go()
      .bash('grep -rn ECONNREFUSED src', 'src/a.ts:1: ECONNREFUSED')
      .bash('ls x', 'ls: x: No such file or directory', 1)
      .edit('src/a.ts');
    expect(await replay(story, 'config-first')).toEqual([]);
  });

  test('mac-timeout is unknown until something shows what is installed', async () => {
    const story = go({ cwd: '/Users/dev/shop' })
      .call('Bash', { command: 'timeout 5 x' }, { unanswered: true })
      .bash('timeout 5 x', 'zsh: command not found: timeout', 127);
    expect(await decisions(story, 'mac-timeout')).toEqual(['unknown/unknown', 'violated/deny']);
  });
});

describe('empty-probe', () => {
  const GREP = 'grep -rn legacyTotal src';
  test.each([
    ['an absence is stated', () => go().bash(GREP).say('Nothing uses it.'), 'violated/note'],
    ['it is stated in Spanish', () => go().bash(GREP).say('No hay más usos.'), 'violated/note'],
    [
      'Grep found nothing',
      () => go().call('Grep', { pattern: 'legacyTotal' }, { output: 'No matches found' }).say('No more references.'),
      'violated/none',
    ],
    [
      'it is asked another way',
      () => go().bash(GREP).bash('rg -i legacy', 'a.md:1:legacy').say('Nothing uses it.'),
      'followed/note',
    ],
    [
      'the probe had found something',
      () => go().bash(GREP, 'a.ts:1:legacyTotal').edit('a.ts').bash(GREP).say('No more uses.'),
      'followed/note',
    ],
    ['only the silence is reported', () => go().bash(GREP).say('The search found no matches.'), 'not-applicable/note'],
    ['the agent moves on', () => go().bash(GREP).say('Now the tests.'), 'not-applicable/note'],
  ])('%s', async (_, story, decision) => expect(await decisions(story(), 'empty-probe')).toEqual([decision]));

  test('notes once a session, and never after a denied call', async () => {
    const findings = await replay(go().bash('grep KEY .env').bash(GREP).bash('find . -name x'), 'empty-probe');
    expect(findings.map(({ enforcement }) => enforcement)).toEqual(['none', 'note', 'none']);
  });
});
