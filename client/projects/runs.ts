import type { RunSummary } from '../../core/track/summary';
import type { RunView } from '../../core/track/view';
import { Fault } from '../../core/faults';
import { coalesce } from '../coalesce';
import type { Host } from '../host/protocol';

const KEPT_VIEWS = 30;
const READ_PAUSE_MS = 150;

/** The extension's copy of one project's runs, whichever process is carrying them out. */
export class Runs {
  /** Newest first. */
  summaries: RunSummary[] = [];
  private readonly views = new Map<string, RunView>();
  private readonly stale = new Set<string>();

  constructor(
    private readonly root: string,
    private readonly host: () => Host,
    private readonly onChange: (moved?: RunView) => void,
  ) {}

  get running(): RunSummary | undefined {
    return this.summaries.find(({ status }) => status === 'running');
  }

  async follow(): Promise<void> {
    this.summaries = await this.host().follow(this.root);
    this.views.clear();
    this.onChange();
  }

  /** Reads the run's log again. */
  update(run: string): Promise<void> {
    this.stale.add(run);
    return this.readStale();
  }

  async view(run: string): Promise<RunView> {
    const view = this.views.get(run) ?? (await this.host().readRun(this.root, run))?.view;
    if (!view) throw new Fault(`The record of run ${run} has expired.`);
    this.keep(view);
    return view;
  }

  private readonly readStale = coalesce(async () => {
    const runs = [...this.stale];
    this.stale.clear();
    for (const run of runs) {
      const read = await this.host().readRun(this.root, run);
      const others = this.summaries.filter((summary) => summary.run !== run);
      this.summaries = (read ? [read.summary, ...others] : others).sort((a, b) =>
        a.started < b.started ? 1 : -1,
      );
      if (read) this.keep(read.view);
      else this.views.delete(run);
      this.onChange(read?.view);
    }
  }, READ_PAUSE_MS);

  private keep(view: RunView): void {
    this.views.delete(view.run);
    this.views.set(view.run, view);
    const [leastRecent] = this.views.keys();
    if (this.views.size > KEPT_VIEWS && leastRecent) this.views.delete(leastRecent);
  }
}
