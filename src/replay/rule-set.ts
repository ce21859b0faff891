import type { Check, Options } from '../check/check.js';
import type { Enforcement } from '../check/finding.js';
import { builtInChecks } from '../rules/index.js';
import { UsageError } from '../support/errors.js';
import { packageVersion } from '../support/package.js';
import { shortHash } from '../support/text.js';
import type { CheckSetting, Config, Mode, RuleSetSpec } from './config.js';

/** A check with its settings applied. */
export interface ActiveCheck {
  check: Check;
  options: Options;
  advisory: boolean;
  /** Replaces what the check answers when it fires. A check with an `enforcement` option does that itself. */
  enforcement: Enforcement | undefined;
}

export interface RuleSet {
  spec: RuleSetSpec;
  checks: ActiveCheck[];
  /** Guards that are switched off. They report nothing, but still deny first, so that no other check changes. */
  unlisted: ActiveCheck[];
}

/** Built-in, declared and plugin checks, switched off or not. */
export async function allChecks({ plugins = [], customChecks = [] }: Config): Promise<Check[]> {
  const checks = builtInChecks();
  if (customChecks.length > 0) checks.push(...customChecks.map((await import('./declared-check.js')).declaredCheck));
  for (const path of plugins) checks.push(...(await (await import('./plugins.js')).loadPlugin(path)));
  const repeated = checks.find((check, index) => checks.findIndex(({ id }) => id === check.id) < index);
  if (repeated) throw new UsageError(`two checks are named ${repeated.id}`);
  return checks;
}

export async function loadRuleSet(spec: RuleSetSpec = { config: {} }): Promise<RuleSet> {
  const settings = new Map(Object.entries(spec.config.checks ?? {}));
  const every = await allChecks(spec.config);
  const unlisted = every.flatMap((check) =>
    check.guardOrder && settings.get(check.id) === 'off' ? (activate(check) ?? []) : [],
  );
  const checks = every.flatMap((check) => activate(check, settings.get(check.id), spec.mode) ?? []);
  return { spec, checks, unlisted };
}

export function activate(check: Check, setting: CheckSetting = 'on', mode?: Mode): ActiveCheck | undefined {
  if (setting === 'off') return undefined;
  const { advisory = check.advisory ?? false, enforcement, ...given } = setting === 'on' ? {} : setting;
  const options = { ...check.options, ...given } as Options;
  const ownsEnforcement = 'enforcement' in options;
  const byMode = check.hook === 'router' || check.hook === 'verify' ? mode : undefined;
  if (ownsEnforcement) options.enforcement = byMode ?? enforcement ?? (options.enforcement as string);
  return { check, options, advisory, enforcement: ownsEnforcement ? undefined : enforcement };
}

/** Changes whenever stored findings could: with the product, a setting or a plugin's code. */
export async function fingerprintOf({ spec, checks }: RuleSet): Promise<string> {
  const { plugins = [], customChecks = [] } = spec.config;
  const code =
    plugins.length > 0
      ? await import('./plugins.js').then(({ pluginSource }) => plugins.map((path) => pluginSource(path)))
      : [];
  const settings = checks.map(({ check, ...applied }) => [check.id, check.version, applied]);
  return shortHash(packageVersion(), JSON.stringify([settings, customChecks, code]));
}
