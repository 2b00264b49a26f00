import { Uri, window, workspace } from 'vscode';
import { Refusal } from '../../core/faults';
import type { RunSummary } from '../../core/track/summary';
import { showReport } from '../documents/report';
import { rediscover } from '../projects/watch';
import type { Target } from '../target';
import { answered, type Commands, type Gatehouse } from './command';
import { launch } from './launch';
import { choose, chooseOne, pickProject, pickRun } from './pick';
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

function askGoal(): Promise<string> {
  return answered(
    window.showInputBox({
      title: 'Run Goal',
      prompt: 'What should change?',
      placeHolder: 'Add tax to the cart total',
      ignoreFocusOut: true,
      validateInput: (text) => (text.trim() ? undefined : 'Describe the goal.'),
    }),
  );
}

async function dropRun(gatehouse: Gatehouse, target: Target, none: string) {
  const { project, run } = await pickRun(gatehouse, target, { fits: isHalted, none });
  return launch(gatehouse, project, {
    kind: 'review',
    run,
    answer: { decision: 'stop', askedAt: target.askedAt },
  });
}

export const runCommands: Commands = {
  async runLoop(gatehouse, target) {
    return launch(gatehouse, await pickProject(gatehouse, target), { kind: 'start' });
  },

  async runGoal(gatehouse, target) {
    const project = await pickProject(gatehouse, target);
    if (target.text) return launch(gatehouse, project, { kind: 'start', goal: target.text });
    const goal = (await askGoal()).trim();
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

  async stopRun(gatehouse, { root }) {
    const projects = await gatehouse.projects.list();
    const busy = projects.filter(({ job, runs }) => job ?? runs.running);
    if (busy.length === 0) return dropRun(gatehouse, { root }, 'No run is going on.');
    const meant = busy.filter((project) => project.root === root);
    const { job } = await chooseOne(
      'Stop which run?',
      (meant.length > 0 ? meant : busy).map((project) => ({ label: project.name, value: project })),
    );
    if (!job)
      throw new Refusal(
        'This run was started in a terminal or another window. Stop it there; in a terminal, with Ctrl-C.',
      );
    await job.host.cancel();
    return job.exited;
  },

  dropRun: (gatehouse, target) => dropRun(gatehouse, target, 'That run has already ended.'),

  async resumeRun(gatehouse, target) {
    const { project, run } = await pickRun(gatehouse, target, {
      fits: isHalted,
      none: 'No run can be resumed.',
    });
    return launch(gatehouse, project, { kind: 'resume', run });
  },

  async undoRun(gatehouse, target) {
    const { project, run } = await pickRun(gatehouse, target, {
      fits: ({ status }) => status === 'resolved',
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
