// Where a subject's tests and bound commands run. It is loaded, and a copy made, only when one of them is due.
import { fromRoot, type Change } from '../change/change';
import { withoutGitPlaces } from '../copy/environment';
import { withoutAttempts } from '../copy/in-place';
import { testPlace } from '../copy/testing';
import { Worksite } from '../copy/worksite';
import type { Place } from '../guards/context';
import { TestResults } from './tested';
import { SETTINGS_FILE } from '../spec/root';
import type { Settings } from '../spec/settings';
import type { Failure, TestRun } from '../testing/types';
import type { EventOf } from '../track/events';
import { tellTests } from '../track/telling';
import type { Span, Workspace } from '../workspace/types';
import { openWorkspace } from '../workspace/workspace';
import { scriptsAt, scriptsBefore } from './bound-scripts';
import type { GateRequest } from './examine';
import type { GateRecord } from './record';
import type { Rules } from './rules';
import type { Sides, Subject } from './subject';

interface SiteOptions {
  root: string;
  subject: Subject;
  change: Change;
  rules: Rules;
  settings: Settings;
  record: GateRecord;
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
  lent?: GateRequest['lent'];
}

type Purpose = EventOf<'tests'>['purpose'];

export class GateSite {
  private readonly guarded = new Map<string, string>();
  private lastSide?: keyof Span;
  private builtByChange: string[] = [];

  private constructor(
    readonly worksite: Worksite,
    private readonly workspace: Workspace,
    private readonly present: string,
    readonly sides: Sides,
    private readonly options: SiteOptions,
  ) {}

  get span(): Span {
    return this.sides.span;
  }

  static async open(options: SiteOptions): Promise<GateSite> {
    const { subject, settings, record, signal, lent } = options;
    if (lent && subject.span)
      return new GateSite(
        lent.worksite,
        lent.worksite.workspace,
        lent.present,
        { span: subject.span },
        options,
      );
    const env = withoutGitPlaces(options.env);
    const { run, warn } = record;
    await record.emit({ type: 'activity', doing: 'copy' });
    const workspace = await openWorkspace(subject.top, { quotaMb: settings.limits.store_mb });
    await workspace.hold(run, true);
    try {
      const [present, sides] = await withoutAttempts(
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
      return new GateSite(worksite, workspace, present, sides, options);
    } catch (error) {
      await workspace.hold(run, false);
      throw error;
    }
  }

  /** The same copy, for other sides. Only the first site is closed. */
  at(span: Span): GateSite {
    return new GateSite(this.worksite, this.workspace, this.present, { span }, this.options);
  }

  /** Whether testing the base takes the user's own work out of their project meanwhile, or a run's out of its copy. */
  get displacesWork(): boolean {
    const { settings, lent } = this.options;
    return !!lent || (settings.test_in_place && this.span.from !== this.present);
  }

  get changesSettings(): boolean {
    return this.options.change.files.some(({ path }) => path === SETTINGS_FILE);
  }

  async close(): Promise<void> {
    if (this.options.lent) return this.moveTo('to');
    await this.worksite.copy.release();
    await this.workspace.hold(this.options.record.run, false);
  }

  /** One side of the change, with the scripts that the rules name: those from before it, or for history today's. */
  private async withScripts(side: keyof Span): Promise<string> {
    const { root, subject, change, settings, record } = this.options;
    const { workspace, present, span } = this;
    const labels = { origin: 'run', run: record.run } as const;
    if (subject.isHistory) {
      const paths = await scriptsAt(root, settings, { workspace, present, prefix: subject.source.prefix });
      return (await workspace.compose(span[side], { from: present, paths }, labels)).id;
    }
    const files = side === 'to' ? await scriptsBefore(root, settings, change, subject.source) : [];
    return files.length > 0 ? (await workspace.derive(span.to, files, labels)).id : span[side];
  }

  /** `isTested`: the Guards come after the tests, and may read what those wrote. */
  async forGuards<T>(side: keyof Span, isTested: boolean, work: (place: Place) => Promise<T>): Promise<T> {
    if (this.lastSide === 'to') this.builtByChange = this.worksite.leftovers.built();
    if (isTested && this.worksite.output.isLackingFor(this.span[side])) await this.test(side, 'guards');
    if (!isTested || side !== this.lastSide) await this.moveTo(side);
    const checkpoint = this.guarded.get(side) ?? (await this.withScripts(side));
    this.guarded.set(side, checkpoint);
    await this.worksite.overlay(checkpoint);
    const visit = async () => (await this.worksite.visit(this.present, work)).result;
    return side === 'from' && isTested ? this.withoutBuildOfChange(visit) : visit();
  }

  /** What the base's tests did not write is as the project has it, which may be of the change. */
  private withoutBuildOfChange<T>(work: () => Promise<T>): Promise<T> {
    const { prefix } = this.options.subject.source;
    const own = new Set(this.worksite.leftovers.built());
    const stale = this.builtByChange.flatMap((path) => (own.has(path) ? [] : fromRoot(prefix, path)));
    return stale.length > 0 ? this.worksite.withoutIgnored(stale, work) : work();
  }

  private async moveTo(side: keyof Span): Promise<void> {
    if (side !== this.lastSide) await this.worksite.dropWrittenByCommands();
    this.lastSide = side;
    await this.worksite.moveTo(this.span[side]);
  }

  async test(side: keyof Span, purpose: Purpose, only?: Failure[]): Promise<TestRun> {
    // A test is not flaky if it passes only on what the first run left behind.
    if (purpose === 'rerun') await this.worksite.dropWrittenByCommands();
    await this.moveTo(side);
    const result = await this.testCopy(purpose, only);
    if (result.status === 'passed' && !result.selected)
      this.results?.keep(this.span, { [side === 'to' ? 'after' : 'before']: result }, {});
    return result;
  }

  /** Whoever brings checkpoints of their own keeps their own results. */
  private get results(): TestResults | undefined {
    const { subject, rules } = this.options;
    return subject.span ? undefined : new TestResults(this.workspace, subject.source.prefix, rules);
  }

  /** A recent pass of the code before the change. An old failure is never trusted, since it would excuse a new one. */
  async earlierPass(): Promise<TestRun | undefined> {
    const before = (await this.results?.known(this.span))?.before;
    return before?.status === 'passed' ? before : undefined;
  }

  /** Tests the change with these files in place of its own. */
  async experiment(files: ReadonlyMap<string, string | null>, only?: Failure[]): Promise<TestRun> {
    await this.worksite.moveTo(this.span.to);
    return this.worksite.withFiles(files, () => this.testCopy('experiment', only));
  }

  /** Tests the change without these ignored files. */
  async testWithout(ignored: string[], timeoutMs: number): Promise<TestRun> {
    await this.moveTo('to');
    return this.worksite.withoutIgnored(ignored, () => this.testCopy('experiment', undefined, timeoutMs));
  }

  /** Tests what the copy holds, and records the result. */
  private async testCopy(purpose: Purpose, only?: Failure[], timeoutMs?: number): Promise<TestRun> {
    const { settings, signal, record } = this.options;
    const onStart = (doing: 'setup' | 'tests') => record.emit({ type: 'activity', doing });
    const tester = { site: this.worksite, settings, signal, onStart };
    const { result } = await this.worksite.visit(this.present, (place) =>
      testPlace(tester, place, { only, timeoutMs, goesOn: true }),
    );
    if (result.isMasked) result.status = 'failed';
    if (result.lacksSetup) result.status = 'broken';
    if (result.status !== 'passed') await record.redactor.trace(result.output);
    await tellTests(record, result, { purpose });
    return result;
  }
}
