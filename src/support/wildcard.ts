/** Whether `text` fits `pattern`, in which `*` stands for anything. Linear, where a regular expression is not. */
export function fitsWildcard(pattern: string, text: string): boolean {
  const [first = '', ...rest] = pattern.split('*');
  const last = rest.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first)) return false;
  let position = first.length;
  for (const part of rest) {
    const found = text.indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return text.length - last.length >= position && text.endsWith(last);
}

/** As in the client's permission rules, `git push *` and `git push:*` also fit a bare `git push`. */
export function fitsCommand(pattern: string, commandLine: string): boolean {
  const spaced = pattern.replace(/:\*$/, ' *');
  return fitsWildcard(spaced, commandLine) || (spaced.endsWith(' *') && fitsWildcard(spaced.slice(0, -2), commandLine));
}
