import { commands, type Disposable } from 'vscode';
import { listText } from '../../core/report/words';
import type { EventOf } from '../../core/track/events';
import type { RunView } from '../../core/track/view';
import { notify } from '../messages';
import type { Projects } from '../projects/projects';
import { editorReasons } from './wait-rows';

export function alertOf(view: RunView): EventOf<'alert'> | undefined {
  return view.timeline
    .flatMap((entry) => (entry.type === 'attempt' ? entry.entries : [entry]))
    .findLast((step) => step.type === 'alert');
}

/** One notification for each time that a person is needed, wherever the run was started. */
export function announceRuns(projects: Projects): Disposable {
  const since = new Date().toISOString();
  const announced = new Set<string>();
  const isNews = ({ type, at }: EventOf<'wait' | 'alert'>) => {
    const key = `${type} ${at}`;
    return at >= since && !announced.has(key) && announced.add(key);
  };

  return projects.onRunsChanged((moved) => {
    if (!moved?.view.end) return;
    const { project, view } = moved;
    const run = (command: string) => () =>
      commands.executeCommand(command, { root: project.root, run: view.run });
    const subject = projects.all.length > 1 ? `A run in ${project.name}` : 'A run';
    const { wait } = view;
    if (wait && view.status === 'waiting' && isNews(wait)) {
      const open = wait.stage === 'plan' ? 'Read the Plan' : 'Review';
      notify(
        'warning',
        `${subject} needs you. ${editorReasons(wait, view.plan).join(' ') || 'Its plan is ready to read.'}`,
        {
          [open]: run('gatehouse.review'),
        },
      );
    }
    const alert = alertOf(view);
    if (alert && isNews(alert)) {
      const told = listText(alert.reviewers) || 'its reviewers';
      notify('error', `${subject} was stopped and escalated to ${told}. ${alert.reason}`, {
        'Show Report': run('gatehouse.showReport'),
      });
    }
  });
}
