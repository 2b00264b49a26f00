import { ProgressLocation, commands, window, workspace, type Progress } from 'vscode';
import { Refusal } from '../../core/faults';
import { endingOf } from '../../core/report/ending';
import { describeEntry, doingText } from '../../core/report/entries';
import { countText, filesText, joined, listText } from '../../core/report/words';
import type { RunEvent } from '../../core/track/events';
import { isEntry, type RunView } from '../../core/track/view';
import type { Job } from '../host/runs';
import { inBackground, log, notify, type Offers } from '../messages';
import { unsavedIn } from '../projects/buffers';
import type { Project } from '../projects/projects';
import { startHost, type HostProcess } from '../services/host-process';
import { inert } from '../text';
import { alertOf } from '../views/announce';
import { answered, type Gatehouse } from './command';

/** A run shows as ended a moment before its process has let go of the workspace. */
const ended = new WeakSet<HostProcess>();

/** The tests read the disk, and a patch to a file with unsaved changes is refused. */
async function offerToSave(root: string): Promise<void> {
  const unsaved = unsavedIn(root);
  if (unsaved.length === 0) return;
  const detail = `${listText(unsaved.map(({ path }) => path))}\n\nThe run sees only what is saved, and cannot patch or restore a file that has unsaved changes.`;
  const question = `Save ${countText(unsaved.length, 'file')} first?`;
  const choice = await answered(
    window.showWarningMessage(question, { modal: true, detail }, 'Save and Run', 'Run Without Saving'),
  );
  if (choice === 'Save and Run') await Promise.all(unsaved.map(({ uri }) => workspace.save(uri)));
}

function logEvent(event: RunEvent): void {
  if (event.type === 'start' || event.type === 'end')
    log.info(`Run ${event.run}: ${event.type === 'end' ? event.outcome : 'started'}`);
  if (event.type === 'attempt') log.info(inert(`Attempt ${event.attempt} by ${event.cog}`));
  if (!isEntry(event)) return;
  const { title, detail } = describeEntry(event);
  log.info(inert(joined(title, detail)));
}

function tellEnding(root: string, view: RunView): void {
  const { word, reason, files } = endingOf(view);
  const offer = (title: string, command: string): Offers => ({
    [title]: () => commands.executeCommand(`gatehouse.${command}`, { root, run: view.run }),
  });
  // A wait and an alert are announced whichever process ran into them.
  if (view.wait ?? alertOf(view)) return;
  const changed = files.length > 0 ? ` Changed ${filesText(files)}.` : '';
  const calm = ['resolved', 'cancelled'].includes(view.status);
  notify(calm ? 'info' : 'warning', `${word}: ${reason}${changed}`, {
    ...(view.end?.resumable && offer('Resume', 'resumeRun')),
    ...(view.end?.cause === 'environment' && offer('Check Setup', 'doctor')),
    ...offer('Show Report', 'showReport'),
    ...(view.status === 'resolved' && files.length > 0 && offer('Undo', 'undoRun')),
  });
}

function showProgress({ projects }: Gatehouse, project: Project, progress: Progress<{ message: string }>) {
  return projects.onRunsChanged((moved) => {
    if (moved?.project !== project || moved.view.status !== 'running') return;
    const attempt = moved.view.attempts.at(-1)?.attempt;
    const doing = moved.view.backoff ? `Waiting for ${moved.view.backoff.cog}` : doingText(moved.view);
    progress.report({ message: inert(joined(attempt !== undefined && `Attempt ${attempt}`, doing)) });
  });
}

function startJob(gatehouse: Gatehouse, project: Project): HostProcess {
  const job = startHost(gatehouse.projects.keys, {
    runEvent(event) {
      logEvent(event);
      if (event.type === 'end') ended.add(job);
      if (event.type !== 'start') return;
      inBackground(async () => {
        await project.runs.update(event.run);
        await gatehouse.panel.reveal(project, event.run);
      });
    },
  });
  project.job = job;
  void job.exited.then(() => (project.job = undefined));
  return job;
}

/** Carries out a run, or its next leg, in a process of its own. Resolves to its outcome. */
export async function launch(gatehouse: Gatehouse, project: Project, job: Job): Promise<string> {
  const { root, runs } = project;
  if (project.job && ended.has(project.job)) await project.job.exited;
  if (!project.job && (job.kind !== 'review' || job.answer.decision !== 'stop')) await offerToSave(root);
  gatehouse.buffers.report();
  if (project.job) throw new Refusal('A run is already going on in this project. Wait for it, or stop it.');

  const { host, dismiss, exited } = startJob(gatehouse, project);
  const options = { location: ProgressLocation.Notification, title: 'Gatehouse', cancellable: true };
  const end = await window.withProgress(options, async (progress, cancellation) => {
    cancellation.onCancellationRequested(() => inBackground(() => host.cancel()));
    const following = showProgress(gatehouse, project, progress);
    try {
      return await host.carryOut(root, job);
    } finally {
      following.dispose();
      dismiss();
      await exited;
    }
  });
  await runs.update(end.run);
  tellEnding(root, await runs.view(end.run));
  return end.outcome;
}
