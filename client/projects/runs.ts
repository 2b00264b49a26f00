import type { LogPosition } from '../../core/track/log';
import { summaryOf, type RunSummary } from '../../core/track/summary';
import { applyEvent, emptyView, markInterrupted, type RunStatus, type RunView } from '../../core/track/view';
import { Fault } from '../../core/faults';
import { coalesce } from '../coalesce';
import type { Host } from '../services/host-process';

const KEPT_VIEWS = 30;
const READ_PAUSE_MS = 150;

interface LoadedRun {
  view: RunView;
  /** While the run moves: where its log is read on from, to be folded into the same view. */
  position?: LogPosition;
}

/** The extension's copy of one project's runs, whichever process is carrying them out. */
export class Runs {
  /** Newest first. */
  summaries: RunSummary[] = [];
  private readonly loadedRuns = new Map<string, LoadedRun>();
  private readonly stale = new Set<string>();

  constructor(
    private readonly root: string,
    private readonly host: () => Host,
    private readonly onChange: (moved?: RunView) => void,
  ) {}

  inStatus(wanted: RunStatus): RunSummary[] {
    return this.summaries.filter(({ status }) => status === wanted);
  }

  async follow(): Promise<void> {
    this.summaries = await this.host().follow(this.root);
    this.loadedRuns.clear();
    this.onChange();
  }

  /** Reads the run's log again. */
  update(run: string): Promise<void> {
    this.stale.add(run);
    return this.readStale();
  }

  async view(run: string): Promise<RunView> {
    const loaded = this.loadedRuns.get(run) ?? (await this.read(run));
    if (!loaded) throw new Fault(`The record of run ${run} has expired.`);
    this.keep(loaded);
    return loaded.view;
  }

  /** Only this reads on from a position, and never twice at once, so no event is folded in twice. */
  private readonly readStale = coalesce(async () => {
    const runs = [...this.stale];
    this.stale.clear();
    for (const run of runs) {
      const loaded = await this.read(run, this.loadedRuns.get(run));
      const others = this.summaries.filter((summary) => summary.run !== run);
      this.summaries = (loaded ? [summaryOf(loaded.view), ...others] : others).sort((a, b) =>
        a.started < b.started ? 1 : -1,
      );
      if (loaded) this.keep(loaded);
      else this.loadedRuns.delete(run);
      this.onChange(loaded?.view);
    }
  }, READ_PAUSE_MS);

  private async read(run: string, last?: LoadedRun): Promise<LoadedRun | undefined> {
    const news = await this.host().readRun(this.root, run, last?.position);
    if (!news) return undefined;
    const view = last && !news.whole ? last.view : { ...emptyView(), run };
    for (const event of news.events) applyEvent(view, event);
    if (view.updated === undefined) return undefined;
    return news.live && !view.end
      ? { view, position: news.position }
      : { view: markInterrupted(view, news.lastSeen) };
  }

  private keep(loaded: LoadedRun): void {
    this.loadedRuns.delete(loaded.view.run);
    this.loadedRuns.set(loaded.view.run, loaded);
    const [leastRecent] = this.loadedRuns.keys();
    if (this.loadedRuns.size > KEPT_VIEWS && leastRecent) this.loadedRuns.delete(leastRecent);
  }
}
