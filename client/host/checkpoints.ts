import { unwatchFile, watchFile } from 'node:fs';
import { carry } from '../../core/workspace/carry';
import { HeadMoved } from '../../core/workspace/writing/restore';
import { isListed } from '../../core/workspace/find';
import { storeFolder } from '../../core/workspace/store/store';
import type { FileChange, RestoreOptions, Workspace } from '../../core/workspace/types';
import { openWorkspace } from '../../core/workspace/workspace';
import { editor } from './editor';

/** What goes to the editor is bounded, since it must unpack the answer on its own thread. */
const MOST_CHANGES = 1_000;
const POLL_MS = 1_000;

export interface Changes {
  files: { path: string; kind: 'added' | 'modified' | 'deleted' }[];
  total: number;
}

const opened = new Map<string, Promise<Workspace>>();

function workspaceOf(root: string): Promise<Workspace> {
  const workspace = opened.get(root) ?? openWorkspace(root);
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

/** Tells the editor when any process adds, renames or removes a checkpoint. Returns the way to stop. */
export function followCheckpoints(root: string): () => void {
  // Polling works before the folder exists, and on any drive.
  const folder = storeFolder(root).path('checkpoints');
  const tell = () => void editor.checkpointsChanged(root);
  watchFile(folder, { interval: POLL_MS, persistent: false }, tell);
  return () => unwatchFile(folder, tell);
}

/** Those that a person would look for. A run's others are reached from its attempts. */
export async function listCheckpoints(root: string) {
  return (await (await workspaceOf(root)).list()).filter(isListed);
}

export async function hasCheckpoints(root: string, ids: string[]): Promise<boolean> {
  const all = await (await workspaceOf(root)).list();
  return ids.every((id) => all.some((checkpoint) => checkpoint.id === id));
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
  try {
    const { undo, changes, unsaved, staging, left } = await (
      await workspaceOf(root)
    ).restore(checkpoint, options);
    return {
      kind: 'restored' as const,
      undo,
      files: changes.length,
      unsaved,
      staging,
      left: left.slice(0, MOST_CHANGES),
    };
  } catch (error) {
    if (error instanceof HeadMoved) return { kind: 'head_moved' as const };
    throw error;
  }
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
