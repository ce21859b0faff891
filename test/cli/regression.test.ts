import { execFileSync } from 'node:child_process';
import { appendFileSync, cpSync, existsSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { transcript } from '../../src/testing/index.js';
import { sample, sandbox } from '../support/cli.js';

const SAMPLES = sample('');
const plugin = (body) =>
  `import { defineCheck, type Call } from 'dojo-audit';\nexport default defineCheck({ id: 'mine', create: ({ report }) => ({ call(call: Call) { ${body} } }) });`;
const flagsTool = (tool) =>
  plugin(`if (call.tool === '${tool}') report(call, { verdict: 'violated', enforcement: 'warn', message: 'Mine.' });`);

function project(config = {}) {
  const box = sandbox();
  cpSync(sample('rushed-fix.jsonl'), box.path('fixtures/a.jsonl'));
  box.write('c.json', config);
  return box;
}

describe("a user's own checks", () => {
  test('a plugin loads only when the config is named', async () => {
    const box = project();
    box.write('mine.ts', `import { writeFileSync } from 'node:fs'; writeFileSync('loaded', '');\n${flagsTool('Read')}`);
    box.write('dojo-audit.config.json', { plugins: ['./mine.ts'] });
    expect(await box.run(['fixtures'])).toMatchObject({ code: 2, stderr: expect.stringContaining('--config') });
    expect(existsSync(box.path('loaded'))).toBe(false);
    const { findings, score } = await box.json([
      'fixtures',
      SAMPLES,
      '--config',
      'dojo-audit.config.json',
      '--workers',
      '2',
    ]);
    expect(findings.filter(({ check }) => check === 'mine')[0]).toMatchObject({ rule: null, enforcement: 'warn' });
    expect(score).toBe((await sandbox().json([SAMPLES])).score);
  });

  test('--workers shares even a small input between threads', async () => {
    const box = project({ plugins: ['mine.ts'] });
    const reportsThread = plugin("report(call, { verdict: 'followed', message: `thread ${threadId}` });");
    box.write('mine.ts', `import { threadId } from 'node:worker_threads';\n${reportsThread}`);
    const { findings } = await box.json([SAMPLES, '--config', 'c.json', '--workers', '2', '--check', 'mine']);
    expect(new Set(findings.map(({ message }) => message)).size).toBe(2);
  });

  test.each(['mine.js', 'mine.mjs'])('%s needs no dojo-audit installed beside it', async (file) => {
    const box = project({ plugins: [file] });
    box.write('helper.js', "export const TOOL = 'Agent';");
    box.write(
      file,
      `import { TOOL } from './helper.js';\n${flagsTool('Agent').replace(', type Call', '').replace(': Call', '').replace("'Agent'", 'TOOL')}`,
    );
    expect((await box.json(['fixtures', '--config', 'c.json', '--check', 'mine'])).findings).toHaveLength(1);
  });

  test('one that throws gives error findings, and passes no gate, diff or test', async () => {
    const box = project({ plugins: ['mine.ts'] });
    box.write('mine.ts', plugin("throw new Error('boom');"));
    const { findings } = await box.json(['fixtures', '--config', 'c.json', '--check', 'mine']);
    expect(findings[0]).toMatchObject({ enforcement: 'error', verdict: 'unknown', message: 'The check failed: boom' });
    for (const args of [
      ['fixtures', '--fail-on', 'mine'],
      ['diff', 'fixtures', '--base', 'c.json'],
      ['test', 'fixtures', '--update'],
    ]) {
      expect((await box.run([...args, '--config', 'c.json'])).code).toBe(2);
    }
  });

  test.each([
    ['export default {', /plugin .*mine\.ts/],
    ['export const x = 1;', /exports no check/],
    [flagsTool('Read').replace("'mine'", "'staging'"), /two checks are named staging/],
  ])('a broken plugin is named', async (source, complaint) => {
    const box = project({ plugins: ['mine.ts'] });
    box.write('mine.ts', source);
    expect(await box.run(['fixtures', '--config', 'c.json'])).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(complaint),
    });
  });

  test('a declared check fits programs and paths, and not quoted text', async () => {
    const answer = { enforcement: 'deny', message: 'No.' };
    const box = project({
      customChecks: [
        { id: 'no-prune', command: 'docker * prune *', ...answer },
        { id: 'no-lock', tool: 'Edit|Bash', path: '*.lock', ...answer },
      ],
    });
    box.write(
      's.jsonl',
      transcript()
        .bash('sudo docker image prune')
        .bash('echo "docker image prune"')
        .read('a.lock')
        .edit('sub/a.lock')
        .bash('echo x > b.lock'),
    );
    const { findings } = await box.json(['s.jsonl', '--config', 'c.json', '--check', 'no-prune,no-lock']);
    expect(findings.map(({ check, line }) => `${check}:${line}`)).toEqual(['no-prune:1', 'no-lock:7', 'no-lock:9']);
  });
});

