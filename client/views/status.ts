import { isDeepStrictEqual } from 'node:util';
import {
  Disposable,
  StatusBarAlignment,
  ThemeColor,
  commands,
  window,
  type Command,
  type StatusBarItem,
} from 'vscode';
import { doingText, testsText } from '../../core/report/entries';
import { costText, goalText } from '../../core/report/words';
import { joined } from '../../core/text';
import type { RunStatus, RunView } from '../../core/track/view';
import { coalesce } from '../coalesce';
import { logFailure } from '../messages';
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

type Shown = Pick<StatusBarItem, 'text' | 'tooltip'> & { spoken: string; command: Command };

function draw(item: StatusBarItem, shown: Shown | undefined): void {
  if (!shown) return item.hide();
  const { text, tooltip, spoken, command } = shown;
  Object.assign(item, { text, tooltip, accessibilityInformation: { label: spoken } });
  // VS Code drops a click that is under way when the command is set again.
  if (!isDeepStrictEqual(command, item.command)) item.command = command;
  item.show();
}

/** The status bar's items, for the runs that go on and those that wait, and the context keys that menus depend on. */
export function showStatus(projects: Projects): Disposable {
  const runningItem = window.createStatusBarItem('gatehouse.running', StatusBarAlignment.Left);
  const waitingItem = window.createStatusBarItem('gatehouse.waiting', StatusBarAlignment.Left);
  runningItem.name = 'Gatehouse: Running';
  waitingItem.name = 'Gatehouse: Waiting';
  waitingItem.backgroundColor = new ThemeColor('statusBarItem.warningBackground');
  let context = '';

  const all = (status: RunStatus) =>
    projects.all.flatMap(({ root, runs }) =>
      runs.inStatus(status).map((summary) => ({ root, runs, ...summary })),
    );
  type Found = ReturnType<typeof all>;
  const goalsOf = (found: Found) => found.map(({ goal }) => `Gatehouse: ${inert(goalText(goal))}`).join('\n');

  async function running(found: Found): Promise<Shown | undefined> {
    if (!found[0]) return undefined;
    const { root, runs, run } = found[0];
    const view = await runs.view(run);
    const text = found.length > 1 ? `${found.length} runs` : inert(progressText(view), 80);
    return {
      text: `$(${found.length === 1 && isHeldBack(view) ? 'watch' : 'loading~spin'}) ${text}`,
      tooltip: goalsOf(found),
      spoken: `Gatehouse: ${text}`,
      command: { title: 'Show Run', command: 'gatehouse.showRun', arguments: [{ root, run }] },
    };
  }

  function waiting(found: Found): Shown | undefined {
    if (found.length === 0) return undefined;
    const spoken = `Gatehouse needs you${found.length > 1 ? ` (${found.length})` : ''}`;
    const command = { title: 'Review', command: 'gatehouse.review' };
    return { text: `$(bell-dot) ${spoken}`, tooltip: goalsOf(found), spoken, command };
  }

  const update = coalesce(async () => {
    const [going, held] = [all('running'), all('waiting')];
    if (context !== `${going.length} ${held.length}`) {
      context = `${going.length} ${held.length}`;
      void commands.executeCommand('setContext', 'gatehouse.running', going.length > 0);
      void commands.executeCommand('setContext', 'gatehouse.waiting', held.length > 0);
    }
    draw(waitingItem, waiting(held));
    draw(runningItem, await running(going));
  }, 100);
  const redraw = () => void update().catch(logFailure);

  return Disposable.from(runningItem, waitingItem, projects.onRunsChanged(redraw));
}
