// What the tests inside the extension host share.
import assert from 'node:assert';
import { join } from 'node:path';
import { Range, Uri, WorkspaceEdit, commands, extensions, window, workspace } from 'vscode';
import { startModelServer } from '../../support/model-server';
import { CART, makeProject, settingsFor } from '../support/cart';
import { until } from '../support/until';

const cleanUps: (() => unknown)[] = [];

export async function cleanUp() {
  for (const work of cleanUps.splice(0).reverse()) await work();
}

async function changeFolders(start, count, ...added) {
  let listener;
  const changed = new Promise((resolve) => (listener = workspace.onDidChangeWorkspaceFolders(resolve)));
  await until(() => assert.ok(workspace.updateWorkspaceFolders(start, count, ...added)));
  await changed;
  listener.dispose();
}

/** A new project, open as a further workspace folder until the test ends. `inside` opens one package of it. */
export async function openProject(files, name?, inside = '') {
  const project = makeProject(files, name);
  const folder = Uri.file(join(project.root, inside));
  const root = folder.fsPath;
  const gatehouse = await extensions.getExtension('gatehouse.gatehouse')!.activate();
  await changeFolders(workspace.workspaceFolders!.length, 0, { uri: folder });
  cleanUps.push(async () => {
    for (const document of workspace.textDocuments.filter(({ isDirty }) => isDirty)) await document.save();
    await commands.executeCommand('workbench.action.closeAllEditors');
    await changeFolders(workspace.getWorkspaceFolder(folder)!.index, 1);
  });
  const { runs } = await until(() => {
    const found = gatehouse.projects.all.find((open) => open.root === root);
    assert.ok(found, 'the project is not open yet');
    return found;
  });

  return {
    ...project,
    root,
    runs,
    gatehouse,
    uri: (path) => Uri.file(join(root, path)),
    command: (id, target = {}) => commands.executeCommand<any>(`gatehouse.${id}`, { root, ...target }),
    /** The rows of a view, below the path of rows whose labels match. */
    rows: async (view, ...path: RegExp[]) => {
      let rows = await (await gatehouse.panel[view].rows()).find(({ key }) => key === root).children();
      for (const label of path) {
        const row = rows.find((candidate) => label.test(candidate.label));
        assert.ok(row, `no row ${label} among:\n${lines(rows)}`);
        rows = await row.children();
      }
      return rows;
    },
  };
}

export async function serveReplies(replies) {
  const server = await startModelServer(replies);
  cleanUps.push(server.close);
  return server;
}

/** The cart, with Cogs that give these replies. */
export async function openCart(replies, { cogs = ['small'], settings = {}, files = {} } = {}) {
  const server = await serveReplies(replies);
  const project = await openProject({
    ...CART,
    'gatehouse.yaml': settingsFor(server.url, cogs, settings),
    ...files,
  });
  return { ...project, server };
}

export function lines(rows) {
  return rows.map(({ label, description = '' }) => `${label} | ${description}`).join('\n');
}

/** Replaces a file's text in its buffer, without saving. */
export async function type(uri, text) {
  const document = await workspace.openTextDocument(uri);
  await window.showTextDocument(document, { preview: false });
  const edit = new WorkspaceEdit();
  edit.replace(uri, new Range(0, 0, document.lineCount, 0), text);
  assert.ok(await workspace.applyEdit(edit));
  return document;
}
