import { basename } from 'node:path';
import { expect, test } from 'vitest';
import { GUARD, applyEdits, catalogue, when, withCursor } from '../../../test/support/specs';
import { planRename } from './rename';
import { subjectAt } from './subject';

function rename(files, name) {
  const [path, marked] = Object.entries<string>(files).find(([, text]) => text.includes('$0'));
  const { text, offset } = withCursor(marked);
  const { file, folder } = catalogue({ ...files, [path]: text });
  const settings = 'gatehouse.yaml' in files ? [file('gatehouse.yaml')] : [];
  const start = path === 'gatehouse.yaml' ? settings[0] : file(path);
  const { edits, move } = planRename(
    subjectAt(start, offset, folder).subject,
    name,
    [...folder.files(), ...settings],
    folder,
  );
  const texts = [...edits].map(([each, list]) => [basename(each.path), applyEdits(each.text, list)]);
  return { ...Object.fromEntries(texts), ...(move && { movedTo: basename(move.to) }) };
}

const guard = (id) => GUARD.replace('id: size', `id: ${id}`);

test('an id is renamed with its file and every reference, and nothing else changes', () => {
  const files = {
    'gates/g.yaml': 'id: g # size\r\nguards:\r\n  - "si$0ze:0.0.1"   # size\r\n',
    'gates/other.yaml': 'id: size\nguards: &g [size]\ntags: [size]',
    'gatehouse.yaml': 'gates: [size]\nguards:\n  size: { run: size }',
  };
  expect(rename(files, 'no')).toEqual({
    'size.yaml': guard('"no"'),
    'other.yaml': 'id: size\nguards: &g ["no"]\ntags: [size]',
    'g.yaml': 'id: g # size\r\nguards:\r\n  - "no:0.0.1"   # size\r\n',
    'gatehouse.yaml': 'gates: [size]\nguards:\n  "no": { run: size }',
    movedTo: 'no.yaml',
  });
});

test("a signal is renamed in its Guard and that Guard's Gates, but not in an unrelated Guard's", () => {
  const files = {
    'gates/g.yaml': when('>-\n  li$0nes > 1 or\n  band == lines or lines < 0'),
    'guards/other.yaml': guard('other'),
    'gates/h.yaml': when('lines > 1').replace('[size]', '[other]'),
  };
  expect(rename(files, 'count')).toEqual({
    'size.yaml': GUARD.replace('name: lines', 'name: count'),
    'g.yaml': when('>-\n  count > 1 or\n  band == lines or count < 0'),
  });
});

test('a Gate that reads a signal from two Guards has it renamed in both', () => {
  const files = {
    'guards/other.yaml': guard('other').replace('risky', 'ris$0ky'),
    'gates/g.yaml': when('risky').replace('[size]', '[size, other]'),
    'gates/h.yaml': when('risky'),
  };
  const renamed = rename(files, 'off');
  expect(Object.keys(renamed).sort()).toEqual(['g.yaml', 'h.yaml', 'other.yaml', 'size.yaml']);
  expect(renamed['h.yaml']).toBe(when('"off"'));
});

test('text under an anchor is changed once', () => {
  const files = { 'ops/o.yaml': 'guards:\n  in_flight: &all [si$0ze]\n  post_run: *all' };
  expect(rename(files, 'bulk')['o.yaml']).toBe('guards:\n  in_flight: &all [bulk]\n  post_run: *all');
});

test("a Cog's id is renamed within gatehouse.yaml", () => {
  const files = { 'gatehouse.yaml': 'cogs: [{ id: a, command: a }]\nplanner: $0a\njudges: [a]' };
  expect(rename(files, 'b')).toEqual({
    'gatehouse.yaml': 'cogs: [{ id: b, command: a }]\nplanner: b\njudges: [b]',
  });
});

test.for([
  [{ 'gates/g.yaml': 'guards: [loop-$0guard]' }, 'mine', 'built in'],
  [{ 'gates/g.yaml': 'guards: [$0size]' }, 'Loop-Guard', 'already a spec'],
  [{ 'gates/g.yaml': 'guards: [$0size]' }, '../out', 'cannot be the name of a file'],
  [{ 'gates/g.yaml': 'guards: [$0size]', 'gates/h.yaml': 'guards: [size' }, 'bulk', 'h.yaml mentions'],
  [{ 'gates/g.yaml': when('$0risky') }, 'lines', 'already reports'],
  [{ 'gates/g.yaml': when('$0risky') }, 'Risky', 'cannot read'],
  [{ 'guards/confidence-guard.yaml': 'signals: [{ name: $0confidence }]' }, 'sure', 'built-in Gate'],
])('refuses %j to %s', ([files, name, reason]) => {
  expect(() => rename(files, name)).toThrow(reason);
});

test.each([
  [
    'an id that is bound',
    'size',
    { 'gatehouse.yaml': 'guards:\n  size: { run: a }\n  lint: { run: b }' },
    'already has an entry',
  ],
  [
    'an id under a misspelt key',
    'size',
    { 'gates/h.yaml': when('risky').replace('guards', 'gaurds') },
    'has a mistake',
  ],
  [
    'an id that is not in a list',
    'size',
    { 'gates/h.yaml': when('risky').replace('[size]', 'size') },
    'has a mistake',
  ],
  [
    'a signal in a Gate whose Guard is misspelt',
    'risky',
    { 'gates/h.yaml': when('risky').replace('size', 'sise') },
    'has a mistake',
  ],
])('a rename that would collide with or miss %s is refused', (_, old, files, reason) => {
  const start = { 'gates/g.yaml': when('risky').replace(old, `$0${old}`) };
  expect(() => rename({ ...start, ...files }, 'lint')).toThrow(reason);
});
