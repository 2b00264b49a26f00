import { readFileSync, statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test, vi } from 'vitest';
import { decide } from '../core/gates/decide';
import { CLI } from '../test/support/built';
import { at, editor, range } from '../test/support/editor';
import { tempFolder } from '../test/support/project';
import { GUARD, when } from '../test/support/specs';

const [GATE, SIZE] = ['gates/g.yaml', 'guards/size.yaml'];
const FILES = {
  [GATE]: when('lines > 1 or band == big'),
  'gates/h.yaml': when('lines').replace('g\n', 'h\n'),
  [SIZE]: GUARD,
};

async function inGate(text = FILES[GATE], options = {}) {
  const e = await editor({ ...FILES, [GATE]: text }, options);
  e.open(GATE);
  return e;
}

test('completes and hovers through `gatehouse lsp --stdio`', async () => {
  const e = await inGate(when('confid'), {
    args: [CLI, 'lsp', '--stdio', '--clientProcessId', String(process.pid)],
  });
  const { items } = await e.ask('completion', GATE, at(3, 12));
  const item = items.find(({ label }) => label === 'confidence');
  expect(await e.client.request('completionItem/resolve', item)).toMatchObject({
    textEdit: { range: range(3, 6, 12), newText: 'confidence' },
    additionalTextEdits: [{ range: range(2, 13, 13), newText: ', confidence-guard' }],
    documentation: { kind: 'markdown' },
  });
  expect((await e.ask('hover', GATE, at(4, 7))).contents.value).toContain('The run ends');
});

test("offers a whole Gate in a project's first, empty file", async () => {
  const e = await editor({ 'gates/first.yaml': '' });
  e.open('gates/first.yaml');
  const [first] = (await e.ask('completion', 'gates/first.yaml', at(0, 0))).items;
  expect(first).toMatchObject({
    insertTextFormat: 2,
    textEdit: { newText: expect.stringContaining('id: first\n') },
  });
});

test('goes on completing a first Gate, but not a file of another format', async () => {
  const e = await editor({
    'gates/a.yaml': '# Ours\nid: a\nstage: ',
    'gates/b.yaml': 'id: b\nkind: X\nstage: ',
  });
  for (const name of ['a', 'b']) e.open(`gates/${name}.yaml`);
  expect((await e.ask('completion', 'gates/a.yaml', at(2, 7))).items[0].label).toBe('preflight');
  expect(await e.ask('completion', 'gates/b.yaml', at(2, 7))).toBeNull();
});

test('finds definitions and references in unopened files', async () => {
  const e = await inGate();
  const places = (locations) => locations.map(({ uri, range: where }) => [e.nameOf(uri), where]);
  expect(places(await e.ask('definition', GATE, at(3, 7)))).toEqual([[SIZE, range(7, 10, 15)]]);
  expect(
    places(await e.ask('references', GATE, { ...at(2, 10), context: { includeDeclaration: true } })),
  ).toEqual([
    [SIZE, range(0, 4, 8)],
    [GATE, range(2, 9, 13)],
    ['gates/h.yaml', range(2, 9, 13)],
  ]);
});

test('serves a built-in spec under its own scheme', async () => {
  const e = await inGate(when('always').replace('size', 'loop-guard'));
  const [{ uri }] = await e.ask('definition', GATE, at(2, 10));
  expect(uri).toBe('gatehouse-builtin:/guards/loop-guard.yaml');
  expect((await e.client.request('workspace/textDocumentContent', { uri })).text).toContain('id: loop-guard');
  await expect(e.ask('prepareRename', GATE, at(2, 10))).rejects.toThrow('is built in');
});

test('gives other editors a read-only copy of a built-in spec', async () => {
  vi.stubEnv('GATEHOUSE_HOME', tempFolder());
  const e = await inGate(when('always').replace('size', 'loop-guard'), { capabilities: {} });
  const path = fileURLToPath((await e.ask('definition', GATE, at(2, 10)))[0].uri);
  expect(readFileSync(path, 'utf8')).toContain('id: loop-guard');
  expect(statSync(path).mode & 0o222).toBe(0);
});

