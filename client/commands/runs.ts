import { Uri, window, workspace } from 'vscode';
import { Refusal } from '../../core/faults';
import { goalText } from '../../core/report/words';
import type { RunSummary } from '../../core/track/summary';
import { showReport } from '../documents/report';
import type { Start } from '../host/runs';
import { confirm } from '../messages';
import type { Project } from '../projects/projects';
import { rediscover } from '../projects/watch';
import type { Target } from '../target';
import { answered, type Commands, type Gatehouse } from './command';
import { launch, workerOn } from './launch';
import { once } from './once';
import { choose, pickProject, pickRun } from './pick';
import { answer } from './review';
import { takeBack } from './undo';

const isHalted = ({ status, resumable }: RunSummary) => resumable && status !== 'running';

function choosePlanning() {
  return choose<'only' | 'skip' | undefined>('Run Goal', [
    {
      label: 'Plan, then wait for me',
      description: 'read and edit the plan before any code is written',
      icon: 'checklist',
      value: 'only',
    },
    { label: 'Plan and run', icon: 'play', value: undefined },
    { label: 'Run without a plan', description: 'for a small change', icon: 'zap', value: 'skip' },
  ]);
}

async function askGoal(title: string, optional = false): Promise<string | undefined> {
  const goal = await answered(
    window.showInputBox({
      title,
      prompt: `What should change?${optional ? ' Leave it empty to make the failing tests pass.' : ''}`,
      placeHolder: 'Add tax to the cart total',
      ignoreFocusOut: true,
      validateInput: (text) => (optional || text.trim() ? undefined : 'Describe the goal.'),
    }),
  );
  return goal.trim() || undefined;
}

export async function askBranch(title: string, optional = false): Promise<string | undefined> {
  const branch = await answered(
    window.showInputBox({
      title,
      prompt: `The new branch to commit the change on.${optional ? ' Leave it empty to have the change in your files.' : ''}`,
      placeHolder: 'fix-cart',
      ignoreFocusOut: true,
      validateInput: (text) => (optional || text.trim() ? undefined : 'Name the branch.'),
    }),
  );
  return branch.trim() || undefined;
}

/** A target that gives the goal, even an empty one, is asked nothing. */
async function runWithBranch(gatehouse: Gatehouse, target: Target, kind: Start['kind'], title: string) {
  const project = await pickProject(gatehouse, target);
  const goal = target.text === undefined ? await askGoal(title, true) : target.text || undefined;
  const isAsked = target.branch === undefined && (kind === 'start' || target.text === undefined);
  const branch = isAsked ? await askBranch(title, kind === 'race') : target.branch;
  return launch(gatehouse, project, { kind, goal, branch });
}

function dropRun(gatehouse: Gatehouse, project: Project, run: string, askedAt?: string) {
  return once(run, askedAt, 'stop', () =>
    launch(gatehouse, project, { kind: 'review', run, answer: { decision: 'stop', askedAt } }),
  );
}

/** With nothing going on, a run that waits can be ended, but never unasked. */
async function offerToDrop(gatehouse: Gatehouse, { root }: Target) {
  const { project, run } = await pickRun(
    gatehouse,
    { root },
    { fits: isHalted, none: 'No run is going on.' },
  );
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
  const { project, run } = await pickRun(gatehouse, target, {
    fits: (summary) => going.some((one) => one.run === summary.run),
    none: 'No run is going on.',
  });
  const worker = workerOn(project, run);
  if (worker) return worker.host.stopRun(run);
  await project.runs.update(run);
  if ((await project.runs.view(run)).status !== 'running') return undefined;
  throw new Refusal(
    'This run was started in a terminal or another window. Stop it there; in a terminal, with Ctrl-C.',
  );
}

export const runCommands: Commands = {
  async runLoop(gatehouse, target) {
    return launch(gatehouse, await pickProject(gatehouse, target), { kind: 'start' });
  },

  async runGoal(gatehouse, target) {
    const project = await pickProject(gatehouse, target);
    if (target.text) return launch(gatehouse, project, { kind: 'start', goal: target.text });
    const goal = await askGoal('Run Goal');
    return launch(gatehouse, project, { kind: 'start', goal, plan: await choosePlanning() });
  },

  async runPlan(gatehouse, target) {
    const project = await pickProject(gatehouse, target);
    const options = {
      title: 'Run Plan File',
      defaultUri: Uri.file(project.root),
      filters: { Plan: ['json'] },
    };
    const file = await answered(window.showOpenDialog(options).then((files) => files?.[0]));
    const text = (await workspace.openTextDocument(file)).getText();
    const goal = `Carry out the plan in ${workspace.asRelativePath(file, false)}.`;
    return launch(gatehouse, project, { kind: 'start', goal, plan: { text } });
  },

  runRace: (gatehouse, target) => runWithBranch(gatehouse, target, 'race', 'Race the Cogs'),
  runOnBranch: (gatehouse, target) => runWithBranch(gatehouse, target, 'start', 'Run on a New Branch'),
  stopRun,

  async dropRun(gatehouse, target) {
    const { project, run } = await pickRun(gatehouse, target, {
      fits: () => true,
      none: 'That run has expired.',
    });
    return dropRun(gatehouse, project, run, target.askedAt);
  },

  async resumeRun(gatehouse, target) {
    const { project, run } = await pickRun(gatehouse, target, {
      fits: (summary) => summary.run === target.run || (isHalted(summary) && !summary.subject),
      none: 'No run can be resumed.',
    });
    const { wait } = await project.runs.view(run);
    if (wait?.stage === 'plan') return answer(gatehouse, { root: project.root, run }, 'approve');
    return once(run, target.askedAt, 'resume', () => launch(gatehouse, project, { kind: 'resume', run }));
  },

  async undoRun(gatehouse, target) {
    const { project, run } = await pickRun(gatehouse, target, {
      fits: ({ files, branch, resumable }) => files > 0 && !branch && !resumable,
      none: 'No run has left a change.',
    });
    await takeBack(gatehouse, project.root, { name: run });
  },

  async showReport(gatehouse, target) {
    const { project, run } = await pickRun(gatehouse, target, {
      fits: () => true,
      none: 'No run is recorded yet. Run Loop starts one.',
    });
    await showReport(gatehouse.projects, project.root, run);
  },

  async showRun(gatehouse, target) {
    const { project, run } = await pickRun(gatehouse, target, {
      fits: () => true,
      none: 'That run has expired.',
    });
    await gatehouse.panel.reveal(project, run);
  },

  async refresh(gatehouse) {
    await rediscover(gatehouse);
    await gatehouse.projects.follow();
    await gatehouse.panel.refresh();
  },
};
