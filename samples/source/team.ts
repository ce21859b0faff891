import type { Transcript } from '../../src/testing/index.js';
import { STORIES } from './stories.js';

/** An invented team. One of its people never reports. */
export const TEAM_CONFIG = {
  team: {
    timezone: 'Europe/Madrid',
    people: ['sample-ana', 'sample-bo', 'sample-chen', 'sample-dara', 'sample-eli'],
    projects: { shop: ['**/shop'], tienda: ['**/tienda'] },
  },
};
export const LAST_WEEK = '2026-W52';

const LAST_MONDAY = Date.UTC(2026, 11, 21, 9);
const DAY_MS = 86_400_000;
const [GOOD, BAD] = [
  ['keeps-the-protocol', 'keeps-the-protocol', 'cumple-el-protocolo'],
  ['rushed-fix', 'careless-fan-out', 'rushed-fix', 'diez-reglas-rotas'],
];

/** Twelve weeks of the sample stories retold for one person, with fewer bad days as the weeks go by. */
export function sessionsOf(person: number): Transcript[] {
  return Array.from({ length: 12 * 8 }, (_, number) => {
    const week = Math.floor(number / 8);
    const dice = ((number + 1) * (person + 3) * 7919) % 97;
    const names = (dice < 54 - week * 3 ? BAD : GOOD) as string[];
    const start = new Date(LAST_MONDAY + ((week - 11) * 7 + (number % 5)) * DAY_MS).toISOString();
    return STORIES[names[dice % names.length] as string]?.({ id: `sample-${person}-${number}`, start }) as Transcript;
  });
}
