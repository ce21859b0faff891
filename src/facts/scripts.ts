import { analyseShell } from '../shell/analyse.js';
import type { Command, Script } from '../shell/command.js';
import { memoize } from '../support/collections.js';
import { type Call, inputText } from '../transcript/events.js';
import { canonicalPath } from '../transcript/paths.js';

const analysed = memoize((call: Call): Script => {
  const source = inputText(call, 'command');
  if (call.tool === 'Bash') return analyseShell(source);
  // A Bash parser still finds `git push` in most PowerShell, which is enough to say where to look.
  return { ...analyseShell(source.replaceAll('\\', '/')), source, unreadable: 'PowerShell is not analysed' };
});

/** The shell analysis of a call, made once for all checks. Undefined for other tools. */
export function scriptOf(call: Call): Script | undefined {
  return call.tool === 'Bash' || call.tool === 'PowerShell' ? analysed(call) : undefined;
}

/** The canonical path that a word of a command names. One behind an unknown variable stays as written. */
export function pathIn(call: Call, command: Command, path: string): string {
  if (/^[$`]/.test(path)) return path;
  if (command.directory === null) return /^[/~]/.test(path) ? canonicalPath(path, call.cwd) : `$PWD/${path}`;
  if (path.startsWith('~')) return canonicalPath(path, call.cwd);
  return canonicalPath(path, command.directory === '.' ? call.cwd : canonicalPath(command.directory, call.cwd));
}

/** The canonical path of the file that Read, Edit, Write and their like name. */
export function filePathOf(call: Call): string | undefined {
  const path = inputText(call, 'file_path') || inputText(call, 'notebook_path');
  return path === '' ? undefined : canonicalPath(path, call.cwd);
}

export function isEditTool(call: Call): boolean {
  return call.tool === 'Edit' || call.tool === 'Write' || call.tool === 'MultiEdit' || call.tool === 'NotebookEdit';
}
