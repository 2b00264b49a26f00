// Runs the tests, and the Guards and Gates of both stages, whatever an earlier one has found.
import type { Change } from '../change/change';
import { withoutKeys } from '../cogs/keys';
import type { Cog } from '../cogs/types';
import type { Worksite } from '../copy/worksite';
import { evaluateStage } from '../gates/evaluate';
import type { GuardResults } from '../gates/verdict';
import { availability } from '../guards/availability';
import type { GuardContext } from '../guards/context';
import { runGuard } from '../guards/run';
import type { Stage } from '../spec/words';
import { tellCalls } from '../track/telling';
import type { GateHost } from './host';
import type { GateRecord } from './record';
import type { Rules } from './rules';
import type { GateSite } from './site';
import type { Subject } from './subject';
import type { Tested, Tried } from './try-tests';

export const GATED_STAGES: Stage[] = ['in_flight', 'post_run'];

export interface GateRequest {
  root: string;
  subject: Subject;
  /** Whether to run the tests. */
  tests: boolean;
  /** By default, those from before the change. */
  rules?: Rules;
  /** Results that are known already, and are not run again. */
  tested?: Tested;
  /** For tests and bound commands, by default this process's. The keys of Cogs and providers are taken out. */
  env?: NodeJS.ProcessEnv;
  /** What the change was meant to do, for Guards that ask. */
  goal?: string;
  claims?: GuardContext['claims'];
  /** A failing test that is new is named, and holds nothing. */
  allowNewFailures?: boolean;
  /** A bound Guard that fails without the change too does not fail it, even if it names no file. */
  excusesOldGuards?: boolean;
  /** Answers whatever needs a person. */
  approvedBy?: string;
  /** Makes checkpoints of a change that waits even if no command needed them, so that an editor can show it. */
  checkpoints?: boolean;
  /** A run's copy, to test its change in. `present` is the checkpoint that the project holds. */
  lent?: { worksite: Worksite; present: string };
  /** These are tests beside a run's own, which have passed. What failed here before may go on failing, in any way. */
  isBeside?: boolean;
  run?: string;
}

export interface Examination extends GateRequest {
  change: Change;
  rules: Rules;
  host: GateHost;
  record: GateRecord;
}

/** Makes the private copy when it is first asked for. */
type Site = () => Promise<GateSite>;

function isDue({ settings, active }: Rules, stage: Stage, runner: 'command' | 'cog'): boolean {
  const due = active.guards.filter(({ stages }) => stages.includes(stage));
  return [...due, ...Object.values(active.further).flat()].some(
    (guard) => availability(guard, settings).runs === runner,
  );
}

/** A judge that is an agent works in the copy. */
async function judgesFor({ root, rules: { settings }, host }: Examination, open: Site): Promise<Cog[]> {
  const { cogsIn } = await import('../copy/cogs');
  const cogs =
    settings.judges?.flatMap((id) => settings.cogs.filter((cog) => cog.id === id)) ?? settings.cogs;
  const site = cogs.some(({ api }) => api === undefined) ? await open() : undefined;
  await site?.worksite.moveTo(site.span.to);
  site?.worksite.lend();
  return cogsIn(site?.worksite.copy, cogs, { root, host, settings, test: settings.test });
}

async function runStage(given: Examination, site: Site, stage: Stage, earlier: GuardResults, tried?: Tried) {
  const { root, change, rules, host, record, goal, claims } = given;
  await record.emit({ type: 'activity', doing: 'guards' });
  const context: GuardContext = {
    root,
    run: record.run,
    stage,
    goal,
    settings: rules.settings,
    signal: host.signal,
    host,
    change,
    claims,
    gitTampering: [],
    baseline: tried?.compared.before,
    tests: tried?.compared.after,
    experiment: tried && (async (files) => (await site()).experiment(files, tried.only)),
    loop: { attempt: 0, repeats: 0, costUsd: 0 },
    judges: isDue(rules, stage, 'cog') ? await judgesFor(given, site) : [],
    calls: { signal: host.signal, ...tellCalls(record) },
  };
  return evaluateStage({
    active: rules.active,
    context,
    earlier,
    excusesOldGuards: given.excusesOldGuards,
    record: (event) => record.emit(event),
    withPlace: async (work) => (await site()).forGuards('to', !!tried, work),
    withoutChange: async (guard) =>
      (await site()).forGuards('from', !!tried, (place) =>
        runGuard(guard, { ...context, change: undefined, tests: undefined, place }),
      ),
  });
}

export async function examine(given: Examination) {
  const { subject, rules, host, tests, tested = {}, env = process.env } = given;
  const { settings } = rules;
  let opened: GateSite | undefined;
  const site = async () => {
    const options = { ...given, settings, signal: host.signal, env: withoutKeys(env, settings.cogs) };
    return (opened ??= await (await import('./site')).GateSite.open(options));
  };
  const test = async () =>
    (await import('./try-tests')).tryTests(site, tested, isDue(rules, 'post_run', 'command'));
  try {
    const early = await runStage(given, site, 'in_flight', new Map());
    const tried = tests && settings.test ? await test() : undefined;
    const { objections, results } = await runStage(given, site, 'post_run', early.results, tried);
    // This may take away what the tests wrote, which a bound Guard reads.
    const doubted = tried && (await (await import('./test-doubts')).withDoubts(tried, given, site));
    return {
      objections: [...early.objections, ...objections],
      results,
      tried: doubted && (await (await import('./local-edits')).withLocalEdits(doubted, opened)),
      span: subject.span ?? opened?.span,
      unseen: opened?.sides.unseen,
    };
  } finally {
    await opened?.close();
  }
}
