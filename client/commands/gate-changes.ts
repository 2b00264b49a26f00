import { outcomeLabel, sectionsOf } from '../../core/report/judged';
import { filesText } from '../../core/report/words';
import { listText } from '../../core/text';
import { notify } from '../messages';
import type { Target } from '../target';
import { busy } from './busy';
import type { Commands, Gatehouse } from './command';
import { launch } from './launch';
import { pickProject, pickRun } from './pick';
import { askBranch } from './runs';
import { undoOffer } from './undo';

/** Puts the target's attempt in the project, or else the best that its run reached. */
export async function take(gatehouse: Gatehouse, target: Target): Promise<void> {
  const { project, run } = await pickRun(gatehouse, target, {
    fits: ({ status, attempts }) => attempts > 0 && status !== 'running',
    none: 'No run that has ended made a change.',
  });
  const { root } = project;
  gatehouse.buffers.report();
  const { attempt, files, verdict, undo } = await busy('Applying', () =>
    gatehouse.projects.host.take(root, run, target.attempt, target.branch),
  );
  const held = sectionsOf(verdict).filter(({ weight }) => weight !== 'noted');
  const said =
    held.length > 0
      ? `${outcomeLabel(verdict).word}: ${listText(held.map(({ title }) => title))}.`
      : 'No Gate holds it.';
  const what = attempt ? `attempt ${attempt}` : 'the change';
  const applied = `${target.branch ? `Committed ${what} on ${target.branch}` : `Applied ${what}`}: ${filesText(files)}.`;
  notify(held.length > 0 ? 'warning' : 'info', `${applied} ${said}`, undoOffer(gatehouse, root, undo));
}

export const gateChangesCommands: Commands = {
  gateChanges: async (gatehouse, target) =>
    launch(gatehouse, await pickProject(gatehouse, target), { kind: 'gate' }),
  takeRun: take,
  takeToBranch: async (gatehouse, target) =>
    take(gatehouse, { ...target, branch: target.branch ?? (await askBranch('Put It on a Branch')) }),
};