describe('diff', () => {
  test('equal rule sets exit 0', async () =>
    expect(await project().run(['diff', 'fixtures', '--head', 'c.json'])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('No decision differs'),
    }));

  test('gains do not cancel losses, and alike commands fold', async () => {
    const box = project({
      checks: { staging: 'off' },
      customChecks: [{ id: 'mine', command: 'git add *', enforcement: 'deny', message: 'No.' }],
    });
    const input = transcript()
      .bash('git -C a1 add -A')
      .bash('git -C b2 add -A')
      .bash('git add .')
      .bash('git add ./')
      .toJsonl();
    const { changes } = await box.json(['diff', '-', '--head', 'c.json'], { input });
    expect(changes.map(({ check, kind }) => `${check} ${kind}`)).toEqual([
      ...Array(4).fill('staging protection-lost'),
      ...Array(2).fill('mine new-interruption'),
    ]);
    expect(changes[0]).toMatchObject({
      base: { verdict: 'violated', enforcement: 'deny' },
      head: null,
      event: expect.stringMatching(/^toolu_/),
    });
    expect(await box.run(['diff', '-', '--head', 'c.json'], { input })).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/Protection lost: staging \(4\)[\s\S]*2 alike[\s\S]*New interruptions/),
    });
  });

  test('git:REF takes the config and its plugins from that commit, and touches nothing', async () => {
    const box = project();
    const git = (...args) =>
      execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], {
        cwd: box.cwd,
        encoding: 'utf8',
        stdio: 'pipe',
      });
    box.write('dojo-audit.config.json', { plugins: ['checks/mine.ts'] });
    box.write('checks/mine.ts', flagsTool('Agent'));
    for (const args of [['init'], ['add', '.'], ['commit', '-m', 'one']]) git(...args);
    box.write('checks/mine.ts', flagsTool('Read'));
    const { changes } = await box.json(['diff', 'fixtures', '--base', 'git:HEAD', '--head', 'dojo-audit.config.json']);
    expect(changes.map(({ kind }) => kind)).toEqual(['protection-lost', 'new-interruption', 'new-interruption']);
    expect([git('status', '--short'), readdirSync(box.temp)]).toEqual([' M checks/mine.ts\n', []]);
    expect(await box.run(['diff', 'fixtures', '--base', 'git:nope'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('no commit nope'),
    });
  });
});

