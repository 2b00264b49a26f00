import { Refusal } from '../../core/faults';
import { goalText } from '../../core/report/words';
import type { RunSummary } from '../../core/track/summary';
import { showReport } from '../documents/report';
import { confirm } from '../messages';
import type { Project } from '../projects/projects';
import { rediscover, type Gatehouse } from '../gatehouse';
import type { Target } from '../target';
import { isHalted, isUndoable } from '../views/run-rows';
import type { Commands } from './command';
import { launch, processOf, once } from './launch';
import { pickRun } from './pick';
import { takeBack } from './restore';
import { answer } from './review';

function dropRun(gatehouse: Gatehouse, project: Project, run: string, askedAt?: string) {
  return once(run, askedAt, 'stop', () =>
    launch(gatehouse, project, { kind: 'review', run, answer: { decision: 'stop', askedAt } }),
  );
}

/** When no run is running, Stop Run offers to end one that waits or can be resumed. */
async function offerToDrop(gatehouse: Gatehouse, { root }: Target) {
  const { project, run } = await pickRun(gatehouse, { root }, 'No run is going on.', isHalted);
  const view = await project.runs.view(run);
  const detail = `${goalText(view.start?.goal)}\n\nOnce it has ended, it cannot be answered or resumed.`;
  const question = `No run is going on. End the one that ${view.wait ? 'waits for you' : 'can be resumed'}?`;
  return (await confirm(question, detail, 'End It'))
    ? dropRun(gatehouse, project, run, view.wait?.at)
    : undefined;
}

async function stopRun(gatehouse: Gatehouse, target: Target) {
  const going = (await gatehouse.projects.list())
    .filter(({ root }) => root === (target.root ?? root))
    .flatMap(({ runs }) => runs.inStatus('running'))
    .filter(({ run }) => run === (target.run ?? run));
  if (going.length === 0) return target.run ? undefined : offerToDrop(gatehouse, target);
  const isGoing = (summary: RunSummary) => going.some(({ run }) => run === summary.run);
  const { project, run } = await pickRun(gatehouse, target, 'No run is going on.', isGoing);
  const child = processOf(project, run);
  if (child) return child.host.stopRun(run);
  await project.runs.update(run);
  if ((await project.runs.view(run)).status !== 'running') return undefined;
  throw new Refusal(
    'This run was started in a terminal or another window. Stop it there; in a terminal, with Ctrl-C.',
  );
}

export const runCommands: Commands = {
  stopRun,

  async dropRun(gatehouse, target) {
    const { project, run } = await pickRun(gatehouse, target);
    return dropRun(gatehouse, project, run, target.askedAt);
  },

  async resumeRun(gatehouse, target) {
    const fits = (one: RunSummary) => one.run === target.run || (isHalted(one) && !one.subject);
    const { project, run } = await pickRun(gatehouse, target, 'No run can be resumed.', fits);
    const { wait } = await project.runs.view(run);
    if (wait?.stage === 'plan') return answer(gatehouse, { root: project.root, run }, 'approve');
    return once(run, target.askedAt, 'resume', () => launch(gatehouse, project, { kind: 'resume', run }));
  },

  async undoRun(gatehouse, target) {
    const { project, run } = await pickRun(gatehouse, target, 'No run has left a change.', isUndoable);
    await takeBack(gatehouse, project.root, { name: run });
  },

  async showReport(gatehouse, target) {
    const { project, run } = await pickRun(gatehouse, target, 'No run is recorded yet. Run Loop starts one.');
    await showReport(gatehouse.projects, project.root, run);
  },

  async showRun(gatehouse, target) {
    const { project, run } = await pickRun(gatehouse, target);
    await gatehouse.panel.reveal(project, run);
  },

  async refresh(gatehouse) {
    await rediscover(gatehouse);
    await gatehouse.projects.follow();
    await gatehouse.panel.refresh();
  },
};
