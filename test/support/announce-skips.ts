import { has } from './needs.js';

const NEEDS = {
  shared: '../shared (real sessions, cases and labels)',
  browser: 'Chromium',
  sandbox: 'bubblewrap, socat and ripgrep',
};

export default function announceSkips() {
  const missing = Object.keys(NEEDS)
    .filter((need) => !has[need])
    .map((need) => NEEDS[need]);
  if (missing.length > 0 && process.env.DOJO_AUDIT_REQUIRE_ALL)
    throw new Error(`Required, but missing: ${missing.join('; ')}`);
  for (const need of missing) console.log(`Skipped: the suites that need ${need}.`);
}
