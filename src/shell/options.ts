/** A command's arguments, told apart the way getopt would. */
export interface Arguments {
  /** Each short option alone (`-a` and `-m` from `-am`), and each long option without its value. */
  flags: string[];
  values: Map<string, string>;
  positionals: string[];
}

/** `valued` lists the options that take a value, such as `-m` and `--message`. */
export function parseArguments(args: readonly string[], valued?: ReadonlySet<string>): Arguments {
  const parsed: Arguments = { flags: [], values: new Map(), positionals: [] };
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] as string;
    if (arg === '--') {
      parsed.positionals = parsed.positionals.concat(args.slice(index + 1));
      break;
    }
    if (arg.startsWith('--')) {
      const equals = arg.indexOf('=');
      const name = equals < 0 ? arg : arg.slice(0, equals);
      parsed.flags.push(name);
      if (equals >= 0) parsed.values.set(name, arg.slice(equals + 1));
      else if (valued?.has(name)) parsed.values.set(name, args[++index] ?? '');
    } else if (arg.length > 1 && arg.startsWith('-')) {
      for (let letter = 1; letter < arg.length; letter++) {
        const flag = `-${arg[letter]}`;
        parsed.flags.push(flag);
        if (!valued?.has(flag)) continue;
        parsed.values.set(flag, arg.slice(letter + 1) || (args[++index] ?? ''));
        break;
      }
    } else parsed.positionals.push(arg);
  }
  return parsed;
}

export function hasFlag(parsed: Arguments, ...names: string[]): boolean {
  return parsed.flags.some((flag) => names.includes(flag));
}

/** Git accepts any unambiguous prefix of a long option, down to `shortest`. */
export function hasAbbreviation(parsed: Arguments, name: string, shortest: string): boolean {
  return parsed.flags.some((flag) => flag.startsWith(shortest) && name.startsWith(flag));
}

/** The position of the first argument from `from` on that is neither an option nor an option's value. */
export function skipOptions(args: readonly string[], valued: ReadonlySet<string>, from = 0): number {
  let index = from;
  for (let arg = args[index]; arg !== undefined && /^[-+]/.test(arg); arg = args[index]) {
    index += valued.has(arg) ? 2 : 1;
    if (arg === '--') break;
  }
  return Math.min(index, args.length);
}

/** The word after each match, for programs such as `find` whose options `parseArguments` would read as letters. */
export function valuesAfter(args: readonly string[], option: RegExp): string[] {
  return args.filter((_, index) => index > 0 && option.test(args[index - 1] as string));
}
