import { Disposable, workspace, type TextDocument, type Uri } from 'vscode';
import { noteSave, noteUnsaved } from '../../core/workspace/editor';
import { log } from '../messages';
import { pathIn } from './find';

/** VS Code calls a file clean a moment before it reports the save. Until then the file must stay protected. */
const SETTLE_MS = 300;

export function unsavedIn(root: string): { uri: Uri; path: string }[] {
  return [...workspace.textDocuments, ...workspace.notebookDocuments].flatMap(({ uri, isDirty }) => {
    const path = isDirty && uri.scheme === 'file' ? pathIn(root, uri.fsPath) : undefined;
    return path ? [{ uri, path }] : [];
  });
}

export interface Buffers extends Disposable {
  /** Resolves once everything that the editor holds now is on record. */
  report(): Promise<void>;
}

/** Tells runs and restores, in any process, which files have unsaved changes and which a person has saved. */
export function reportBuffers(roots: () => string[]): Buffers {
  const reported = new Map<string, string>();
  let queue = Promise.resolve();
  let settling: NodeJS.Timeout | undefined;
  const enqueue = (work: () => Promise<void>) =>
    (queue = queue.then(work).catch((error: unknown) => log.error(String(error))));

  const report = () =>
    enqueue(async () => {
      for (const root of roots()) {
        const paths = unsavedIn(root).map(({ path }) => path);
        if (paths.join('\0') === (reported.get(root) ?? '')) continue;
        noteUnsaved(root, paths);
        reported.set(root, paths.join('\0'));
      }
    });
  const reportSoon = () => {
    clearTimeout(settling);
    settling = setTimeout(() => void report(), SETTLE_MS);
  };
  const changed = ({ uri, isDirty }: Pick<TextDocument, 'uri' | 'isDirty'>) => {
    if (uri.scheme !== 'file') return;
    if (isDirty) void report();
    else reportSoon();
  };
  const saved = (uri: Uri, read: () => Thenable<Uint8Array>) => {
    if (uri.scheme !== 'file') return;
    void enqueue(async () => {
      for (const root of roots()) {
        const path = pathIn(root, uri.fsPath);
        if (path) await noteSave(root, path, await read());
      }
    });
    reportSoon();
  };
  const savedText = (document: TextDocument) => {
    // From the buffer, not the disk, where an agent may already have written over it.
    const text = document.getText();
    saved(document.uri, () => workspace.encode(text, { encoding: document.encoding }));
  };

  const listeners = Disposable.from(
    workspace.onDidChangeTextDocument(({ document }) => changed(document)),
    workspace.onDidChangeNotebookDocument(({ notebook }) => changed(notebook)),
    workspace.onDidOpenTextDocument(changed),
    workspace.onDidCloseTextDocument(reportSoon),
    workspace.onDidCloseNotebookDocument(reportSoon),
    // Before, so that no run finds the bytes without the note; and after, since a formatter may change them.
    workspace.onWillSaveTextDocument(({ document }) => savedText(document)),
    workspace.onDidSaveTextDocument(savedText),
    workspace.onDidSaveNotebookDocument(({ uri }) => saved(uri, () => workspace.fs.readFile(uri))),
  );
  return {
    report,
    dispose() {
      clearTimeout(settling);
      listeners.dispose();
    },
  };
}
