import { TabInputText, Uri, window, workspace } from 'vscode';
import { Refusal } from '../../core/faults';
import type { Signal } from '../../core/spec/kinds';
import type { Signals } from '../../core/spec/words';
import type { Decision } from '../../core/track/events';
import { showDiffs } from '../documents/diffs';
import type { Target } from '../target';
import { answered, type Commands, type Gatehouse } from './command';
import { launch } from './launch';
import { choose, chooseOne, pickRun } from './pick';
import { askSignal, signalChoices } from './signals';

/** By run, the time of the wait that was last opened for review and is not answered yet. */
const opened = new Map<string, string>();

async function waitingRun(gatehouse: Gatehouse, target: Target) {
  const { project, run } = await pickRun(gatehouse, target, {
    fits: ({ status }) => status === 'waiting',
    none: 'No run is waiting for you.',
  });
  return { project, run, wait: (await project.runs.view(run)).wait };
}

function askNote(): Promise<string> {
  return answered(
    window.showInputBox({
      title: 'Ask for a Revision',
      prompt: 'What should the Cog do differently?',
      ignoreFocusOut: true,
      validateInput: (text) => (text.trim() ? undefined : 'Write a note for the Cog.'),
    }),
  );
}

/** A Guard that asks a person may want more than yes or no. */
async function askSignals(declared: Signal[], decision: Decision): Promise<Signals | undefined> {
  if (declared.length === 0) return undefined;
  const done = { label: decision === 'approve' ? 'Approve' : 'Decline', icon: 'check', value: undefined };
  for (let signals: Signals = {}; ;) {
    const choices = [done, ...signalChoices(declared, signals)];
    const signal = await choose<Signal | undefined>(
      'Your answer',
      choices,
      'Set the signals that you want to report',
    );
    if (!signal) return signals;
    signals = await askSignal(signal, signals);
  }
}

/** Saves the plan, and closes it: its file goes when the run ends. */
async function putAway(plan: Uri): Promise<void> {
  const isPlan = (uri: Uri) => uri.toString() === plan.toString();
  await workspace.textDocuments.find(({ uri, isDirty }) => isDirty && isPlan(uri))?.save();
  const tabs = window.tabGroups.all.flatMap((group) => group.tabs);
  await window.tabGroups.close(
    tabs.filter(({ input }) => input instanceof TabInputText && isPlan(input.uri)),
  );
}

/** Opens what there is to judge. The answers are rows of the Runs view, so the diff stays in sight. */
async function review(gatehouse: Gatehouse, target: Target): Promise<void> {
  const { project, run, wait } = await waitingRun(gatehouse, target);
  const { root } = project;
  if (wait?.stage === 'plan') {
    await window.showTextDocument(Uri.file(await gatehouse.projects.host.planFile(root, run)), {
      preview: false,
    });
  } else if (wait?.held?.files.length) {
    const { from, to, files } = wait.held;
    await showDiffs({ root, left: from, right: to, title: 'Held change' }, { files, total: files.length });
  }
  if (wait) opened.set(run, wait.at);
  await gatehouse.panel.reveal(project, run, 'wait');
}

async function answer(gatehouse: Gatehouse, target: Target, decision: Decision): Promise<string> {
  const { project, run, wait } = await waitingRun(gatehouse, target);
  if (!wait) throw new Refusal('That run asks nothing of you. Resume it or stop it.');
  // Someone in a terminal may have answered, while the old row or the old diff was still on show here.
  if ([target.askedAt, opened.get(run)].some((seen) => seen !== undefined && seen !== wait.at)) {
    await review(gatehouse, { root: project.root, run });
    throw new Refusal('The run has moved on, and asks something new. Review it, then answer.');
  }
  const { host } = gatehouse.projects;
  if (wait.stage === 'plan') await putAway(Uri.file(await host.planFile(project.root, run)));
  const note = target.text ?? (decision === 'revise' ? await askNote() : undefined);
  const roles = wait.reviewers.map((role) => ({ label: role, icon: 'person', value: role }));
  const role = roles.length > 0 ? await chooseOne('In which role do you decide?', roles) : undefined;
  const isVerdict = decision === 'approve' || decision === 'decline';
  const signals = isVerdict
    ? await askSignals(await host.askedSignals(project.root, run, wait.guards), decision)
    : undefined;
  const given = { decision, note, role, signals, askedAt: wait.at };
  const outcome = await launch(gatehouse, project, { kind: 'review', run, answer: given });
  if (opened.get(run) === wait.at) opened.delete(run);
  return outcome;
}

export const reviewCommands: Commands = {
  review,
  approve: (gatehouse, target) => answer(gatehouse, target, 'approve'),
  decline: (gatehouse, target) => answer(gatehouse, target, 'decline'),
  revise: (gatehouse, target) => answer(gatehouse, target, 'revise'),
  editChange: (gatehouse, target) => answer(gatehouse, target, 'edit'),
};
