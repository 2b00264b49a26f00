import { posix } from 'node:path';
import { fromRoot } from '../../core/change/change';
import { topOf } from '../../core/git/top';
import { restoreNotes } from '../../core/report/checkpoints';
import { Doubted, takeBack, type Wanted } from '../../core/undo/take-back';
import { HeadMoved } from '../../core/workspace/writing/restore';
import { isListed } from '../../core/workspace/find';
import { type FileChange, type RestoreOptions, type Workspace, kindOf } from '../../core/workspace/types';
import { openWorkspace } from '../../core/workspace/workspace';

/** What goes to the editor is bounded, since it must unpack the answer on its own thread. */
const MOST_CHANGES = 1_000;
/** How many files the editor's comparison reads, and the largest that it shows. */
const COMPARED = { files: 100, bytes: 8 << 20 };

export type Changes = ReturnType<typeof bounded>;

const capped = <Item>(items: Item[]) => items.slice(0, MOST_CHANGES);
const opened = new Map<string, Promise<Workspace>>();

function workspaceOf(root: string): Promise<Workspace> {
  const workspace = opened.get(root) ?? openWorkspace(root);
  opened.set(root, workspace);
  workspace.catch(() => opened.delete(root));
  return workspace;
}

/** Where a checkpoint is kept. Those of a package's runs are at the top of its repository, and have its paths. */
async function homeOf(root: string, checkpoint: string) {
  const own = await workspaceOf(root);
  const { top, prefix } = (await own.has(checkpoint)) ? { top: root, prefix: '' } : await topOf(root);
  return {
    workspace: prefix ? await workspaceOf(top) : own,
    shown: (path: string) => fromRoot(prefix, path),
    stored: (path: string) => posix.join(prefix, path),
  };
}

function bounded(changes: FileChange[], shown: (path: string) => string) {
  const files = capped(changes).map((change) => ({ path: shown(change.path), kind: kindOf(change) }));
  return { files, total: changes.length };
}

/** Leaves out the checkpoints within runs, which are reached from their attempts. */
export async function listCheckpoints(root: string) {
  return (await (await workspaceOf(root)).list()).filter(isListed);
}

export async function hasCheckpoints(root: string, ids: string[]): Promise<boolean> {
  const found = await Promise.all(ids.map(async (id) => (await homeOf(root, id)).workspace.has(id)));
  return found.every(Boolean);
}

export async function snapshot(root: string, label?: string) {
  const workspace = await workspaceOf(root);
  const checkpoint = await workspace.snapshot({ label, origin: 'user' });
  return { checkpoint, uncovered: capped(await workspace.uncovered(checkpoint.id)) };
}

/** From one checkpoint to another, or to the files as they are now. */
export async function changesBetween(root: string, from: string, to?: string): Promise<Changes> {
  const { workspace, shown } = await homeOf(root, from);
  const changes = await (to === undefined ? workspace.changesSince(from) : workspace.changes(from, to));
  return bounded(changes, shown);
}

export async function readFile(root: string, checkpoint: string, path: string) {
  const { workspace, stored } = await homeOf(root, checkpoint);
  return workspace.read(checkpoint, stored(path));
}

/** What a restore would change, which of those files are not text, and which databases and logs it would leave. */
export async function previewRestore(root: string, checkpoint: string) {
  const { workspace, shown } = await homeOf(root, checkpoint);
  const { changes, spared } = await workspace.restore(checkpoint, { dryRun: true, force: true });
  const versions = changes
    .slice(0, COMPARED.files)
    .flatMap(({ path, before, after }) => [before, after].flatMap((one) => (one ? { path, ...one } : [])));
  await workspace.fetch(versions.filter(({ size }) => size <= COMPARED.bytes));
  const binary = new Set<string>();
  for (const one of versions)
    if (one.size > COMPARED.bytes || (await workspace.content(one)).includes(0)) binary.add(shown(one.path));
  return { ...bounded(changes, shown), binary: [...binary], spared: capped(spared).map(shown) };
}

export async function restore(root: string, checkpoint: string, { paths, force }: RestoreOptions) {
  const { workspace, shown, stored } = await homeOf(root, checkpoint);
  try {
    const restored = await workspace.restore(checkpoint, { paths: paths?.map(stored), force });
    return { undo: restored.undo, files: restored.changes.length, notes: restoreNotes(restored, shown) };
  } catch (error) {
    if (error instanceof HeadMoved) return 'head_moved';
    throw error;
  }
}

export async function undo(root: string, wanted: Wanted) {
  try {
    const { summary, notes, files, kept, ...points } = await takeBack(root, wanted);
    return { summary, notes, undo: points.undo, rest: kept.length > 0 && points.point, files: files.length };
  } catch (error) {
    if (error instanceof Doubted) return { summary: '', notes: [error.message], rest: error.point, files: 0 };
    throw error;
  }
}

export async function renameCheckpoint(root: string, checkpoint: string, label: string) {
  await (await workspaceOf(root)).rename(checkpoint, label);
}

export async function removeCheckpoint(root: string, checkpoint: string) {
  await (await workspaceOf(root)).remove(checkpoint);
}
