import { realpathSync } from 'node:fs';
import { Refusal } from '../faults';
import { headOf, partsOfHead } from '../git/head';
import { Sessions } from './sessions';
import { differencesBetween } from './store/compare';
import { inUntrackedDatabases } from './store/databases';
import { derive } from './store/derive';
import { changesOf, gapNames, ignoredAmong, installedIn, unignoredFiles } from './store/describe';
import { merge } from './store/merge';
import { holdName, prune, runsInUse, sweepIfDue } from './store/prune';
import { Records, publicPart } from './store/records';
import { readHeader, storeFolder, type Store } from './store/store';
import type { Tree } from './store/tree';
import type { FileVersion, Workspace } from './types';
import { carry } from './writing/carry';
import { needsRecovery } from './writing/recover';
import { comparable, restore } from './writing/restore';
import { undo } from './writing/undo';
import { checkWrite, write } from './writing/write';

/** Opening finishes or rolls back a change that a killed process left halfway. The quota defaults to the project's. */
export async function openWorkspace(
  root: string,
  { quotaMb }: { quotaMb?: number } = {},
): Promise<Workspace> {
  const real = realpathSync.native(root);
  const folder = storeFolder(real);
  const sessions = new Sessions(real, folder, quotaMb);
  const inStore = <T>(work: (store: Store) => T | Promise<T>) => sessions.run(({ store }) => work(store));
  readHeader(folder);
  if (needsRecovery(folder)) await sessions.run(() => undefined);

  return {
    root,
    snapshot: (options = {}) =>
      sessions.run(async (session) =>
        publicPart(session.store.add(await session.scan(options.run), options)),
      ),
    list: () => Promise.resolve(new Records(folder).all().map(publicPart)),
    has: (id) => Promise.resolve(new Records(folder).find(id) !== undefined),
    rename: (id, label) =>
      inStore(({ records }) => records.save({ ...records.get(id), label, named: label !== '' })),
    remove: (id) => inStore((store) => remove(store, id)),
    prune: ({ all = false } = {}) => inStore((store) => prune(store, all ? 'all' : 'old')),
    uncovered: (id) => sessions.read((store) => gapNames(store.treeOf(id))),
    changes: (from, to) => sessions.read((store) => changes(store, store.treeOf(from), store.treeOf(to))),
    changesSince: (id) =>
      sessions.run(async (session) => {
        const { store } = session;
        const target = store.treeOf(id);
        await sweepIfDue(store);
        return changes(store, target, await comparable(store, await session.scan(), target));
      }),
    files: (id) => sessions.read((store) => unignoredFiles(store, store.treeOf(id))),
    read: (id, path) =>
      inStore((store) => {
        const version = store.treeOf(id).files.get(path);
        return version && content(store, version);
      }),
    content: (version) =>
      sessions.read(
        ({ blobs }) => blobs.read(version.hash),
        (store) => content(store, version),
      ),
    async fetch(versions) {
      const hashes = versions.map(({ hash }) => hash);
      if (await sessions.read(({ blobs }) => hashes.every((hash) => blobs.has(hash)))) return;
      await inStore(({ blobs }) => blobs.fetch(hashes));
    },
    compose: (base, { from, paths }, options = {}) =>
      inStore(async (store) => {
        const tree = await store.graft(store.treeOf(base), store.treeOf(from), paths);
        return publicPart(store.add(tree, { origin: 'run', ...options }));
      }),
    derive: (base, files, options) =>
      inStore((store) =>
        publicPart(store.add(derive(store, store.treeOf(base), files), { origin: 'run', ...options })),
      ),
    ignored: (id, paths) => sessions.read((store) => ignoredAmong(store, store.treeOf(id), paths)),
    installed: (id, paths, has) => sessions.read((store) => installedIn(store, store.treeOf(id), paths, has)),
    databases: (id, paths) => sessions.read((store) => inUntrackedDatabases(store, store.treeOf(id), paths)),
    checkouts: (id, folders) =>
      sessions.read((store) => {
        const tree = store.treeOf(id);
        return folders.filter((each) => tree.has(`${each}/.git`));
      }),
    version: (id, path) => sessions.read((store) => store.treeOf(id).files.get(path)),
    async head(id) {
      if (id !== undefined) return sessions.read((store) => partsOfHead(store.treeOf(id).git?.head ?? ''));
      const repository = await sessions.repository();
      return partsOfHead(repository ? await headOf(repository) : '');
    },
    merge: ({ from, to }, onto, { lines, ...options } = {}) =>
      inStore(async (store) => {
        const sides = { from: store.treeOf(from), to: store.treeOf(to), onto: store.treeOf(onto) };
        const { tree, conflicts } = await merge(store, sides, { lines });
        return { id: store.add(tree, { origin: 'run', ...options }).id, conflicts };
      }),
    carry: (change, options = {}) => sessions.run((session) => carry(session, change, options)),
    addUndo: ({ from, to }, { replacing, ...point }) =>
      inStore((store) => {
        const { id } = store.addPoint(store.treeOf(from), store.treeOf(to), point);
        if (replacing && store.records.find(replacing)) store.records.remove(replacing);
        return id;
      }),
    undo: (point, options = {}) => sessions.run((session) => undo(session, point, options)),
    restore: (id, options = {}) => sessions.run((session) => restore(session, id, options)),
    write: (edits, label) => sessions.run((session) => write(session, edits, label)),
    checkWrite: (edits) => sessions.run((session) => checkWrite(session, edits)),
    hold: (run, held) =>
      inStore(() => (held ? folder.write(holdName(run), '') : folder.remove(holdName(run)))),
  };
}

function changes(store: Store, from: Tree, to: Tree) {
  return changesOf(store, from, differencesBetween(from, to).files);
}

async function content({ blobs }: Store, { hash }: FileVersion): Promise<Buffer> {
  await blobs.fetch([hash]);
  return blobs.read(hash);
}

function remove(store: Store, id: string): void {
  const { run } = store.records.get(id);
  if (run !== undefined && runsInUse(store).has(run)) {
    throw new Refusal(`Run ${run} has not ended, and needs checkpoint ${id}.`);
  }
  store.records.remove(id);
}
