import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { editor, range } from '../test/support/editor';
import { GUARD, when } from '../test/support/specs';

const [GATE, SIZE] = ['specs/gates/g.yaml', 'specs/guards/size.yaml'];
const SOUND = { [GATE]: when('risky'), [SIZE]: GUARD };
const FAULTY = { [GATE]: when('rsky'), [SIZE]: GUARD };

test('an unsaved edit to a Guard reaches an unopened Gate, and closing it takes that back', async () => {
  const e = await editor(SOUND);
  e.open(SIZE);
  e.change(SIZE, GUARD.replace('risky', 'shaky'));
  await e.shows({ [GATE]: ['unknown-signal'] });
  e.close(SIZE);
  await e.shows({});
});

test('a closed file shows the problems that it has on disk; one never saved shows none', async () => {
  const e = await editor(FAULTY);
  e.open(GATE, when('risky and'));
  e.open('specs/gates/new.yaml', when('risky'));
  await e.shows({ [GATE]: ['condition-syntax'], 'specs/gates/new.yaml': ['id-mismatch'] });
  e.close(GATE);
  e.close('specs/gates/new.yaml');
  await e.shows({ [GATE]: ['unknown-signal'] });
});

describe.for([
  { watcher: "the editor's watcher", options: {} },
  { watcher: "the server's own watcher", options: { capabilities: {} } },
])('with $watcher', ({ options }) => {
  const start = async (files) => {
    const e = await editor(files, options);
    const touched = (...names) => options.capabilities ?? e.touched(...names);
    const move = (from, to) => (renameSync(join(e.root, from), join(e.root, to)), touched(from, to));
    const remove = (name) => (rmSync(join(e.root, name), { recursive: true }), touched(name));
    return { ...e, move, remove, put: (more) => (e.write(more), touched(...Object.keys(more))) };
  };

  test('a file that is deleted while it is open loses its problems, until it is back', async () => {
    const e = await start({
      ...FAULTY,
      'gatehouse.yml': 'gates: [g]',
      '.github/workflows/gatehouse.yml': 'on: push',
    });
    e.open(GATE);
    await e.shows({ [GATE]: ['unknown-signal'], 'gatehouse.yml': ['ignored-file'] });
    e.remove('gatehouse.yml');
    e.remove(GATE);
    await e.shows({});
    e.put(FAULTY);
    await e.shows({ [GATE]: ['unknown-signal'] });
  });

  test('problems follow files that are changed, renamed, deleted and created', async () => {
    const e = await start(FAULTY);
    await e.shows({ [GATE]: ['unknown-signal'] });
    e.move(GATE, 'specs/gates/h.yaml');
    await e.shows({ 'specs/gates/h.yaml': ['id-mismatch', 'unknown-signal'] });
    e.remove('specs/gates/h.yaml');
    await e.shows({});
    e.put({ [GATE]: when('risky') });
    e.move(SIZE, 'specs/guards/size.yml');
    await e.shows({ [GATE]: ['unknown-reference'], 'specs/guards/size.yml': ['ignored-file'] });
    e.move('specs/guards/size.yml', SIZE);
    await e.shows({});
  });

  test('problems follow whole folders, as in a branch switch', async () => {
    const e = await start(FAULTY);
    await e.shows({ [GATE]: ['unknown-signal'] });
    e.remove('specs/guards');
    await e.shows({ [GATE]: ['unknown-reference'] });
    e.put({ [SIZE]: GUARD });
    await e.shows({ [GATE]: ['unknown-signal'] });
    e.move('specs', 'moved');
    await e.shows({ 'moved/gates/g.yaml': ['unknown-signal'] });
    e.remove('moved');
    await e.shows({});
  });
});

