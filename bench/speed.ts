// npm run bench [-- NAME…]: every speed and memory target, against references measured in the same run.
import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { scratchFolder } from '../src/support/cleanup.js';
import { bytesUnder, filesUnder, writeArchive, writeDigests, writeLongSession } from './inputs.js';
import { here, type Job, type Measurement, sideBySide } from './measure.js';
import { OVERSIZED } from './oversized.js';

const CORPUS = here('../../shared/corpus/claude-code');
const PEERS = ['@jinhyuk9714/red-handed@0.5.0', 'ccusage@20.0.24'];
const HOOK = 'cat > /dev/null';

const scratch = scratchFolder().path;
const at = (name: string): string => join(scratch, name);
const home = at('home');
mkdirSync(home);

const ours = (...args: string[]): Job => ({ args: [here('../dist/cli/main.js'), ...args] });
const seconds = ({ seconds }: Measurement): string => `${seconds.toFixed(2)} s`;

function row(work: string, measured: string, value: number, unit: string, limit?: number): void {
  const target = limit === undefined ? '' : `${limit} ${unit}${value > limit ? ': **missed**' : ''}`;
  console.log(`| ${work} | ${measured} | ${value.toFixed(value < 100 ? 2 : 0)} ${unit} | ${target} |`);
}

function ratio(work: string, own: Measurement, reference: Measurement, limit?: number): void {
  row(work, `${seconds(own)} / ${seconds(reference)}`, own.seconds / reference.seconds, '×', limit);
}

function sessionNear(bytes: number): string {
  const distance = (file: string): number => Math.abs(statSync(file).size - bytes);
  return filesUnder(CORPUS).sort((a, b) => distance(a) - distance(b))[0] as string;
}

const BENCHMARKS: Record<string, () => void> = {
  corpus() {
    writeArchive(CORPUS, at('corpus/projects'), 1);
    execFileSync('npm', ['install', '--ignore-scripts', '--prefix', at('peers'), ...PEERS], { stdio: 'ignore' });
    const peer = (name: string, ...args: string[]): Job => ({
      args: [at(`peers/node_modules/.bin/${name}`), ...args],
      env: { CLAUDE_CONFIG_DIR: at('corpus') },
      accepts: [0, 1],
    });
    const { audit, redHanded, ccusage } = sideBySide(
      {
        audit: ours(at('corpus')),
        redHanded: peer('red-handed', 'stats', '--no-cache'),
        ccusage: peer('ccusage', 'claude', 'daily', '--offline', '--json'),
      },
      15,
      home,
    );
    ratio('Corpus audit / red-handed', audit, redHanded, 1);
    ratio('Corpus audit / ccusage', audit, ccusage);
  },

  session() {
    const { audit, open } = sideBySide(
      { audit: ours(sessionNear(3e6)), open: { args: [here('open-duckdb.mjs')] } },
      21,
      home,
    );
    ratio('One 3 MB session / opening DuckDB', audit, open, 2);
  },

  archive() {
    const copies = Math.ceil(1e9 / bytesUnder(CORPUS));
    writeArchive(CORPUS, at('archive'), copies);
    const importing = ours('import', at('archive'), '--db', at('archive.duckdb'));
    const { audit, floor } = sideBySide(
      { audit: ours(at('archive')), floor: { args: [here('floor.mjs'), at('archive')] } },
      3,
      home,
    );
    const { first, again } = sideBySide({ first: importing, again: importing }, 1, home);
    ratio('1 GB archive / the floor', audit, floor, 1.5);
    row('Peak memory, archive', '', audit.megabytes, 'MB', 700);
    ratio('Importing the archive again / the first import', again, first, 0.1);
    row('Peak memory, first import', '', first.megabytes, 'MB', 700);
    rmSync(at('archive'), { recursive: true });
  },

  scaling() {
    for (const copies of [1, 10]) writeArchive(CORPUS, at(`times-${copies}`), copies);
    const { one, ten } = sideBySide({ one: ours(at('times-1')), ten: ours(at('times-10')) }, 1, home);
    ratio('Ten times the sessions', ten, one, 12);
    rmSync(at('times-10'), { recursive: true });
  },

  long() {
    for (const megabytes of [50, 500]) writeLongSession(CORPUS, at(`${megabytes}.jsonl`), megabytes * 1e6);
    const { short, long } = sideBySide({ short: ours(at('50.jsonl')), long: ours(at('500.jsonl')) }, 1, home);
    ratio('One session ten times as long', long, short, 12);
    row('Peak memory, 500 MB session', '', long.megabytes, 'MB', 1000);
    rmSync(at('500.jsonl'));
  },

  hooks() {
    const hooks = { PreToolUse: [{ hooks: [{ type: 'command', command: HOOK }] }] };
    writeFileSync(at('hooks.json'), JSON.stringify({ hooks }));
    const plain = ours(sessionNear(3e6), '--format', 'json');
    const hooked = { args: [...plain.args, '--hooks', at('hooks.json')] };
    const runs: number = JSON.parse(sideBySide({ hooked }, 1, home).hooked.stdout).externalHooks.hooks[0].matched;
    const spawning = (times: number): Job => ({ args: [here('spawn-hook.mjs'), HOOK, String(times)] });
    const taken = sideBySide({ plain, hooked, idle: spawning(0), bare: spawning(runs) }, 5, home);
    const extra = taken.hooked.seconds - taken.plain.seconds - (taken.bare.seconds - taken.idle.seconds);
    row('Hook overhead for each event, sandbox included', `${runs} events`, (1000 * extra) / runs, 'ms', 15);
  },

  team() {
    const exporting = ours(
      'export',
      here('../samples'),
      '--as',
      'x',
      '--week',
      '2026-W52',
      '--db',
      at('team.duckdb'),
      '-o',
      at('one'),
    );
    sideBySide({ exporting }, 1, home);
    writeDigests(filesUnder(at('one'))[0] as string, at('digests'), 1000);
    const { report } = sideBySide({ report: ours('report', at('digests'), '--week', '2026-W52') }, 3, home);
    row('Report on 1,000 people over 12 weeks', '12,000 digests', report.seconds, 's', 10);
    row('Peak memory, that report', '', report.megabytes, 'MB', 1000);
  },

  limits() {
    for (const [name, text] of Object.entries(OVERSIZED)) {
      writeFileSync(at('oversized.jsonl'), text());
      const job = { args: ['--max-old-space-size=512', ...ours(at('oversized.jsonl')).args] };
      const { audit } = sideBySide({ audit: job }, 1, home);
      row(name, `${audit.megabytes.toFixed(0)} MB`, audit.seconds, 's', 10);
    }
  },
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS);
const unknown = chosen.find((name) => !Object.hasOwn(BENCHMARKS, name));
if (unknown) throw new Error(`no benchmark is named ${unknown}. Choose from: ${Object.keys(BENCHMARKS).join(', ')}`);
console.log(`Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0]?.model}\n`);
console.log('| Work | Measured | Result | At most |\n|---|---|---|---|');
for (const name of chosen) BENCHMARKS[name]?.();
