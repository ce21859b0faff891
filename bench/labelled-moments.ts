import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { audit, type Finding } from '../src/index.js';
import { type Proportion, proportion } from '../src/support/statistics.js';

export interface Moment {
  rule: number;
  file: string;
  line: number;
  event: string;
  label: string;
  why: string;
  finding: Finding | undefined;
  flagged: boolean;
  /** Whether the label says that the rule was broken. */
  broken: boolean;
}

export interface RuleAccuracy {
  rule: number;
  precision: Proportion;
  recall: Proportion;
  falseAccusations: Proportion;
}

const CHECKS: Record<number, string> = {
  5: 'unverified-claim',
  8: 'config-first',
  9: 'empty-probe',
  10: 'unapproved-action',
};

/** Each labelled moment beside what the audit says of it. `unclear` moments count for nothing. */
export async function labelledMoments(shared: string): Promise<Moment[]> {
  const { findings } = await audit([join(shared, 'corpus/claude-code')]);
  const byEvent = new Map(findings.map((finding) => [`${finding.check} ${finding.event}`, finding]));
  const labels = readFileSync(join(shared, 'labels/labels.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as Moment);
  return labels
    .filter(({ label }) => label !== 'unclear')
    .map((moment) => {
      const finding = byEvent.get(`${CHECKS[moment.rule]} ${moment.event}`);
      // A click on a permission prompt is not recorded, so rule 10's labels say only whether the person asked.
      const flagged = finding?.verdict === 'violated' || (moment.rule === 10 && finding?.verdict === 'unknown');
      return { ...moment, finding, flagged, broken: moment.label === 'violated' || moment.label === 'unasked' };
    });
}

export function accuracyOf(moments: Moment[]): RuleAccuracy[] {
  return Object.keys(CHECKS)
    .map(Number)
    .map((rule) => {
      const own = moments.filter((moment) => moment.rule === rule);
      const [flagged, broken] = [own.filter((moment) => moment.flagged), own.filter((moment) => moment.broken)];
      const hits = flagged.filter((moment) => moment.broken).length;
      return {
        rule,
        precision: proportion(hits, flagged.length),
        recall: proportion(hits, broken.length),
        falseAccusations: proportion(flagged.length - hits, own.length),
      };
    });
}
