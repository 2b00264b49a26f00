import type { LogPosition } from '../../core/track/log';
import { summaryOf, type RunSummary } from '../../core/track/summary';
import { applyEvent, emptyView, markInterrupted, type RunView } from '../../core/track/view';
import { Fault } from '../../core/faults';
import { coalesce } from '../coalesce';
import type { Host } from '../host/protocol';

const KEPT_VIEWS = 30;
const READ_PAUSE_MS = 150;

interface Reading {
  view: RunView;
  /** While the run moves: where its log is read on from, to be folded into the same view. */
  position?: LogPosition;
}

/** The extension's copy of one project's runs, whichever process is carrying them out. */
export class Runs {
  /** Newest first. */
  summaries: RunSummary[] = [];
  private readonly readings = new Map<string, Reading>();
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
    this.readings.clear();
    this.onChange();
  }

  /** Reads the run's log again. */
  update(run: string): Promise<void> {
    this.stale.add(run);
    return this.readStale();
  }

  async view(run: string): Promise<RunView> {
    const reading = this.readings.get(run) ?? (await this.read(run));
    if (!reading) throw new Fault(`The record of run ${run} has expired.`);
    this.keep(reading);
    return reading.view;
  }

  /** Only this reads on from a position, and never twice at once, so no event is folded in twice. */
  private readonly readStale = coalesce(async () => {
    const runs = [...this.stale];
    this.stale.clear();
    for (const run of runs) {
      const reading = await this.read(run, this.readings.get(run));
      const others = this.summaries.filter((summary) => summary.run !== run);
      this.summaries = (reading ? [summaryOf(reading.view), ...others] : others).sort((a, b) =>
        a.started < b.started ? 1 : -1,
      );
      if (reading) this.keep(reading);
      else this.readings.delete(run);
      this.onChange(reading?.view);
    }
  }, READ_PAUSE_MS);

  private async read(run: string, last?: Reading): Promise<Reading | undefined> {
    const news = await this.host().readRun(this.root, run, last?.position);
    if (!news) return undefined;
    const view = last && !news.whole ? last.view : { ...emptyView(), run };
    for (const event of news.events) applyEvent(view, event);
    if (view.updated === undefined) return undefined;
    return news.live && !view.end ? { view, position: news.position } : { view: markInterrupted(view) };
  }

  private keep(reading: Reading): void {
    this.readings.delete(reading.view.run);
    this.readings.set(reading.view.run, reading);
    const [leastRecent] = this.readings.keys();
    if (this.readings.size > KEPT_VIEWS && leastRecent) this.readings.delete(leastRecent);
  }
}