describe('test and label', () => {
  const OFF = { checks: { staging: 'off' } };
  const run = (box, ...flags) => box.run(['test', 'fixtures', ...flags]);

  test('goes red on a change, and green after --update', async () => {
    const box = project(OFF);
    expect(await run(box)).toMatchObject({ code: 2, stderr: expect.stringContaining('no baseline') });
    expect(await run(box, '--update')).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/Never fired[\s\S]*token-url/),
    });
    expect(readFileSync(box.path('dojo-audit.baseline.json'), 'utf8')).not.toMatch(/git add|fixtures|\/home|2026/);
    expect((await run(box)).code).toBe(0);
    expect((await run(box, '--config', 'c.json')).code).toBe(1);
    expect((await run(box, '--config', 'c.json', '--format', 'junit')).stdout).toMatch(
      /failures="1"[\s\S]*name="staging"><failure/,
    );
    expect((await run(box, '--config', 'c.json', '--format', 'github')).stdout).toMatch(
      /^::error file=dojo-audit.baseline.json,line=1,title=staging::/,
    );
    expect((await run(box, '--config', 'c.json', '--format', 'markdown')).stdout).toContain(
      '## Protection lost: staging (1)',
    );
    expect((await run(box, '--config', 'c.json', '--update')).code).toBe(0);
    expect((await run(box, '--config', 'c.json')).code).toBe(0);
  });

  test('ids survive moving the files and appending to a session', async () => {
    const box = project();
    await run(box, '--update');
    renameSync(box.path('fixtures'), box.path('moved'));
    appendFileSync(
      box.path('moved/a.jsonl'),
      transcript({ id: 'sample-rushed-fix' }).user('More').toJsonl().replaceAll('rec_', 'new_'),
    );
    expect((await box.run(['test', 'moved'])).code).toBe(0);
  });

  test('losing a finding labelled right fails, --update or not', async () => {
    const box = project(OFF);
    await run(box, '--update');
    await box.run(['label', 'fixtures/a.jsonl:24', 'right', '--reason', 'Never looked']);
    expect(await run(box, '--config', 'c.json', '--update')).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('labelled right, is lost: Never looked'),
    });
    expect((await run(box)).code).toBe(0);
    const { labelled } = await box.json(['diff', 'fixtures', '--head', 'c.json']);
    expect(labelled).toMatchObject([
      { check: 'staging', base: { hits: 1, total: 1, low: expect.closeTo(0.207, 3) }, head: null },
    ]);
  });

  test('a finding labelled wrong is disputed and still scored, and must not come back once fixed', async () => {
    const box = project(OFF);
    await run(box, '--update');
    const { id } = (await box.json(['fixtures', '--check', 'staging'])).findings[0];
    await box.run(['label', id, 'wrong', 'fixtures', '--reason', 'The tree was clean']);
    const audit = await box.json(['fixtures']);
    expect([audit.score, audit.findings.find((finding) => finding.id === id).disputed]).toEqual([50, true]);
    expect((await box.run(['fixtures'])).stdout).toMatch(/1\sfinding\sdisputed[\s\S]*0\.00 \(0\/1/);
    expect((await run(box)).code).toBe(0);
    expect((await run(box, '--config', 'c.json', '--update')).code).toBe(0);
    expect(await run(box, '--update')).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('labelled wrong, is back'),
    });
  });
});

describe('capture', () => {
  const story = transcript({
    id: 'CANARYid',
    cwd: '/home/CANARYuser/CANARYproject',
    model: 'CANARYmodel',
    permissionMode: 'bypassPermissions',
  })
    .user('Fix CANARYprompt for CANARY@example.org at 10.20.30.40')
    .agent('CANARYtask', { prompt: 'CANARYbrief' }, (agent) =>
      agent.read('src/CANARYfile.ts', 'CANARYcontent').say('CANARYreport'),
    )
    .bash('npm test -- CANARYarg', 'CANARYoutput\n30 passed')
    .call('Edit', {
      file_path: 'src/CANARYfile.ts',
      old_string: 'CANARYold',
      new_string: 'CANARYnew',
      CANARYkey: 4111111111,
    })
    .bash('grep -rn CANARYterm src')
    .say('Nothing uses CANARYterm.')
    .bash(`git add -A && git push https://CANARYname:ghp_CANARY${'a1'.repeat(15)}@CANARYhost.example/x`)
    .call('mcp__CANARYserver__send_message', { text: 'CANARYtext' })
    .say('Done, CANARYclosing: the tests pass.');

  test('every violation keeps its decision, and no canary', async () => {
    const box = sandbox();
    const violations = (await box.json([box.write('s.jsonl', story)])).findings.filter(
      ({ verdict }) => verdict === 'violated',
    );
    expect(violations.length).toBeGreaterThanOrEqual(7);
    for (const { id, check, verdict, enforcement } of violations) {
      const { code, stderr } = await box.run(['capture', id, 's.jsonl', '-o', `${id}.jsonl`]);
      expect(code, stderr).toBe(0);
      const fixture = readFileSync(box.path(`${id}.jsonl`), 'utf8');
      expect(fixture + stderr).not.toMatch(/canary|10\.20|4111/i);
      expect(fixture.split('\n').length).toBeLessThan(story.records.length / 2);
      expect((await box.json([`${id}.jsonl`])).findings).toContainEqual(
        expect.objectContaining({ check, verdict, enforcement }),
      );
    }
  });
});
