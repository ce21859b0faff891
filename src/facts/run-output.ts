import { stripVTControlCharacters } from 'node:util';

const FAILED =
  /(?<![\w.])[1-9]\d{0,5} (?:tests? |specs? |examples? )?(?:failed|fail\b|failures?\b|failing\b|errors?\b(?! handling))|^[ \t]{0,8}(?:--- )?FAIL(?:ED|URE)?\b|^not ok \d|^[#ℹ] fail [1-9]|\bnpm (?:ERR!|error)|\berror TS\d|^error(?:\[E\d+\])?: |^Traceback \(most|BUILD FAIL|[Bb]uild failed|Failed to compile|^panic: |^\*\* \(\w+\)|make(?:\[\d+\])?: \*\*\*|ELIFECYCLE|ERROR task failed|^\S{1,200}\.go:\d+:\d+: |command not found|test result: FAILED|Failed:\s{1,8}[1-9]/m;
const PASSED =
  /(?<![\w.])[1-9]\d{0,5} (?:tests? |specs? )?(?:passed|passing|pass\b)|^[ \t]{0,8}(?:--- )?(?:PASS(?:ED)?|OK|ok)\b|(?<![\w.])0 (?:failed|fail\b|failures|errors|issues|problems)|^[#ℹ] fail 0|[Aa]ll (?:\w+ )?(?:tests|checks) passed|BUILD SUCCE|[Bb]uild (?:complete|succe)|[Cc]ompiled successfully|built in \d|^\s{0,8}Finished |[Nn]o (?:issues|errors|problems|fixes applied)|found no issues|test result: ok|\d successful|Success|^[ \t]{0,8}[✓✔✅]|\bexit(?: code)?[:= ] ?0\b|Generated \w+ app/m;

/** What a check's output says of itself, where its exit status is hidden. A failure anywhere outweighs a pass. */
export function outputSays(output: string): 'passed' | 'failed' | undefined {
  const text = output.includes('\u001b') ? stripVTControlCharacters(output) : output;
  if (FAILED.test(text)) return 'failed';
  return PASSED.test(text) ? 'passed' : undefined;
}

/** The line that best shows how a check ended. */
export function tellingLine(output: string): string {
  const lines = stripVTControlCharacters(output)
    .split('\n')
    .filter((line) => line.trim() !== '');
  return (
    lines.findLast((line) => FAILED.test(line)) ??
    lines.findLast((line) => PASSED.test(line)) ??
    lines.at(-1) ??
    ''
  ).trim();
}

/** The lines that say what went wrong, by which two failures can be told apart. */
export function failureLines(output: string): string[] {
  const lines = stripVTControlCharacters(output).split('\n');
  return lines.filter(
    (line) => FAILED.test(line) || /error|fail|expect|assert|receiv|actual|got\b|want|left|right|[✗✖×]/i.test(line),
  );
}
