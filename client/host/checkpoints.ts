import { loadProject } from '../../core/settings/load';
import { carry } from '../../core/workspace/carry';
import type { FileChange, RestoreOptions, Workspace } from '../../core/workspace/types';
import { openWorkspace } from '../../core/workspace/workspace';

/** What goes to the editor is bounded, since it must unpack the answer on its own thread. */
const MOST_CHANGES = 1_000;

export interface Changes {
  files: { path: string; kind: 'added' | 'modified' | 'deleted' }[];
  total: number;
}

const opened = new Map<string, Promise<Workspace>>();

function workspaceOf(root: string): Promise<Workspace> {
  const workspace =
    opened.get(root) ?? openWorkspace(root, { quotaMb: loadProject(root).settings.limits.store_mb });
  opened.set(root, workspace);
  workspace.catch(() => opened.delete(root));
  return workspace;
}

function bounded(changes: FileChange[]): Changes {
  return {
    files: changes.slice(0, MOST_CHANGES).map(({ path, before, after }) => ({
      path,
      kind: before ? (after ? 'modified' : 'deleted') : 'added',
    })),
    total: changes.length,
  };
}

export async function listCheckpoints(root: string) {
  return (await workspaceOf(root)).list();
}

export async function snapshot(root: string, label?: string) {
  const workspace = await workspaceOf(root);
  const checkpoint = await workspace.snapshot({ label, origin: 'user' });
  return { checkpoint, uncovered: (await workspace.uncovered(checkpoint.id)).slice(0, MOST_CHANGES) };
}

/** From one checkpoint to another, or to the files as they are now. */
export async function changesBetween(root: string, from: string, to?: string): Promise<Changes> {
  const workspace = await workspaceOf(root);
  return bounded(await (to === undefined ? workspace.changesSince(from) : workspace.changes(from, to)));
}

export async function readFile(
  root: string,
  checkpoint: string,
  path: string,
): Promise<Uint8Array | undefined> {
  return (await workspaceOf(root)).read(checkpoint, path);
}

export async function restore(root: string, checkpoint: string, options: RestoreOptions) {
  const { undo, changes, unsaved } = await (await workspaceOf(root)).restore(checkpoint, options);
  return { kind: 'restored' as const, undo, files: changes.length, unsaved };
}

/** Puts the change between two checkpoints on the files as they are now. Returns the checkpoint that undoes it. */
export async function applyChange(root: string, change: { from: string; to: string }, label: string) {
  return (await carry(await workspaceOf(root), change, { label })).undo;
}

export async function renameCheckpoint(root: string, checkpoint: string, label: string) {
  await (await workspaceOf(root)).rename(checkpoint, label);
}

export async function removeCheckpoint(root: string, checkpoint: string) {
  await (await workspaceOf(root)).remove(checkpoint);
}
