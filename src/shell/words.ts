import { forEachChild, type ParsedScript, type SyntaxNode, type WordPart } from 'unbash';
import type { Nesting, Word } from './command.js';

export interface WordSource {
  text: string;
  value: string;
  parts?: readonly WordPart[] | undefined;
}

export interface WordScope {
  /** What the command line has set so far. */
  variables: ReadonlyMap<string, string>;
  /** `for` variables over literal words, which expand nothing from the environment. */
  literals: ReadonlySet<string>;
  onScript(script: ParsedScript, nesting: Nesting): void;
}

const NO_VARIABLES: readonly string[] = [];
/** Without a limit, `a=$a$a` repeated would double a value each time. */
const MAX_RESOLVED_GROWTH = 4_096;

/** A word with nothing to unquote or expand. The parser would read it a second time to say so. */
export function isPlain(text: string): boolean {
  return /^[\w./:=@%+,-]*$/.test(text);
}

export function literalWord(value: string): Word {
  return { value, raw: value, resolved: value, variables: NO_VARIABLES };
}

export function readWord(source: WordSource, scope: WordScope): Word {
  const { text, value } = source;
  if (!/[$`(]/.test(text)) return { value, raw: text, resolved: value, variables: NO_VARIABLES };
  const variables: string[] = [];
  for (const part of source.parts ?? []) findExpansions(part, variables, scope);
  let room = MAX_RESOLVED_GROWTH;
  const fill = (written: string, braced?: string, bare?: string): string => {
    const known = variables.length > 0 ? scope.variables.get(braced ?? bare ?? '') : undefined;
    room -= known?.length ?? 0;
    return known === undefined || room < 0 ? written : known;
  };
  const resolved = scope.variables.size > 0 ? value.replace(/\$(?:\{(\w+)\}|(\w+))/g, fill) : value;
  return { value, raw: text, resolved, variables: variables.filter((name) => !scope.literals.has(name)) };
}

/** Collects the variables that a node expands, and hands over the scripts that it runs. */
export function findExpansions(node: SyntaxNode, variables: string[], scope: WordScope): void {
  if (
    node.type === 'CommandExpansion' ||
    node.type === 'ArithmeticCommandExpansion' ||
    node.type === 'ProcessSubstitution'
  ) {
    if (node.script) scope.onScript(node.script, node.type === 'ProcessSubstitution' ? 'process' : 'substitution');
    return;
  }
  if (node.type === 'SimpleExpansion') variables.push(node.text.slice(1));
  if (node.type === 'ParameterExpansion') {
    const onlyTests = node.operation?.type === 'Default' && node.operation.operator.endsWith('+');
    if (node.prefix !== '#' && !onlyTests) variables.push(node.parameter);
  }
  forEachChild(node, (child) => findExpansions(child, variables, scope));
}