test('unrelated YAML is left alone, open or not', async () => {
  const others = {
    'deploy/ops/app.yaml': 'apiVersion: v1\nkind: Pod',
    'deploy/policies/net.yaml': 'a: [',
    'ci/gates/test.yaml': 'id: test\nstages: [a]\njob: { when: manual, then: x }',
    'node_modules/x/gates/g.yaml': when('rsky'),
    'specs/gates/drafts/g.yaml': when('rsky'),
  };
  const e = await editor({ ...FAULTY, ...others });
  for (const name of Object.keys(others).slice(0, 3)) e.open(name);
  expect(await e.ask('completion', 'ci/gates/test.yaml', { position: { line: 0, character: 0 } })).toBeNull();
  await e.shows({ [GATE]: ['unknown-signal'] });
  await e.client.request('workspace/symbol', { query: '' });
  await e.shows({ [GATE]: ['unknown-signal'] });
});

test('catalogues stand alone, and workspace folders come and go', async () => {
  const files = {
    'a/gates/g.yaml': when('risky'),
    'a/x/guards/size.yaml': GUARD,
    'b/gates/g.yaml': when('always or'),
  };
  const e = await editor(files, { roots: ['a'] });
  await e.shows({ 'a/gates/g.yaml': ['unknown-reference'] });
  const event = { added: [{ name: 'b', uri: e.uri('b') }], removed: [{ name: 'a', uri: e.uri('a') }] };
  e.client.notify('workspace/didChangeWorkspaceFolders', { event });
  await e.shows({ 'b/gates/g.yaml': ['unknown-reference', 'condition-syntax'] });
});

test('gatehouse.yaml names a catalogue, and is checked against it', async () => {
  const e = await editor({ 'gatehouse.yaml': 'specs: rules\ngates: [g]', 'rules/tracks/t.yaml': '' });
  await e.shows({ 'gatehouse.yaml': ['unknown-reference'], 'rules/tracks/t.yaml': ['not-a-mapping'] });
  e.open('rules/gates/g.yaml', when('always').replace('[size]', '[]'));
  await e.shows({ 'rules/tracks/t.yaml': ['not-a-mapping'] });
  e.open('gatehouse.yaml', 'specs: elsewhere');
  e.close('rules/gates/g.yaml');
  await e.shows({ 'gatehouse.yaml': ['idle-setting'] });
});

test('ranges hold with CRLF, a byte order mark and emoji, under an awkward path', async () => {
  const text =
    '\ufeff{ id: g, name: "🚦🚦", guards: [sise],\r\n  tags: [é😀], when: always, then: halt }\r\n';
  const e = await editor({ [GATE]: text, [SIZE]: GUARD }, { folder: 'a b#c%20 ワーク' });
  const ranges = async () => (await e.client.published(e.uri(GATE))).map((diagnostic) => diagnostic.range);
  const expected = [range(0, 32, 36), range(1, 35, 39)];
  expect(await ranges()).toEqual(expected);
  e.open(GATE, text.slice(1));
  expect(await ranges()).toEqual(expected);
});

test('a Windows path is one file however its drive letter is spelt', async () => {
  const e = await editor({});
  const [gate, guard] = ['file:///C:/no%20such/gates/g.yaml', 'file:///c%3A/no%20such/guards/size.yaml'];
  e.client.open(gate, when('rsky'));
  e.client.open(guard, GUARD);
  const [{ message }] = await e.client.published(gate, ([first]) => first?.code === 'unknown-signal');
  expect(message).toBe('No Guard of this Gate reports `rsky`. Did you mean `risky`?');
});

test('no result for an older version follows one for a newer', async () => {
  const e = await editor(SOUND);
  const versions = [];
  e.client.listeners.add(({ version }) => versions.push(version));
  e.open(GATE);
  for (let n = 0; n < 100; n++) e.change(GATE, when(`typo_${n}`));
  e.change(GATE, when('risky or'));
  await e.shows({ [GATE]: ['condition-syntax'] });
  expect(versions).toEqual(versions.toSorted((a, b) => a - b));
  expect(versions.at(-1)).toBe(102);
});

test("a file past a limit gets one error, and hides no other file's", async () => {
  const e = await editor({
    ...FAULTY,
    'specs/gates/big.yaml': 'a: b\n'.repeat(200_000),
    'specs/ops/deep.yaml': '- '.repeat(9999),
  });
  await e.shows({
    [GATE]: ['unknown-signal'],
    'specs/gates/big.yaml': ['over-limit'],
    'specs/ops/deep.yaml': ['over-limit'],
  });
});
