import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export interface Job {
  /** The arguments of `node`. */
  args: string[];
  env?: Record<string, string>;
  /** Exit codes that mean the work was done. */
  accepts?: number[];
  before?: () => void;
}

export interface Measurement {
  seconds: number;
  megabytes: number;
  stdout: string;
}

export const here = (name: string): string => fileURLToPath(new URL(name, import.meta.url));

/** Runs the jobs in turn, `rounds` times over, so that a busy moment slows them alike. Gives each one's median. */
export function sideBySide<Name extends string>(
  jobs: Record<Name, Job>,
  rounds: number,
  home: string,
): Record<Name, Measurement> {
  const runs = Object.entries<Job>(jobs).map(([name, job]) => ({ name, job, taken: [] as Measurement[] }));
  for (let round = 0; round < rounds; round++) for (const { job, taken } of runs) taken.push(measure(job, home));
  return Object.fromEntries(runs.map(({ name, taken }) => [name, summary(taken)])) as Record<Name, Measurement>;
}

function measure({ args, env, accepts = [0], before }: Job, home: string): Measurement {
  before?.();
  const started = performance.now();
  const { status, output } = spawnSync(process.execPath, ['--require', here('peak-memory.cjs'), ...args], {
    cwd: home,
    env: { PATH: process.env.PATH, HOME: home, ...env },
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  });
  const seconds = (performance.now() - started) / 1000;
  if (!accepts.includes(status ?? -1)) throw new Error(`${args.join(' ')} ended with ${status}: ${output[2]}`);
  return { seconds, megabytes: (Number(output[3]) * 1024) / 1e6, stdout: output[1] ?? '' };
}

function summary(taken: Measurement[]): Measurement {
  const median = taken.toSorted((a, b) => a.seconds - b.seconds)[(taken.length - 1) >> 1] as Measurement;
  return { ...median, megabytes: Math.max(...taken.map(({ megabytes }) => megabytes)) };
}
