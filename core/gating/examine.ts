// Runs the tests, and the Guards and Gates of both stages, whatever an earlier one has found.
import type { Change } from '../change/change';
import { withoutKeys } from '../cogs/keys';
import type { CallContext, Cog } from '../cogs/types';
import { Fault } from '../faults';
import { evaluateStage } from '../gates/evaluate';
import type { GuardResults, Objection } from '../gates/verdict';
import { availability } from '../guards/availability';
import type { Stage } from '../spec/words';
import type { TestRun } from '../testing/types';
import type { GateHost, GateRecord } from './record';
import type { Rules } from './rules';
import type { GateSite } from './site';
import { sortTests } from './sort-tests';
import type { Subject } from './subject';

export const GATED_STAGES: Stage[] = ['in_flight', 'post_run'];

const OUTPUT_SHOWN = 600;

/** Whole runs of the tests, without the change and with it. They are not redacted. */
export interface Tested {
  before?: TestRun;
  after?: TestRun;
}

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
}

function callsOf({ record, host }: Examination): CallContext {
  return {
    signal: host.signal,
    onCall: async ({ truncationChecked, costUsd, prompt, text, ...call }) => {
      await record.emit({
        type: 'reply',
        ...call,
        truncation_checked: truncationChecked,
        cost_usd: costUsd,
        prompt: await record.attach('prompt', `${prompt.system}\n\n${prompt.user}`),
        text: await record.attach('reply', text),
      });
    },
    onBackoff: async ({ cog, until, reason }) => {
      await record.emit({ type: 'backoff', cog, until: until.toISOString(), reason });
    },
  };
}

class Examiner {
  readonly objections: Objection[] = [];
  results: GuardResults = new Map();
  tested: Tested = {};
  private opened?: GateSite;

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

  /** A judge that is an agent works in the copy. */
  private async judges(stage: Stage): Promise<Cog[]> {
    const { root, rules, host } = this.given;
    const { settings, active } = rules;
    const due = active.guards.filter(({ stages }) => stages.includes(stage));
    const guards = [...due, ...Object.values(active.further).flat()];
    if (!guards.some((guard) => availability(guard, settings).runs === 'cog')) return [];
    const { createCog } = await import('../cogs/create');
    const cogs =
      settings.judges?.flatMap((id) => settings.cogs.filter((cog) => cog.id === id)) ?? settings.cogs;
    const site = cogs.some(({ api }) => api === undefined) ? await this.site() : undefined;
    await site?.worksite.moveTo(site.span.to);
    site?.worksite.lend();
    const copy = site?.worksite.copy;
    const outageMs = settings.limits.outage_minutes * 60_000;
    const options = { root: copy?.root ?? root, host, outageMs, env: copy?.env(process.env) ?? process.env };
    return cogs.map((cog) => createCog(cog, options));
  }

  async stage(stage: Stage): Promise<void> {
    const { root, change, rules, host, record, goal } = this.given;
    const { settings, active } = rules;
    await record.emit({ type: 'activity', doing: 'guards' });
    const { objections, results } = await evaluateStage({
      active,
      context: {
        root,
        run: record.run,
        stage,
        goal,
        settings,
        signal: host.signal,
        host,
        change,
        gitTampering: [],
        baseline: this.tested.before,
        tests: this.tested.after,
        loop: { attempt: 0, repeats: 0, costUsd: 0 },
        judges: await this.judges(stage),
        calls: callsOf(this.given),
      },
      earlier: this.results,
      record: (event) => record.emit(event),
      withPlace: async (work) => {
        const site = await this.site();
        return site.visit(await site.withEarlierScripts(), work);
      },
    });
    this.objections.push(...objections);
    this.results = results;
  }

  async test() {
    const { tested, rules } = this.given;
    const after = tested?.after ?? (await (await this.site()).test('to', 'attempt'));
    const before = tested?.before ?? (await (await this.site()).test('from', 'baseline'));
    if (after.status === 'broken' && before.status === 'broken') {
      throw new Fault(
        `The test command \`${rules.settings.test}\` cannot start. Mend it, set \`test:\`, or judge without the tests.\n${after.output.trim().slice(0, OUTPUT_SHOWN)}`,
      );
    }
    this.tested = { before, after };
    return sortTests(before, after);
  }
}

export async function examine(given: Examination) {
  const examiner = new Examiner(given);
  try {
    await examiner.stage('in_flight');
    const tests = given.tests && given.rules.settings.test ? await examiner.test() : undefined;
    await examiner.stage('post_run');
    const { objections, results, tested } = examiner;
    return { objections, results, tested, tests };
  } finally {
    await examiner.close();
  }
}
