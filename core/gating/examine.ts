// Runs the tests, and the Guards and Gates of both stages, whatever an earlier one has found.
import type { Change } from '../change/change';
import { withoutKeys } from '../cogs/keys';
import type { Cog } from '../cogs/types';
import { evaluateStage } from '../gates/evaluate';
import type { GuardResults, Objection } from '../gates/verdict';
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

export interface Examination {
  root: string;
  subject: Subject;
  change: Change;
  rules: Rules;
  host: GateHost;
  record: GateRecord;
  tests: boolean;
  tested?: Tested;
  env?: NodeJS.ProcessEnv;
  goal?: string;
  claims?: GuardContext['claims'];
}

class Examiner {
  readonly objections: Objection[] = [];
  results: GuardResults = new Map();
  tried?: Tried;
  opened?: GateSite;

  constructor(private readonly given: Examination) {}

  private async site(): Promise<GateSite> {
    const { rules, host, env = process.env } = this.given;
    const { settings } = rules;
    const options = { ...this.given, settings, signal: host.signal, env: withoutKeys(env, settings.cogs) };
    return (this.opened ??= await (await import('./site')).GateSite.open(options));
  }

  async close(): Promise<void> {
    await this.opened?.close();
  }

  private isDue(stage: Stage, runner: 'command' | 'cog'): boolean {
    const { settings, active } = this.given.rules;
    const due = active.guards.filter(({ stages }) => stages.includes(stage));
    return [...due, ...Object.values(active.further).flat()].some(
      (guard) => availability(guard, settings).runs === runner,
    );
  }

  /** A judge that is an agent works in the copy. */
  private async judges(stage: Stage): Promise<Cog[]> {
    const { root, rules, host } = this.given;
    const { settings } = rules;
    if (!this.isDue(stage, 'cog')) return [];
    const { cogsIn } = await import('../copy/cogs');
    const cogs =
      settings.judges?.flatMap((id) => settings.cogs.filter((cog) => cog.id === id)) ?? settings.cogs;
    const site = cogs.some(({ api }) => api === undefined) ? await this.site() : undefined;
    await site?.worksite.moveTo(site.span.to);
    site?.worksite.lend();
    return cogsIn(site?.worksite.copy, cogs, { root, host, settings, test: settings.test });
  }

  private async context(stage: Stage): Promise<GuardContext> {
    const { root, change, rules, host, record, goal, claims } = this.given;
    return {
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
      baseline: this.tried?.compared.before,
      tests: this.tried?.compared.after,
      experiment: this.tried && (async (files) => (await this.site()).experiment(files, this.tried?.only)),
      loop: { attempt: 0, repeats: 0, costUsd: 0 },
      judges: await this.judges(stage),
      calls: { signal: host.signal, ...tellCalls(record) },
    };
  }

  async stage(stage: Stage): Promise<void> {
    const { rules, record } = this.given;
    await record.emit({ type: 'activity', doing: 'guards' });
    const context = await this.context(stage);
    const { objections, results } = await evaluateStage({
      active: rules.active,
      context,
      earlier: this.results,
      record: (event) => record.emit(event),
      withPlace: async (work) => (await this.site()).forGuards('to', work),
      withoutChange: async (guard) =>
        (await this.site()).forGuards('from', (place) =>
          runGuard(guard, { ...context, change: undefined, tests: undefined, place }),
        ),
    });
    this.objections.push(...objections);
    this.results = results;
  }

  async test(): Promise<void> {
    const { tryTests } = await import('./try-tests');
    this.tried = await tryTests(
      () => this.site(),
      this.given.tested ?? {},
      this.isDue('post_run', 'command'),
    );
  }
}

export async function examine(given: Examination) {
  const examiner = new Examiner(given);
  try {
    await examiner.stage('in_flight');
    if (given.tests && given.rules.settings.test) await examiner.test();
    await examiner.stage('post_run');
    const { objections, results, tried, opened } = examiner;
    return { objections, results, tried, span: given.subject.span ?? opened?.span };
  } finally {
    await examiner.close();
  }
}
