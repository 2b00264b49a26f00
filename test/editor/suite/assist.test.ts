import assert from 'node:assert';
import { Position, Range, Selection, commands, languages, window, workspace } from 'vscode';
import { GUARD } from '../../support/specs';
import { until } from '../support/until';
import { cleanUp, openProject, type } from './editor';

const GATE = 'specs/gates/big.yaml';
const SIZE = 'specs/guards/size.yaml';
const HEAD = 'id: big\nname: Big\nguards: [size]\nwhen: lines > 9\n';
const SPECS = { [SIZE]: GUARD, [GATE]: `${HEAD}then: stop\n` };
const ask = (provider, ...args) => commands.executeCommand<any>(`vscode.execute${provider}`, ...args);
const end = (document) => document.positionAt(document.getText().length);

describe('help with specs', () => {
  afterEach(cleanUp);

  it('has a quick fix that leaves no problem for bad retries and for no reviewers', async () => {
    const { uri } = await openProject(SPECS);
    for (const fields of [
      ...['-1', '1.5', 'three'].map((value) => `then: retry\nmax_retries: ${value}\n`),
      'then: stop\nmax_retries: 2\n',
      'then: human_review_required\nreviewers:\n',
    ]) {
      const document = await type(uri(GATE), HEAD + fields);
      const fix = await until(async () => {
        const actions = await ask('CodeActionProvider', document.uri, new Range(0, 0, 7, 0), 'quickfix');
        const found = actions.find(({ edit }) => edit);
        assert.ok(found && languages.getDiagnostics(document.uri).length > 0, fields);
        return found;
      });
      assert.ok(await workspace.applyEdit(fix.edit));
      await until(() => assert.deepStrictEqual(languages.getDiagnostics(document.uri), [], fields));
    }
  });

  it('refuses a rename to an id that is bound, or past a Gate with a mistake', async () => {
    const { uri } = await openProject({
      ...SPECS,
      'gatehouse.yaml': 'guards:\n  size: { run: a }\n  lint: { run: b }\n',
      'specs/gates/other.yaml': 'id: other\nname: Other\nguards: [loop-guard]\nwhen: always\nthen: stop\n',
    });
    await window.showTextDocument(uri(GATE));
    const rename = (id) => ask('DocumentRenameProvider', uri(GATE), new Position(2, 10), id);
    await until(() => assert.rejects(async () => rename('lint'), /already has an entry/));
    await type(uri('specs/gates/other.yaml'), 'id: other\nname: Other\ngaurds: [size]\n');
    await until(() => assert.rejects(async () => rename('bulk'), /has a mistake/));
  });

  it('completes the next key at its level after Enter', async () => {
    const { uri } = await openProject({ ...SPECS, 'gatehouse.yaml': '' });
    for (const [path, text, key, expected] of [
      [SIZE, `${GUARD}  - name: late`, 'type', /\n {2}- name: late\n {4}type: $/],
      ['gatehouse.yaml', 'guards:\n  size:', 'run', /\n {2}size:\n {4}run: $/],
    ] as const) {
      const document = await type(uri(path), text);
      const editor = window.activeTextEditor!;
      editor.selection = new Selection(end(document), end(document));
      await commands.executeCommand('type', { text: '\n' });
      const item = await until(async () => {
        assert.strictEqual(document.lineCount, text.split('\n').length + 1);
        const { items } = await ask('CompletionItemProvider', document.uri, end(document));
        const found = items.find(({ label }) => (label.label ?? label) === key);
        assert.ok(found, `no ${key} among ${JSON.stringify(items.map(({ label }) => label))}`);
        return found;
      });
      const inserted = (item.insertText.value ?? item.insertText).replace(/\$\{?\d+\}?/g, '');
      await editor.edit((edit) => {
        edit.replace(item.range.replacing ?? item.range, inserted);
        for (const { range, newText } of item.additionalTextEdits ?? []) edit.replace(range, newText);
      });
      assert.match(document.getText(), expected);
    }
  });

  it('gives the code lens the signals of a Guard that has changed', async () => {
    const { uri } = await openProject(SPECS);
    await window.showTextDocument(uri(GATE), { preview: false });
    const described = (text) =>
      until(async () => {
        const [lens] = await ask('CodeLensProvider', uri(GATE));
        assert.strictEqual(lens.command.arguments[0].signals[0].description, text);
      });
    await described('How many lines.');
    await type(uri(SIZE), GUARD.replace('How many lines.', 'Lines added.'));
    await described('Lines added.');
  });
});
