import { type FSWatcher, existsSync, watch } from 'node:fs';
import { dirname, join } from 'node:path';
import { messageOf } from '../core/faults';
import { SETTINGS_NAMES } from '../core/spec/root';
import { ALL_KINDS, KINDS } from '../core/spec/layout';
import { isWithin } from '../core/spec/live/workspace';
import { DidChangeWatchedFilesNotification, WatchKind } from './protocol';
import { type Session, pathOf } from './session';

const PATTERNS = [
  { globPattern: `**/{${ALL_KINDS.map((kind) => KINDS[kind].folder).join(',')}}/*.{yaml,yml}` },
  { globPattern: `**/{${SETTINGS_NAMES.join(',')}}` },
  // A folder that is moved or deleted is reported on its own, without the files in it.
  { globPattern: '**/*', kind: WatchKind.Create | WatchKind.Delete },
];

/** A branch switch changes many files; they are taken together. */
const GATHER_MS = 30;

/**
 * Follows the disk through the editor's watcher. Where there is none, or it does not reach, the server watches
 * the catalogues itself. It does so nowhere else, because on Windows a watched folder cannot be renamed.
 */
export function watchFiles(session: Session) {
  const { connection, workspace } = session;
  const watchers = new Map<string, FSWatcher>();
  const pending = new Set<string>();
  let isRunning = false;
  const editorWatches = () => session.client.workspace?.didChangeWatchedFiles?.dynamicRegistration === true;
  const report = (error: unknown) => connection.console.error(`Watching files: ${messageOf(error)}`);

  function wantedFolders(): Set<string> {
    const roots = [...workspace.roots];
    const folders = [...workspace.catalogues.values()].flatMap(({ folder, settings }) => [
      dirname(folder.path),
      folder.path,
      ...ALL_KINDS.map((kind) => folder.pathOf(kind, '')),
      ...[...settings.keys()].map((path) => dirname(path)),
    ]);
    if (!editorWatches()) return new Set([...roots, ...folders]);
    const isCovered = (folder: string) =>
      roots.some((root) => isWithin(folder, root) || isWithin(root, folder));
    return new Set(folders.filter((folder) => !isCovered(folder)));
  }

  function follow(): void {
    const wanted = isRunning ? wantedFolders() : new Set<string>();
    for (const folder of watchers.keys()) if (!wanted.has(folder)) unwatch(folder);
    for (const folder of wanted) {
      if (watchers.has(folder)) continue;
      try {
        const onChange = (_: string, name: string | null) => notice(join(folder, name ?? ''));
        const watcher = watch(folder, { persistent: false }, onChange).on('error', () => notice(folder));
        watchers.set(folder, watcher);
      } catch {
        // Most catalogues lack most folders. The watcher of the folder above tells when one appears.
      }
    }
  }

  function unwatch(folder: string): void {
    watchers.get(folder)?.close();
    watchers.delete(folder);
  }

  function notice(path: string): void {
    if (pending.size === 0) setTimeout(flush, GATHER_MS).unref();
    pending.add(path);
  }

  /** An editor keeps a deleted file open, in a tab or just in memory. It is no longer part of its catalogue. */
  function changed(paths: string[]): void {
    for (const [open, uri] of session.openUris) {
      if (!paths.some((path) => isWithin(open, path))) continue;
      const text = session.documents.get(uri)?.getText();
      if (!existsSync(open)) workspace.close(open);
      else if (text !== undefined && !workspace.isOpen(open)) workspace.edit(open, text);
    }
    workspace.changed(paths);
  }

  function flush(): void {
    const paths = [...pending];
    pending.clear();
    // A folder that was replaced needs a new watcher.
    for (const folder of watchers.keys()) if (paths.some((path) => isWithin(folder, path))) unwatch(folder);
    follow();
    try {
      changed(paths);
    } catch (error) {
      report(error);
    }
  }

  connection.onDidChangeWatchedFiles(({ changes }) =>
    changed(changes.flatMap(({ uri }) => pathOf(uri) ?? [])),
  );

  return {
    follow,
    start() {
      isRunning = true;
      follow();
      if (!editorWatches()) return;
      connection.client
        .register(DidChangeWatchedFilesNotification.type, { watchers: PATTERNS })
        .catch(report);
    },
    stop() {
      isRunning = false;
      follow();
    },
  };
}
