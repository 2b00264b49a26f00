import { unwatchFile, watchFile } from 'node:fs';
import { identity } from '../../core/git/repository';
import { AGENTS } from '../../core/agents/registry';
import { answerTurn } from '../../core/undo/answer-turn';
import { conversationsFolder } from '../../core/hooks/conversation';
import { installHooks, isAtHand, removeHooks } from '../../core/hooks/install';
import { isInstalled } from '../../core/hooks/installed';
import { listConversations } from '../../core/hooks/overview';
import { topFor } from '../../core/hooks/place';
import { isOnPath } from '../../core/process/on-path';
import { editor, ending } from './editor';

const POLL_MS = 1_000;

/** Tells the editor when a turn begins or ends. Returns the way to stop. */
export function followTurns(root: string): () => void {
  const tell = () => void editor.checkpointsChanged(root);
  const watched = topFor(root).then(({ top }) => {
    watchFile(conversationsFolder(top), { interval: POLL_MS, persistent: false }, tell);
    return conversationsFolder(top);
  });
  // A project that has gone has no turns.
  watched.catch(() => {});
  return () => void watched.then((folder) => unwatchFile(folder, tell)).catch(() => {});
}

function overviewOfHooks(root: string) {
  const agents = AGENTS.map((agent) => {
    const { id, name, file } = agent;
    return { id, name, file, atHand: isAtHand(root, agent), installed: isInstalled(root, agent) };
  });
  return { agents, hasCommand: isOnPath('gatehouse') };
}

/** Stops reporting a turn that failed or was stopped. */
async function keepTurn(root: string, run: string): Promise<void> {
  await answerTurn(
    root,
    run,
    { decision: 'stop', by: await identity(root) },
    { origin: 'editor', signal: ending },
  );
}

export const hooks = { installHooks, removeHooks, listConversations, overviewOfHooks, keepTurn };
