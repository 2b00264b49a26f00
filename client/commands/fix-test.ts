import { Uri, window, workspace, type TestItem } from 'vscode';
import { Refusal } from '../../core/faults';
import { testAt } from '../../core/testing/test-at';
import { pathIn } from '../projects/find';
import type { Target } from '../target';
import type { Commands } from './command';
import { launch } from './launch';
import { pickProject } from './pick';

/** Where the test is: at an item of the Test Explorer, or else at the cursor. */
async function placeOf({ uri, range }: Partial<TestItem>) {
  if (uri instanceof Uri)
    return { document: await workspace.openTextDocument(uri), line: range?.start.line ?? -1 };
  const editor = window.activeTextEditor;
  if (!editor) throw new Refusal('Put the cursor in the test to fix.');
  return { document: editor.document, line: editor.selection.active.line };
}

export const fixTestCommands: Commands = {
  async fixTest(gatehouse, target: Target & Partial<TestItem>) {
    if (target.text)
      return launch(gatehouse, await pickProject(gatehouse, target), { kind: 'start', only: [target.text] });
    const { document, line } = await placeOf(target);
    const file = document.uri.fsPath;
    const [holder] = (await gatehouse.projects.list())
      .filter(({ root }) => pathIn(root, file))
      .sort((a, b) => b.root.length - a.root.length);
    const path = holder && pathIn(holder.root, file);
    if (!path) throw new Refusal('This file is in none of the open folders.');
    const project = await pickProject(gatehouse, { root: holder.root });
    return launch(gatehouse, project, { kind: 'start', only: [testAt(path, document.getText(), line)] });
  },
};
