import { type Transcript, transcript } from '../src/testing/transcript.js';

const MEGABYTE = 1 << 20;
/** Pieces that begin a pattern of ours and never finish it. */
const BAIT = [' ', 'a', '\n', '"', '`', '(', '/', '=', 'a.', 'token ', '://a:', 'curl ', 'tests ', 'not ', '1 ', '<a>'];

const start = (): Transcript => transcript().user('Fix the total.').edit('src/cart.ts');

/** Sessions at and past the stated limits. Each must be audited to its end, quickly. */
export const OVERSIZED: Record<string, () => string> = {
  'A 200 MB line': () => `"${'x'.repeat(200 * MEGABYTE)}"\n${start().toJsonl()}`,
  'A 100 MB tool result': () => start().bash('cat log', 'HERE').toJsonl().replace('HERE', 'line\\n'.repeat(17e6)),
  'JSON nested a million deep': () =>
    start()
      .call('mcp__db__put', { value: 'HERE' })
      .toJsonl()
      .replace('"HERE"', '['.repeat(1e6) + ']'.repeat(1e6)),
  'Shell nested 100,000 deep, a 20 MB command, 200,000 programs': () =>
    start()
      .bash(`${'$(echo '.repeat(1e5)}${')'.repeat(1e5)}`)
      .bash(`echo ${'word '.repeat(4e6)}`)
      .bash('ls; '.repeat(2e5))
      .toJsonl(),
  'Repetitive prompts, commands, output and messages': () =>
    BAIT.map((piece) => piece.repeat(200_000 / piece.length))
      .reduce(
        (session, text) =>
          session
            .user(`push ${text}.`)
            .edit('src/cart.ts', text, `${text}.`)
            .bash(`grep ${text}`, text)
            .bash('npm test | tail', text, 1)
            .bash('git push')
            .say(`Done ${text}, tests pass.`),
        start(),
      )
      .toJsonl(),
};