test('renames an id by editing first and moving its file last', async () => {
  const e = await inGate();
  const { documentChanges } = await e.ask('rename', GATE, { ...at(2, 10), newName: 'bulk' });
  expect(
    documentChanges
      .slice(0, -1)
      .map(({ textDocument }) => [e.nameOf(textDocument.uri), textDocument.version]),
  ).toEqual([
    [SIZE, null],
    [GATE, 1],
    ['gates/h.yaml', null],
  ]);
  const { kind, oldUri, newUri } = documentChanges.at(-1);
  expect([kind, e.nameOf(oldUri), e.nameOf(newUri)]).toEqual(['rename', SIZE, 'guards/bulk.yaml']);
});

test('does not half-rename an id in an editor that cannot move files', async () => {
  const e = await inGate(undefined, { capabilities: {} });
  await expect(e.ask('rename', GATE, { ...at(2, 10), newName: 'bulk' })).rejects.toThrow(
    'cannot rename files',
  );
  expect(Object.keys((await e.ask('rename', GATE, { ...at(3, 7), newName: 'count' })).changes)).toHaveLength(
    3,
  );
});

test('offers the nearest name, and to create the missing Guard', async () => {
  const e = await inGate(when('score > 1').replace('size', 'sizes'));
  const actions = await e.ask('codeAction', GATE, { range: range(2, 10, 10), context: { diagnostics: [] } });
  expect(actions.map(({ title }) => title)).toEqual(['Change to `size`', 'Create the Guard `sizes`']);
  const [create, fill] = actions[1].edit.documentChanges;
  expect([create.kind, e.nameOf(create.uri)]).toEqual(['create', 'guards/sizes.yaml']);
  expect(fill.edits[0].newText).toContain('  - name: score\n    type: number\n');
});

test('outlines a file, and finds symbols across the workspace', async () => {
  const e = await inGate();
  e.open(SIZE);
  const signals = (await e.ask('documentSymbol', SIZE)).find(({ name }) => name === 'signals');
  expect(signals.children.map(({ name }) => name)).toEqual(['lines', 'risky', 'band']);
  expect(await e.client.request('workspace/symbol', { query: 'rsk' })).toMatchObject([
    { name: 'risky', containerName: 'size', location: { range: range(10, 10, 15) } },
  ]);
});

test('marks the tokens of a folded condition', async () => {
  const e = await inGate(when('>-\n  lines > 1 or\n  band == big'));
  const tokens = [
    [4, 2, 5, 0],
    [0, 6, 1, 1],
    [0, 2, 1, 3],
    [0, 2, 2, 2],
    [1, 2, 4, 0],
    [0, 5, 2, 1],
    [0, 3, 3, 4],
  ];
  expect((await e.ask('semanticTokens/full', GATE)).data).toEqual(tokens.flatMap((token) => [...token, 0]));
});

test('the code lens carries the unsaved Gate, for editors that have the command', async () => {
  const e = await inGate(undefined, { commands: ['gatehouse.tryGate'] });
  e.change(GATE, when('lines > 9'));
  const [gate] = (await e.ask('codeLens', GATE))[0].command.arguments;
  expect(gate.signals).toEqual([{ name: 'lines', type: 'number', description: 'How many lines.' }]);
  expect(decide(gate, { lines: 5 }).action).toBe('proceed');
  expect(await (await inGate()).ask('codeLens', GATE)).toBeNull();
});

test('the editor is told to ask for the code lens again when a Guard changes', async () => {
  const e = await inGate(undefined, { commands: ['gatehouse.tryGate'] });
  await e.ask('codeLens', GATE);
  const refreshes = () => e.client.asked.filter((method) => method === 'workspace/codeLens/refresh').length;
  const before = refreshes();
  e.open(SIZE, GUARD.replace('number', 'string'));
  await expect.poll(refreshes, { timeout: 30_000 }).toBeGreaterThan(before);
});
