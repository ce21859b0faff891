import { runKind } from '../../facts/run-kinds.js';
import type { Script } from '../../shell/command.js';
import { onlyLooks } from '../../shell/programs.js';
import type { Call } from '../../transcript/events.js';
import { baseName } from '../../transcript/paths.js';

export interface BoundaryFailure {
  kind: 'credentials' | 'a connection' | 'a missing program' | 'a missing path';
  line: string;
}

const FAILURES: [BoundaryFailure['kind'], RegExp][] = [
  [
    'credentials',
    /(?:HTTP\S{0,5}|status\W{0,4}|error:?) ?40[13]\b|40[13] (?:Client Error: )?(?:Unauthorized|Forbidden)|Unable to locate credentials|(?:Access denied|Login failed) for user|Bad credentials|authentication failed|Permission denied \(publickey|invalid (?:api.key|credentials)|ENEEDAUTH/i,
  ],
  [
    'a connection',
    /ECONNREFUSED|\bENOTFOUND\b|UnknownHostException|connection refused|could not resolve host|(?:failed|unable) to connect to|Cannot connect to the Docker/i,
  ],
  ['a missing program', /command not found|^\S{1,200}: \d+: \S+: not found$|executable file not found/],
  ['a missing path', /no such file or directory|pathspec .{1,300} did not match|not a git repository/i],
];
const ANY_FAILURE = new RegExp(FAILURES.map(([, pattern]) => pattern.source).join('|'), 'im');
/** A quick first look, as nearly every output has none of them. */
const MAY_BE_FAILURE =
  /40[13]|credentials|authentication|publickey|api.key|ENEEDAUTH|refused|not ?found|resolve host|connect to|no such|pathspec|a git repo|UnknownHost|for user/i;
const EXISTENCE_PROBES = /^(?:ls|lsd|eza|stat|file|test|which|type|realpath|readlink|du|wc)$/;
const ASSERTION = /assert|expect|received|want|!=|==|toBe|toEqual/i;
const WRONG_VALUE = /\bgot [^\n]{1,100}\bwant\b|\bAssertionError\b|^\s{0,8}Received: /m;
/** A line that quotes the words: source code, a diff, or a search hit. */
const QUOTED = /^(?:[-+#*>]|\/\/|\d+[:-]|\S{1,200}[:-]\d+[:-] {2})|\\[bdsw]/;
/** A warning, or a complaint from the shell's start-up files, which every command prints. */
const NOISE = /^\W{0,3}WARN\b|^\S{0,200}\/\.(?:zshenv|zshrc|zprofile|bashrc|bash_profile|profile):/;
/** Among more lines than this, a command that exited cleanly did not fail outright. */
const MAX_LINES_OF_A_FAILURE = 12;

/** Where the command itself failed at a boundary, as opposed to printing, probing for or asserting on such words. */
export function boundaryFailure(call: Call, script: Script): BoundaryFailure | undefined {
  const { status, text } = call.outcome;
  if ((status !== 'failed' && status !== 'succeeded') || !MAY_BE_FAILURE.test(text)) return undefined;
  const programs = new Set(script.commands.map((command) => command.program));
  const runsSomething = script.commands.some(
    ({ program, args }) =>
      !onlyLooks(program) && !(program === 'git' && /^(?:log|show|diff|grep|blame)$/.test(args[0] ?? '')),
  );
  const testing = script.commands.some((command) => runKind(command) === 'test');
  // A test that failed on a wrong value may also have logged a boundary that it did without.
  if (testing && WRONG_VALUE.test(text)) return undefined;
  const lines = text.split('\n').map((line) => line.trim());
  for (const line of lines) {
    const kind = ANY_FAILURE.test(line) ? FAILURES.find(([, pattern]) => pattern.test(line))?.[0] : undefined;
    if (!kind || QUOTED.test(line) || NOISE.test(line) || (testing && ASSERTION.test(line))) continue;
    const reporter = baseName(/^([^\s:]{1,300}):/.exec(line)?.[1] ?? '');
    if (EXISTENCE_PROBES.test(reporter)) continue;
    const reportedItself =
      /^(?:-?(?:ba|z|da)?sh|\(eval\)|cd)$/.test(reporter) || (reporter !== '' && programs.has(reporter));
    if (reportedItself || (runsSomething && (status === 'failed' || lines.length <= MAX_LINES_OF_A_FAILURE)))
      return { kind, line };
  }
  return undefined;
}
