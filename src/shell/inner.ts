import { wordSet } from '../support/collections.js';
import type { Command, Nesting, Word } from './command.js';

export const SHELLS = wordSet('bash sh zsh dash ksh');

/** Shell source that a command hands to a shell: a `-c` string, a heredoc, or the words of `eval`. */
export function innerSource(command: Command): { source: string; nesting: Nesting } | undefined {
  const { program, args, inputs } = command;
  if (program === 'eval') return { source: args.join(' '), nesting: 'eval' };
  if (!SHELLS.has(program)) return undefined;
  const operands = args.filter((arg, index) => !/^[-+]/.test(arg) && !/^[-+][a-z]*o$/i.test(args[index - 1] ?? ''));
  const option = args.findIndex((arg) => /^-[a-zA-Z]+$/.test(arg) && arg.includes('c'));
  if (option >= 0 && operands[0] !== undefined) return { source: operands[0], nesting: 'shell' };
  const readsStdin = operands.length === 0 || args.includes('-s');
  return readsStdin && inputs[0] ? { source: inputs[0].value, nesting: 'stdin' } : undefined;
}

/** The words of each command that `find` runs. */
export function findActions(command: Command): Word[][] {
  const actions: Word[][] = [];
  let open: Word[] | undefined;
  for (const word of command.argWords) {
    if (!open && /^-(?:exec|ok)(?:dir)?$/.test(word.value)) {
      open = [];
      actions.push(open);
    } else if (word.value === ';' || word.value === '+') open = undefined;
    else open?.push(word);
  }
  return actions;
}
