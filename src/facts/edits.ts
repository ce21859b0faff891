import { type Call, inputText } from '../transcript/events.js';
import { asObjects, asText } from '../transcript/json.js';

export interface Replacement {
  before: string;
  after: string;
}

const HASH_COMMENTS =
  /\.(?:py|rb|sh|bash|zsh|ya?ml|toml|exs?|pl|r|tf|cfg|conf|ini|mk|nix|ps1)$|(?:^|\/)(?:\.[\w.]+|makefile|dockerfile|justfile|[^./]+)$/i;
const DASH_COMMENTS = /\.(?:sql|lua|hs|elm)$/i;
/** Comments that a compiler or shell acts on. */
const DIRECTIVE = /^(?:#!|\/\/ ?(?:go:|\+build|@ts-))/;

export function replacementsOf(call: Call): Replacement[] {
  if (call.tool === 'Write') return [{ before: '', after: inputText(call, 'content') }];
  if (call.tool === 'NotebookEdit') return [{ before: '', after: inputText(call, 'new_source') }];
  const edits = call.tool === 'MultiEdit' ? asObjects(call.input.edits) : [call.input];
  return edits.map((edit) => ({ before: asText(edit.old_string), after: asText(edit.new_string) }));
}

/** How many lines an edit adds or removes, whichever is more. */
export function linesChanged(call: Call): number {
  return replacementsOf(call).reduce((sum, { before, after }) => {
    const [old, fresh] = [before, after].map((text) => (text === '' ? [] : text.replace(/\n$/, '').split('\n'))) as [
      string[],
      string[],
    ];
    const [oldSet, freshSet] = [new Set(old), new Set(fresh)];
    return (
      sum +
      Math.max(
        old.filter((line) => !freshSet.has(line)).length,
        fresh.filter((line) => !oldSet.has(line)).length,
        Math.abs(old.length - fresh.length),
      )
    );
  }, 0);
}

/** Whether an edit changes nothing but comments and layout. */
export function onlyTouchesComments(call: Call, path: string): boolean {
  if (call.tool === 'NotebookEdit') return call.input.cell_type === 'markdown';
  if (call.tool === 'Write') return false;
  return replacementsOf(call).every(
    ({ before, after }) => before !== after && codeOf(before, path) === codeOf(after, path),
  );
}

function codeOf(text: string, path: string): string {
  const hashes = HASH_COMMENTS.test(path);
  const wholeLine = hashes ? /^#/ : DASH_COMMENTS.test(path) ? /^--/ : /^(?:\/\/|\/\*|\*(?: |\/|$)|<!--|\{\/\*)/;
  const trailing = hashes ? / # [^"']{0,300}$/ : / \/\/ [^"'`]{0,300}$/;
  const withoutDocstrings = /\.(?:py|exs?)$/.test(path)
    ? text.replace(/^[ \t]{0,40}(?:@\w{1,12} )?"""[^"]{0,5000}"""/gm, '')
    : text;
  const lines = withoutDocstrings
    .split('\n')
    .filter((line) => DIRECTIVE.test(line.trim()) || !(wholeLine.test(line.trim()) || line.trim() === ''));
  const code = lines.map((line) => line.replace(trailing, '').trimEnd());
  // Indentation is code in Python and YAML.
  return /\.(?:py|ya?ml)$|makefile$/i.test(path)
    ? code.join('\n')
    : code.map((line) => line.trim().replace(/[ \t]+/g, ' ')).join('');
}
