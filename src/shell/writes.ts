import { wordSet } from '../support/collections.js';
import type { Command } from './command.js';
import { hasFlag, parseArguments } from './options.js';
import { isPython } from './programs.js';

export interface Write {
  how: 'redirect' | 'tee' | 'edit' | 'copy' | 'move' | 'remove' | 'create' | 'attributes' | 'unpack' | 'code';
  /** As written, with known variables filled in. Empty when the command does not name what it writes. */
  paths: string[];
}

const FILE_PROGRAMS: Record<string, Write['how']> = {
  tee: 'tee',
  cp: 'copy',
  ln: 'copy',
  install: 'copy',
  rsync: 'copy',
  mv: 'move',
  rm: 'remove',
  rmdir: 'remove',
  mkdir: 'create',
  touch: 'create',
  chmod: 'attributes',
  chown: 'attributes',
  truncate: 'edit',
};
const NULL_DEVICE = /^\/dev\/(?:null|stdout|stderr|tty|fd\/\d+)$|^nul$|^>\(/i;
const WRITING_CODE =
  /\b(?:write_(?:text|bytes)|(?:write|append|copy)File(?:Sync)?|createWriteStream|(?:rm|rmdir|unlink|rename|mkdir|cp)Sync|shutil\.(?:copy\w{0,4}|move|rmtree)|os\.(?:remove|unlink|rename|replace|mkdir|makedirs|rmdir)|fs\.(?:promises\.)?(?:rm|unlink|rename|mkdir|cp)|File\.(?:write|delete|rename)|FileUtils\.\w{1,12}|file_put_contents|Bun\.write|Deno\.write\w{1,12})\(|\.(?:unlink|mkdir|rmdir|touch)\(|\bopen\([^\n]{0,200}?["'](?:[wax][bt+]{0,2}|r[b]?\+|>>?)["']/;
const MAY_WRITE = /^(?:g?sed|g?awk|perl|patch|unzip|tar|dd|wget|find|py|python|pypy|node|bun|deno|tsx|ruby|php)[\d.]*$/;
const SCRIPT_OPTIONS = wordSet('-e -f -E --expression --file');

/** The files that one command writes. Git and package managers are left to the caller, who knows what matters. */
export function writesOf(command: Command): Write[] {
  if (
    command.redirects.length === 0 &&
    !MAY_WRITE.test(command.program) &&
    !Object.hasOwn(FILE_PROGRAMS, command.program)
  )
    return [];
  const redirected = command.redirects.flatMap(({ kind, target }) =>
    kind === 'write' && !NULL_DEVICE.test(target.resolved) ? [target.resolved] : [],
  );
  const own = programWrite(command);
  return [...(own ? [own] : []), ...(redirected.length > 0 ? [{ how: 'redirect', paths: redirected } as const] : [])];
}

/** The code that an interpreter is given on the command line or on its input. */
export function inlineCode({ program, args, inputs }: Command): string | undefined {
  if (!isPython(program) && !/^(?:node|bun|deno|tsx|ruby|perl|php)$/.test(program)) return undefined;
  const option = args.findIndex((arg) => /^(?:-[a-z]?[cepr]|--eval|--print|eval)$/.test(arg));
  return option >= 0 ? args[option + 1] : inputs[0]?.value;
}

function programWrite(command: Command): Write | undefined {
  const { program } = command;
  const args = command.argWords.map((word) => word.resolved);
  if (Object.hasOwn(FILE_PROGRAMS, program)) return fileWrite(FILE_PROGRAMS[program] as Write['how'], command, args);
  if (/^(?:g?sed|perl|g?awk)$/.test(program) && editsInPlace(program, args)) {
    const parsed = parseArguments(
      args.filter((arg) => arg !== '' && arg !== 'inplace' && !/^-i/.test(arg)),
      program === 'perl' ? SCRIPT_OPTIONS : wordSet('-e -f --expression --file'),
    );
    return {
      how: 'edit',
      paths: parsed.positionals.slice(parsed.values.size > 0 ? 0 : 1).filter((path) => path !== '{}'),
    };
  }
  const after = (flag: string): string[] => (args.includes(flag) ? args.slice(args.indexOf(flag) + 1).slice(0, 1) : []);
  if (program === 'patch') return args.includes('--dry-run') ? undefined : { how: 'edit', paths: [] };
  if (program === 'unzip')
    return args.some((arg) => /^-[ltpZ]/.test(arg)) ? undefined : { how: 'unpack', paths: after('-d') };
  if (program === 'tar') {
    const extracts = /^[a-zA-Z]*x/.test(args[0] ?? '') || args.some((arg) => /^-[a-zA-Z]*x|^--extract$/.test(arg));
    return extracts ? { how: 'unpack', paths: after('-C') } : undefined;
  }
  if (program === 'dd') {
    const paths = args.flatMap((arg) =>
      arg.startsWith('of=') && !NULL_DEVICE.test(arg.slice(3)) ? [arg.slice(3)] : [],
    );
    return paths.length > 0 ? { how: 'edit', paths } : undefined;
  }
  if (program === 'wget') {
    const parsed = parseArguments(args, wordSet('-O -P --output-document'));
    const target = parsed.values.get('-O') ?? parsed.values.get('--output-document') ?? parsed.values.get('-P');
    if (hasFlag(parsed, '--spider') || target === '-' || NULL_DEVICE.test(target ?? '')) return undefined;
    return { how: 'unpack', paths: target === undefined ? [] : [target] };
  }
  if (program === 'find' && args.includes('-delete')) return { how: 'remove', paths: findRoots(args) };
  return WRITING_CODE.test(inlineCode(command) ?? '') ? { how: 'code', paths: [] } : undefined;
}

function findRoots(args: readonly string[]): string[] {
  const firstTest = args.findIndex((arg) => /^[-(!]/.test(arg));
  return firstTest < 0 ? [...args] : args.slice(0, firstTest);
}

function fileWrite(how: Write['how'], command: Command, args: string[]): Write | undefined {
  const valued = wordSet(
    { mkdir: '-m', install: '-m -o -g', truncate: '-s', touch: '-t -d -r', rsync: '-e --exclude' }[command.program] ??
      '',
  );
  const roots = command.nesting === 'find' && command.parent ? findRoots(command.parent.args) : [];
  const named = parseArguments(args, valued).positionals.flatMap((path) => (path === '{}' ? roots : [path]));
  if (how === 'tee') {
    const paths = named.filter((path) => !NULL_DEVICE.test(path));
    return paths.length > 0 ? { how, paths } : undefined;
  }
  return { how, paths: how === 'copy' ? named.slice(-1) : how === 'attributes' ? named.slice(1) : named };
}

function editsInPlace(program: string, args: readonly string[]): boolean {
  if (program.endsWith('awk')) return args.includes('inplace');
  return args.some((arg) => (program === 'perl' ? /^-[0-9aplnw]*i/ : /^-[nrEsz]*i|^--in-place/).test(arg));
}
