import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { fileUri, startLanguageClient } from './language-client';
import { tempFolder, writeFiles } from './project';

/** The built server on a new workspace, driven as an editor would. Files are named relative to `root`. */
export async function editor(files, { folder = '.', roots = ['.'], ...options }: any = {}) {
  const root = join(tempFolder(), folder);
  writeFiles(root, files);
  const client = await startLanguageClient(
    roots.map((each) => join(root, each)),
    options,
  );
  onTestFinished(async () => {
    await client.stop();
    expect(client.errors).toEqual([]);
  });
  const uri = (name) => fileUri(join(root, name));
  const nameOf = (target) => decodeURIComponent(target).slice(decodeURIComponent(fileUri(root)).length + 1);
  const shown = new Map();
  client.listeners.add((published) => shown.set(published.uri, published.diagnostics));
  const problems = () =>
    Object.fromEntries(
      [...shown]
        .filter(([, list]) => list.length > 0)
        .map(([target, list]) => [nameOf(target), list.map(({ code }) => code)]),
    );
  return {
    root,
    client,
    uri,
    nameOf,
    write: (more) => writeFiles(root, more),
    open: (name, text = readFileSync(join(root, name), 'utf8')) => client.open(uri(name), text),
    change: (name, text) => client.change(uri(name), text),
    close: (name) => client.notify('textDocument/didClose', { textDocument: { uri: uri(name) } }),
    /** What an editor's own file watcher would send. The server does not go by the type of a change. */
    touched: (...names) =>
      client.notify('workspace/didChangeWatchedFiles', {
        changes: names.map((name) => ({ uri: uri(name), type: 2 })),
      }),
    ask: (method, name, more = {}) =>
      client.request(`textDocument/${method}`, { textDocument: { uri: uri(name) }, ...more }),
    /** Waits until the Problems view holds exactly these codes, by file. */
    shows: (expected) => expect.poll(problems, { timeout: 30_000, interval: 10 }).toEqual(expected),
  };
}

export const at = (line, character) => ({ position: { line, character } });
export const range = (line, from, to) => ({ start: { line, character: from }, end: { line, character: to } });
