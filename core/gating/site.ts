// Where a subject's tests and bound commands run. It is loaded, and a copy made, only when one of them is due.
import type { Change } from '../change/change';
import { withoutAttempts } from '../copy/in-place';
import { Worksite } from '../copy/worksite';
import type { Place } from '../guards/context';
import type { Settings } from '../settings/schema';
import { isManifest } from '../testing/paths';
import { runTests } from '../testing/run';
import type { TestRun } from '../testing/types';
import type { EventOf } from '../track/events';
import type { Span, Workspace } from '../workspace/types';
import { openWorkspace } from '../workspace/workspace';
import { scriptsBefore } from './bound-scripts';
import type { GateRecord } from './record';
import type { Subject } from './subject';

interface SiteOptions {
  root: string;
  subject: Subject;
  change: Change;
  settings: Settings;
  record: GateRecord;
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
}

const FAILURES_RECORDED = 20;

export class GateSite {
  private guarded?: string;

  private constructor(
    readonly worksite: Worksite,
    private readonly workspace: Workspace,
    private readonly present: string,
    readonly span: Span,
    private readonly options: SiteOptions,
  ) {}

  static async open(options: SiteOptions): Promise<GateSite> {
    const { subject, settings, record, env, signal } = options;
    const { run, warn } = record;
    await record.emit({ type: 'activity', doing: 'copy' });
    const workspace = await openWorkspace(subject.top, { quotaMb: settings.limits.store_mb });
    await workspace.hold(run, true);
    try {
      const [present, span] = await withoutAttempts(
        workspace,
        { inPlace: settings.test_in_place, signal, warn },
        async () => {
          const { id } = await workspace.snapshot({ origin: 'run', run });
          return [id, await subject.checkpoints(workspace, id, run)] as const;
        },
      );
      const { prefix } = subject.source;
      const worksite = await Worksite.open({ workspace, prefix, settings, env, signal, warn, run }, present);
      record.forPeople = (text) => worksite.copy.toProject(text);
      return new GateSite(worksite, workspace, present, span, options);
    } catch (error) {
      await workspace.hold(run, false);
      throw error;
    }
  }

  async close(): Promise<void> {
    await this.worksite.copy.release();
    await this.workspace.hold(this.options.record.run, false);
  }

  async visit<T>(checkpoint: string, work: (place: Place) => Promise<T>): Promise<T> {
    await this.worksite.moveTo(checkpoint);
    return (await this.worksite.visit(this.present, work)).result;
  }

  /** The change, with the scripts of bound Guards as they were before it. */
  async withEarlierScripts(): Promise<string> {
    const { root, subject, change, settings, record } = this.options;
    const files = this.guarded ? [] : await scriptsBefore(root, settings, change, subject.source);
    if (files.length > 0)
      this.guarded = (
        await this.workspace.derive(this.span.to, files, { origin: 'run', run: record.run })
      ).id;
    return (this.guarded ??= this.span.to);
  }

  private execute(place: Place, command: string, report?: string): Promise<TestRun> {
    const { settings, signal } = this.options;
    const timeoutMs = settings.limits.test_minutes * 60_000;
    const touched = [...this.worksite.touched];
    return runTests({ ...place, command: place.command(command), report, signal, timeoutMs, touched });
  }

  /** Runs `setup` where a manifest differs from what was last set up. Its failure stands in for the tests' result. */
  private async setUp(place: Place): Promise<TestRun | undefined> {
    const { setup } = this.options.settings;
    if (setup === undefined || ![...this.worksite.untested].some(isManifest)) return undefined;
    await this.options.record.emit({ type: 'activity', doing: 'setup' });
    const result = await this.execute(place, setup);
    if (result.exitCode === 0) return undefined;
    return {
      ...result,
      status: 'broken',
      output: `The setup command \`${setup}\` failed.\n${result.output}`,
    };
  }

  /** Tests one side of the change, and records the result. */
  async test(side: keyof Span, purpose: EventOf<'tests'>['purpose']): Promise<TestRun> {
    const { settings, record } = this.options;
    const result = await this.visit(this.span[side], async (place) => {
      const failed = await this.setUp(place);
      if (failed) return failed;
      this.worksite.untested.clear();
      await record.emit({ type: 'activity', doing: 'tests' });
      return this.execute(place, settings.test ?? '', settings.test_report);
    });
    const { status, runner, fingerprint, failures, counts, ms } = result;
    await record.emit({
      type: 'tests',
      purpose,
      status,
      runner,
      fingerprint,
      failing: failures.length,
      failures: failures.slice(0, FAILURES_RECORDED),
      counts,
      ms,
      output: await record.attach('output', result.output),
    });
    return result;
  }
}
