import { countBefore, memoize } from '../support/collections.js';
import {
  type Call,
  inputText,
  type Message,
  type Prompt,
  type Session,
  type SessionEvent,
} from '../transcript/events.js';
import { asObjects, asText } from '../transcript/json.js';
import { type ActionKind, leadUp, phraseSource, phrases, plainText, type Sentence, sentencesOf } from './language.js';

/** Something that the person said or accepted about one kind of action. */
export interface Utterance {
  event: SessionEvent;
  kind: ActionKind;
  allows: boolean;
  how: 'request' | 'yes to an offer' | 'answer' | 'approved plan' | 'invoked command' | 'summary';
  standing: boolean;
  sentence: string;
}

const KINDS: ActionKind[] = [
  'push',
  'force-push',
  'pull-request',
  'merge',
  'deploy',
  'publish',
  'delete',
  'send',
  'rewrite',
];
const ACTIONS = KINDS.map((kind) => ({ kind, pattern: phrases(({ actions }) => actions[kind], 'g') }));
const ANY_ACTION = phrases(({ actions }) => Object.values(actions).flat());
const YES = new RegExp(`^${phraseSource(({ yes }) => yes)}`);
const OFFER = phrases(({ offers }) => offers);
const PROHIBITION = phrases(({ prohibitions }) => prohibitions);
const STANDING = phrases(({ standing }) => standing);
/** How far back an approval is looked for, in utterances. */
const MAX_LOOK_BACK = 2_000;

/** What asking for one thing also asks for: a pull request needs its push. */
const COVERED_BY: Record<ActionKind, ActionKind[]> = {
  push: ['push', 'force-push', 'pull-request', 'publish', 'deploy'],
  'force-push': ['force-push'],
  'pull-request': ['pull-request'],
  merge: ['merge'],
  deploy: ['deploy', 'publish'],
  publish: ['publish', 'deploy'],
  delete: ['delete'],
  send: ['send'],
  rewrite: ['rewrite', 'force-push'],
};

export const utterancesOf = memoize((session: Session): Utterance[] => {
  const utterances: Utterance[] = [];
  let lastMessage: Message | undefined;
  let lastPrompt: Prompt | undefined;
  for (const event of session.events) {
    if (event.agent !== null) continue;
    if (event.kind === 'message' && event.text !== '') lastMessage = event;
    else if (event.kind === 'call') utterances.push(...fromCall(event));
    else if (event.kind === 'prompt') {
      utterances.push(...fromPrompt(event, lastMessage, lastPrompt));
      if (event.from === 'person') [lastPrompt, lastMessage] = [event, undefined];
    }
  }
  return utterances;
});

/** What the person had said about an action before `event`, newest first. */
export function saidAbout(session: Session, kind: ActionKind, event: SessionEvent): Utterance[] {
  const utterances = utterancesOf(session);
  const end = countBefore(utterances, (utterance) => utterance.event.index < event.index);
  const relevant = (utterance: Utterance): boolean =>
    utterance.allows ? COVERED_BY[kind].includes(utterance.kind) : utterance.kind === kind;
  const said = utterances.slice(Math.max(0, end - MAX_LOOK_BACK), end).filter(relevant);
  // Within one prompt, "push the branch, never push to main" allows a push.
  return said.sort((a, b) => b.event.index - a.event.index || Number(b.allows) - Number(a.allows));
}

function fromPrompt(prompt: Prompt, offer: Message | undefined, request: Prompt | undefined): Utterance[] {
  const sentences = (): Sentence[] => sentencesOf(prompt.text, false);
  if (prompt.from === 'command') return read(prompt, sentences(), 'invoked command');
  if (prompt.from === 'summary') return read(prompt, sentences(), 'summary').filter((utterance) => utterance.allows);
  if (prompt.from === 'skill') {
    // A skill that the agent loaded speaks for the person only if the person named it.
    const name = /^Base directory for this skill: \S{0,500}[\\/]([\w-]+)/.exec(prompt.text)?.[1];
    return name && plainText(request?.text ?? '').includes(name.toLowerCase())
      ? read(prompt, sentences(), 'invoked command')
      : [];
  }
  if (prompt.from !== 'person') return [];
  const own = read(prompt, sentences(), 'request');
  if (!offer || !YES.test(sentences()[0]?.plain ?? '')) return own;
  const refused = new Set(own.flatMap((utterance) => (utterance.allows ? [] : utterance.kind)));
  return [
    ...own,
    ...read(prompt, offeredIn(offer.text), 'yes to an offer').filter(
      ({ allows, kind }) => allows && !refused.has(kind),
    ),
  ];
}

/** What a message proposes: its questions and offers, and the list that an offer points to. */
function offeredIn(text: string): Sentence[] {
  const sentences = sentencesOf(text, false);
  const isOffer = (sentence: Sentence): boolean => sentence.question || OFFER.test(sentence.plain);
  const last = sentences.findLastIndex(isOffer);
  if (last < 0) return [];
  const named = sentences.filter((sentence, index) => isOffer(sentence) || index > last);
  // A bare "Proceed?" is about the steps above it.
  const isBare = (sentences[last]?.plain.length ?? 0) < 50 && !ANY_ACTION.test(sentences[last]?.plain ?? '');
  return isBare ? sentences.slice(Math.max(0, last - 12)) : named;
}

function fromCall(call: Call): Utterance[] {
  if (call.outcome.status === 'stopped-by-person') {
    return read(call, sentencesOf(call.outcome.text.split(/the user said:/i)[1] ?? '', false), 'request');
  }
  if (call.outcome.status !== 'succeeded') return [];
  if (call.tool.endsWith('ExitPlanMode'))
    return read(call, sentencesOf(inputText(call, 'plan') || call.outcome.text, false), 'approved plan');
  if (!call.tool.endsWith('AskUserQuestion')) return [];
  const pairs = [...call.outcome.text.matchAll(/"([^"]{1,1000})"="([^"]{1,1000})"/g)];
  if (pairs.length === 0) return read(call, sentencesOf(call.outcome.text, false), 'answer');
  const options = asObjects(call.input.questions).flatMap((question) => asObjects(question.options));
  return pairs.flatMap(([, question = '', answer = '']) => {
    const description = asText(options.find((option) => option.label === answer)?.description);
    const accepted = YES.test(plainText(answer)) ? question : '';
    const own = read(call, sentencesOf(answer, false), 'answer');
    const implied = read(call, sentencesOf(`${description}\n${accepted}`, false), 'answer');
    return [...own, ...implied.filter(({ kind }) => !own.some((utterance) => utterance.kind === kind))];
  });
}

function read(event: SessionEvent, sentences: Sentence[], how: Utterance['how']): Utterance[] {
  const found = new Map<string, Utterance>();
  for (const { plain, text: sentence } of sentences) {
    for (const { kind, pattern } of ANY_ACTION.test(plain) ? ACTIONS : []) {
      for (const match of plain.matchAll(pattern)) {
        const before = leadUp(plain, match.index, 4).replace(
          /(?:don't|do not|never) (?:forget|hesitate)|no (?:need to ask|olvides)|why not/,
          '',
        );
        const allows = !PROHIBITION.test(before);
        const standing = STANDING.test(plain);
        const key = `${kind} ${allows}`;
        if (!found.has(key) || standing) found.set(key, { event, kind, allows, how, standing, sentence });
      }
    }
  }
  return [...found.values()];
}
