import { isDeepStrictEqual } from 'node:util';
import { Disposable, StatusBarAlignment, ThemeColor, commands, window } from 'vscode';
import { doingText, testsText } from '../../core/report/entries';
import { costText, goalText, joined } from '../../core/report/words';
import type { RunView } from '../../core/track/view';
import { coalesce } from '../coalesce';
import { log } from '../messages';
import type { Projects } from '../projects/projects';
import { inert } from '../text';
import { isHeldBack } from './run-rows';

function progressText(view: RunView): string {
  const attempt = view.attempts.at(-1)?.attempt;
  return joined(
    attempt !== undefined && `Attempt ${attempt}`,
    doingText(view),
    view.tests && testsText(view.tests),
    view.cost.usd > 0 && costText(view.cost),
  );
}

/** The status bar item, there while a run goes on or waits, and the context keys that menus depend on. */
export function showStatus(projects: Projects): Disposable {
  const item = window.createStatusBarItem('gatehouse.status', StatusBarAlignment.Left);
  item.name = 'Gatehouse';
  let context = '';

  const first = (status: string) =>
    projects.all.flatMap(({ root, runs }) => {
      const summary = runs.summaries.find((candidate) => candidate.status === status);
      return summary ? [{ root, runs, summary }] : [];
    })[0];

  const draw = coalesce(async () => {
    const [running, waiting] = [first('running'), first('waiting')];
    if (context !== `${!running} ${!waiting}`) {
      context = `${!running} ${!waiting}`;
      void commands.executeCommand('setContext', 'gatehouse.running', running !== undefined);
      void commands.executeCommand('setContext', 'gatehouse.waiting', waiting !== undefined);
    }
    const shown = running ?? waiting;
    if (!shown) return item.hide();
    const { root, runs, summary } = shown;
    const view = running && (await runs.view(summary.run));
    const text = view ? inert(progressText(view), 80) : 'Gatehouse needs you';
    item.text = `$(${view ? (isHeldBack(view) ? 'watch' : 'loading~spin') : 'bell-dot'}) ${text}`;
    item.tooltip = `Gatehouse: ${inert(goalText(summary.goal))}`;
    item.accessibilityInformation = { label: view ? `Gatehouse: ${text}` : text };
    item.backgroundColor = view ? undefined : new ThemeColor('statusBarItem.warningBackground');
    const command = {
      title: 'Show Run',
      command: view ? 'gatehouse.showRun' : 'gatehouse.review',
      arguments: [{ root, run: summary.run }],
    };
    // Setting it again would void a click that is on its way.
    if (!isDeepStrictEqual(command, item.command)) item.command = command;
    item.show();
  }, 100);
  const redraw = () => void draw().catch((error: unknown) => log.error(String(error)));

  return Disposable.from(item, projects.onRunsChanged(redraw));
}
