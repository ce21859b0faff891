import { gather } from '../support/collections.js';

export type ClaimKind = 'done' | 'fixed' | 'verified' | 'deployed' | 'tests' | 'build';
export type ActionKind =
  'push' | 'force-push' | 'pull-request' | 'merge' | 'deploy' | 'publish' | 'delete' | 'send' | 'rewrite';

/**
 * One file in `languages/`. Each phrase is a regular expression that is matched as whole words against one
 * sentence, in lowercase and without accents. Repetition in a phrase must be bounded or stay within a word.
 */
interface Language {
  name: string;
  claims: Record<ClaimKind, string[]>;
  /** Words that, shortly before a claim, take it back, make it conditional, or give it to someone else. */
  negations: string[];
  hedges: string[];
  attributions: string[];
  /** Saying that the work was not checked. */
  disclosures: string[];
  /** Saying that a check failed. */
  admissions: string[];
  /** Saying that something is not there, and the words that make that a guess. */
  absence: string[];
  doubts: string[];
  /** Words anywhere in the sentence that leave an absence open. */
  caveats: string[];
  yes: string[];
  offers: string[];
  prohibitions: string[];
  /** The person keeping an action for themselves: "I'll push it". */
  ownDoing: string[];
  /** Words that, shortly before an action, show that it is only being talked about. */
  mentions: string[];
  /** Verbs that are still understood with a letter too many, or two letters swapped. */
  mistyped: string[];
  standing: string[];
  /** Ordering a procedure of the project's own, whose steps the transcript may not hold. */
  procedures: string[];
  actions: Record<ActionKind, string[]>;
  agents: string[];
  agentTrouble: string[];
  agentsPending: string[];
  agentsReturned: string[];
  /** Before a number, the word that owns up to fewer. */
  only: string[];
  numbers: Record<string, number>;
}

const LANGUAGES = Object.values(import.meta.glob<Language>('./languages/*.json', { eager: true, import: 'default' }));

export const NUMBER_WORDS: ReadonlyMap<string, number> = new Map(
  LANGUAGES.flatMap(({ numbers }) => Object.entries(numbers)),
);

/** The phrases of every language, as the source of one pattern. People mix languages within a session. */
export function phraseSource(pick: (language: Language) => string[]): string {
  // Groups in a phrase only group, and run faster when they capture nothing.
  const alternatives = LANGUAGES.flatMap(pick)
    .join('|')
    .replace(/\\.|\[[^\]]*\]|\((?!\?)/g, (token) => (token === '(' ? '(?:' : token));
  return `\\b(?<!-)(?:${alternatives})(?![a-z0-9_]|-[a-z])`;
}

export function phrases(pick: (language: Language) => string[], flags = ''): RegExp {
  return new RegExp(phraseSource(pick), flags);
}

const TYPOS = LANGUAGES.flatMap(({ mistyped }) => mistyped).map((verb) => {
  const swapped = [...verb.slice(1)].map((letter, at) => verb.slice(0, at) + letter + verb[at] + verb.slice(at + 2));
  const padded = [...verb].map((_, at) => `${verb.slice(0, at)}[a-z]${verb.slice(at)}`);
  return { verb, pattern: new RegExp(`\\b(?:${[...swapped, ...padded].join('|')})\\b`, 'g') };
});

export function withoutTypos(plain: string): string {
  return TYPOS.reduce((text, { verb, pattern }) => text.replace(pattern, verb), plain);
}

export interface Sentence {
  /** As written, for evidence. */
  text: string;
  /** Lowercase, without accents or markup, for matching. */
  plain: string;
  question: boolean;
}

const KEPT_AT_EACH_END = 12_000;
const MAX_SENTENCE = 600;

export function plainText(text: string): string {
  return text
    .toLowerCase()
    .replace(/[^\0-~]+/g, (run) => run.normalize('NFD').replace(/\p{M}/gu, '').replaceAll('’', "'"));
}

/** A speaker's sentences. With `own`, code and quotations are left out, as they are not the speaker's words. */
export function sentencesOf(text: string, own = true): Sentence[] {
  const bounded =
    text.length > KEPT_AT_EACH_END * 2 ? `${text.slice(0, KEPT_AT_EACH_END)}\n${text.slice(-KEPT_AT_EACH_END)}` : text;
  const prose = own
    ? bounded
        .split('```')
        .filter((_, index) => index % 2 === 0)
        .join('\n')
        .replace(/^ {0,3}>.*/gm, '')
    : bounded;
  const lines = prose
    .replace(/([!?]|\.(?= [^a-z])) /g, '$1\n')
    .split('\n')
    .filter((line) => line !== '');
  const written = lines.map((line) => withoutBold(line.slice(0, MAX_SENTENCE)));
  // Each step takes all the lines at once, and none reaches across a line's end.
  const joined = written.join('\n');
  const unquoted = own
    ? joined.replace(/`[^`\n]*`/g, 'code').replace(/"[^"\n]*"|“[^“”\n]*”|«[^«»\n]*»/g, 'quote')
    : joined.replaceAll('`', '');
  return gather(plainText(unquoted).split('\n'), (line, index) => {
    const words = /^[a-z]/.test(line) ? line : line.replace(/^(?:[^\p{L}\p{N}/]|\d{1,2}[.)] )+/u, '');
    if (words === '') return undefined;
    const [whole, head] = [lines[index] as string, written[index] as string];
    return {
      text: whole.length > MAX_SENTENCE ? withoutBold(whole) : head,
      plain: words.replace(/\s{2,}|[^\S ]/g, ' '),
      question: /\?[)*_]{0,2}$/.test(head.slice(-3)),
    };
  });
}

function withoutBold(line: string): string {
  return (line.includes('**') ? line.replaceAll('**', '') : line).trim();
}

/** The words of the clause that lead up to `position`, at most `limit` of them. */
export function leadUp(plain: string, position: number, limit: number): string {
  const clause =
    plain
      .slice(Math.max(0, position - 160), position)
      .split(/[,;:()—–]|\. | - | (?:but|pero) /)
      .at(-1) ?? '';
  return `${clause.trim().split(' ').slice(-limit).join(' ')} `;
}
