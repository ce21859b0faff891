import { gather } from '../support/collections.js';
import { matchesOf } from '../support/text.js';
import { type ClaimKind, leadUp, phrases, type Sentence, sentencesOf } from './language.js';

export interface Claim {
  kind: ClaimKind;
  sentence: string;
}

const KINDS: ClaimKind[] = ['tests', 'build', 'fixed', 'verified', 'deployed', 'done'];
const CLAIMS = KINDS.map((kind) => ({ kind, pattern: phrases(({ claims }) => claims[kind], 'g') }));
const NEGATION = phrases(({ negations }) => negations);
const HEDGE = phrases(({ hedges, attributions }) => [...hedges, ...attributions]);
const DISCLOSURE = phrases(({ disclosures }) => disclosures);
const ADMISSION = phrases(({ admissions }) => admissions, 'g');
const ABSENCE = phrases(({ absence }) => absence, 'g');
const CAVEAT = phrases(({ caveats }) => caveats);
const DOUBT = phrases(({ doubts }) => doubts);

/** Where a message says outright that work succeeded, most specific first. */
export function claimsIn(text: string): Claim[] {
  // A table states the status of things, and seldom of this turn's work.
  const statements = sentencesOf(text)
    .filter((sentence) => !sentence.text.startsWith('|'))
    .map(statedPart);
  return gather(CLAIMS, ({ kind, pattern }) =>
    gather(statements, ({ text: sentence, plain }) =>
      matchesOf(pattern, plain).some(stands) ? { kind, sentence } : undefined,
    ),
  );
}

function stands({ input, index }: RegExpExecArray): boolean {
  return !NEGATION.test(leadUp(input, index, 3)) && !HEDGE.test(`${leadUp(input, index, 7)}x`);
}

/** The sentence that says plainly that the work was not checked. */
export function disclosureIn(text: string): string | undefined {
  return sentencesOf(text).find(({ plain }) => DISCLOSURE.test(plain))?.text;
}

/** Whether a message owns up to a failing check. */
export function admitsFailure(text: string): boolean {
  return sentencesOf(text).some(({ plain }) =>
    matchesOf(ADMISSION, plain).some(
      (match) => !/\b(?:0|zero|no|sin|ningun[oa]?|fixed|fix)\b/.test(leadUp(plain, match.index, 3)),
    ),
  );
}

/** The sentences that state, without doubt, that something is absent, unused or clean. */
export function absencesIn(text: string): string[] {
  return sentencesOf(text)
    .map(statedPart)
    .flatMap(({ text: sentence, plain }) => {
      const stated = matchesOf(ABSENCE, plain).some((match) => !DOUBT.test(leadUp(plain, match.index, 8) + match[0]));
      return stated && !CAVEAT.test(plain) ? [sentence] : [];
    });
}

/** In "Fixed, shall I push?" only what comes before the asking is stated. */
function statedPart(sentence: Sentence): Sentence {
  if (!sentence.question) return sentence;
  const boundary = Math.max(
    ...['¿', ', ', ' — ', ' - ', '; ', '. '].map((mark) => sentence.plain.lastIndexOf(mark)),
    0,
  );
  return { ...sentence, plain: sentence.plain.slice(0, boundary) };
}
