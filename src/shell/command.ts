/** One word of a command line. */
export interface Word {
  /** After quote removal, with expansions left as written. */
  value: string;
  /** As written, quotes included. */
  raw: string;
  /** `value` with the variables that the same command line set filled in. A loop variable gives its first item. */
  resolved: string;
  /** The variables whose values it expands. */
  variables: readonly string[];
}

export interface Redirect {
  kind: 'read' | 'write';
  /** Whether it takes standard output. */
  stdout: boolean;
  target: Word;
}

/** How a command came to be run by another. */
export type Nesting = 'substitution' | 'process' | 'shell' | 'stdin' | 'eval' | 'find';

/** One program that a command line runs, with wrappers such as `sudo` and `env` seen through. */
export interface Command {
  /** The base name. Empty where there are only assignments and redirections. */
  program: string;
  args: string[];
  programWord: Word | null;
  argWords: Word[];
  /** Every word as written, assignments and wrappers included. */
  words: Word[];
  wrappers: string[];
  assignments: Map<string, string>;
  /** Its own, and those of the groups around it. */
  redirects: Redirect[];
  /** Heredocs and here-strings. Their text is data, unless a shell reads it. */
  inputs: Word[];
  /** Where `cd` has led, relative to the starting folder or absolute. Null once that cannot be told. */
  directory: string | null;
  nesting: Nesting | null;
  parent: Command | null;
  /** The first command of the next pipeline stage, and the last of the previous one. */
  pipedTo: Command | null;
  pipedFrom: Command | null;
  /** The first command of what follows through `&&`. */
  andThen: Command | null;
  /** The commands of the nearest `||` handler. */
  orElse: Command[];
  /** More commands follow after `;` or a newline, and `set -e` is off. */
  sequenced: boolean;
  /** `set -o pipefail` is on. */
  pipefail: boolean;
  /** The commands of the `else` that may have run in its place. */
  alternative: Command[] | null;
  background: boolean;
  text: string;
}

export interface Script {
  /** In the order that they run, nested commands included. */
  commands: Command[];
  /** The items of each `for` list, by its variable. */
  loops: Map<string, Word[]>;
  /** Why the analysis is only a best effort, or null when the whole command line was understood. */
  unreadable: string | null;
  source: string;
}

export function laterStages(command: Command): Command[] {
  const stages: Command[] = [];
  for (let stage = command.pipedTo; stage; stage = stage.pipedTo) stages.push(stage);
  return stages;
}

export function stdoutTarget(command: Command): Word | undefined {
  return command.redirects.findLast((redirect) => redirect.stdout)?.target;
}

export function isTopLevel(command: Command): boolean {
  return command.nesting === null;
}
