import { commands, type Disposable } from 'vscode';
import { turnLabel } from '../../core/hooks/words';
import { coalesce } from '../coalesce';
import { notify } from '../messages';
import type { Projects } from '../projects/projects';

const PAUSE_MS = 1_000;

/** Speaks for an agent that cannot show a hook's message. A turn that waits is announced as any run is. */
export function announceTurns(projects: Projects): Disposable {
  const since = new Date().toISOString();
  const announced = new Set<string>();
  const look = coalesce(async () => {
    for (const { root } of projects.all) {
      const conversations = await projects.host.listConversations(root).catch(() => []);
      for (const { key, name, turns } of conversations.filter(({ mute }) => mute)) {
        for (const turn of turns.filter(
          ({ open, state, ended = '' }) =>
            open && (state === 'failed' || state === 'stopped') && ended >= since,
        )) {
          if (announced.has(`${key} ${turn.number}`)) continue;
          announced.add(`${key} ${turn.number}`);
          notify('warning', `${name}'s turn ${turn.number}: ${turnLabel(turn).word}. ${turn.why ?? ''}`, {
            'Show Report': () => commands.executeCommand('gatehouse.showReport', { root, run: turn.run }),
            Undo: () => commands.executeCommand('gatehouse.undo', { root, checkpoint: turn.point }),
          });
        }
      }
    }
  }, PAUSE_MS);
  return projects.onCheckpointsChanged(() => void look());
}
