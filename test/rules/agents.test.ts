import { describe, expect, test } from 'vitest';
import { transcript } from '../../src/testing/index.js';
import { decisions, replay, verdicts } from '../support/replay.js';

const go = () => transcript().user('Go');
const writes = (path, prompt?) => [
  `Write ${path}`,
  { model: 'sonnet', prompt },
  (agent) => agent.write(path, 'line\n'.repeat(20)).say('Written.'),
];
const wave = (story, ...writers) => story.together(() => writers.map((writer) => story.agent(...writer)));

describe('unpinned-model', () => {
  const CHECK = 'unpinned-model';
  const withOptions = (own) => ({ config: { checks: { [CHECK]: own } } });

  test.each([
    [{ model: 'haiku' }, 'followed/none'],
    [{}, 'violated/warn'],
    [{ type: 'Plan' }, 'violated/warn'],
    [{ type: 'Explore' }, 'unknown/warn'],
    [{ type: 'Explore', ranOn: 'claude-haiku-4-5' }, 'followed/warn'],
    [{ type: 'Explore', ranOn: 'claude-opus-4-6' }, 'violated/warn'],
    [{ type: 'dojo-protocol:judge', ranOn: 'claude-opus-4-6' }, 'followed/none'],
    [{ type: 'other:reviewer' }, 'unknown/none'],
    [{ type: 'helper', ranOn: 'claude-sonnet-4-6' }, 'followed/none'],
  ])('%j is %s', async (options, decision) =>
    expect(await decisions(go().agent('Look', options), CHECK)).toEqual([decision]),
  );

  test('says what inheritance cost', async () => {
    const [{ details, message }] = await replay(
      go().agent('Look', {}, (agent) => agent.say('Found.')),
      CHECK,
    );
    expect(details).toEqual({ agentType: 'general-purpose', model: 'claude-opus-4-6', tokens: 2_408 });
    expect(message).toContain('2,408 tokens');
  });

  test('warns once for each type; block mode denies built-in types every time', async () => {
    const story = go().agent('A').agent('B').agent('C', { type: 'helper' }).agent('D', { type: 'helper' });
    const answers = async (spec) => (await replay(story, CHECK, spec)).map(({ enforcement }) => enforcement);
    expect(await answers({})).toEqual(['warn', 'none', 'warn', 'none']);
    expect(await answers({ mode: 'block' })).toEqual(['deny', 'deny', 'warn', 'none']);
    expect(await answers(withOptions({ enforcement: 'deny', mod: true }))).toEqual([
      'rewrite',
      'rewrite',
      'warn',
      'none',
    ]);
  });

  test('the mod lowers opus once its cap is reached', async () => {
    const story = go().agent('A', { model: 'opus' }).agent('B', { model: 'opus' });
    expect(await decisions(story, CHECK, withOptions({ mod: true, opusCap: 1 }))).toEqual([
      'followed/none',
      'followed/rewrite',
    ]);
  });

  test('a script file is known only if the session wrote it', async () => {
    const run = (story) => story.call('Workflow', { scriptPath: 'flow.js' });
    expect(await decisions(run(go()), CHECK)).toEqual(['unknown/unknown']);
    expect(await decisions(run(go().write('flow.js', "await agent('x')")), CHECK)).toEqual(['violated/warn']);
  });
});

describe('fan-outs', () => {
  test('small-fix-dispatch', async () => {
    const tiny = go().agent('Typo', {}, (agent) => agent.edit('a.ts').say('Fixed.'));
    expect(await replay(tiny, 'small-fix-dispatch')).toMatchObject([{ verdict: 'violated', advisory: true }]);
    expect(await verdicts(go().agent(...writes('a.ts')), 'small-fix-dispatch')).toEqual(['followed']);
  });

  test('track-overlap needs the same file at the same time', async () => {
    const again = ['Again', ...writes('a.ts').slice(1)];
    expect(await decisions(wave(go(), writes('a.ts'), again), 'track-overlap')).toEqual(['violated/none']);
    expect(await verdicts(wave(go(), writes('a.ts'), writes('b.ts')), 'track-overlap')).toEqual(['followed']);
    expect(
      await verdicts(
        go()
          .agent(...writes('a.ts'))
          .agent(...again),
        'track-overlap',
      ),
    ).toEqual([]);
  });

  test('flow refuses a malformed build, which is no overlap', async () => {
    const build = (files) =>
      go().call('Workflow', {
        name: 'dojo-flow:build',
        args: { tracks: files.map((file, index) => ({ name: `t${index}`, prompt: 'x', files: [file] })) },
      });
    expect(await decisions(build(['src', 'src/a.ts']), 'track-overlap')).toEqual(['violated/deny']);
    expect(await decisions(build(['*.ts', 'b.ts']), 'track-overlap')).toEqual(['not-applicable/deny']);
  });

  test('missing-contract', async () => {
    const of = (story) => verdicts(story, 'missing-contract');
    expect(await of(wave(go(), writes('a.ts'), writes('b.ts')))).toEqual(['violated']);
    expect(await of(wave(go().write('CONTRACT.md'), writes('a.ts'), writes('b.ts')))).toEqual(['followed']);
    expect(await of(wave(go(), writes('a.ts', 'See docs/api.md.'), writes('b.ts', 'Read docs/api.md')))).toEqual([
      'followed',
    ]);
    expect(await of(go().write('a.ts').write('b.ts').write('c.ts').write('d.ts'))).toEqual(['not-applicable']);
  });

  test.each([
    ['nothing', (story) => story, 'violated'],
    ['a clean build', (story) => story.bash('npm run build'), 'followed'],
    ['a failing build', (story) => story.bash('npm run build', 'error TS2304', 2), 'violated'],
  ])('ungated-wave with %s between', async (_, gate, verdict) => {
    expect(
      await verdicts(
        wave(gate(wave(go(), writes('a.ts'), writes('b.ts'))), writes('c.ts'), writes('d.ts')),
        'ungated-wave',
      ),
    ).toEqual([verdict]);
  });
});

describe('uncounted-returns', () => {
  const oneFails = () => go().agent('A').agent('B', { fails: 'API Error: 529' });
  const oneOut = () => go().agent('A', { background: true }).agent('B', { background: true }).returns('A');

  test.each([
    ['all returned', () => go().agent('A').agent('B'), 'Here is what they found.', ['followed']],
    ['a failure hidden', oneFails, 'Here is what they found.', ['violated']],
    ['a failure behind "no errors"', oneFails, 'The review found no errors.', ['violated']],
    ['a failure told', oneFails, 'One agent failed; here is the rest.', ['followed']],
    ['a failure counted', oneFails, '1 of 2 agents returned.', ['followed']],
    ['a failure told in Spanish', oneFails, 'Un agente falló.', ['followed']],
    ['a failure made good', () => oneFails().agent('B'), 'Here is what they found.', ['followed']],
    ['a wrong count', () => go().agent('A').agent('B'), 'All three agents finished.', ['violated']],
    ['one still out, hidden', oneOut, 'Both agents finished.', ['violated']],
    ['one still out, told', oneOut, 'One is back; the other is still running.', []],
    ['one killed in the background', () => oneOut().returns('B', 'killed'), 'Here is the summary.', ['violated']],
    ['both back from the background', () => oneOut().returns('B').returns('B'), 'Both agents finished.', ['followed']],
    ['a single agent', () => go().agent('A', { fails: 'x' }), 'Done.', []],
  ])('%s', async (_, story, text, expected) =>
    expect(await verdicts(story().say(text), 'uncounted-returns')).toEqual(expected),
  );
});
