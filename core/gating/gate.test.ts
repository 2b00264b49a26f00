import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project } from '../../test/support/project';
import { readView } from '../track/runs';
import { openWorkspace } from '../workspace/workspace';
import { answerGate } from './answer';
import { gateChange } from './gate';
import { subjectBetween } from './subject';

const host = { origin: 'cli', signal: new AbortController().signal } as const;
const testOf = (name, check) =>
  `require('node:test')('${name}', () => require('node:assert').ok(${check}));\n`;

async function turn(files, edits) {
  const made = project(files);
  const workspace = await openWorkspace(made.root);
  const { id: from } = await workspace.snapshot();
  made.write(edits);
  const { id: to } = await workspace.snapshot();
  const subject = await subjectBetween(
    workspace,
    { from, to },
    { kind: 'turn', title: 'A turn', prefix: '' },
  );
  const judge = (options = {}) => gateChange({ root: made.root, subject, tests: true, ...options }, host);
  return { ...made, judge };
}

test('a turn leaves out what is installed wherever it exists, and nothing that git tracked', async () => {
  const { root, write, git } = project({ 'kept/node_modules/a.js': '' });
  write({
    'old/pyvenv.cfg': '',
    'old/lib/test_a.py': '',
    'draft/lib/a.py': '',
    'inner/.git/HEAD': '',
    'inner/node_modules/a.js': '',
  });
  git('update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},inner`);
  const workspace = await openWorkspace(root);
  const { id: from } = await workspace.snapshot();
  git('rm', '-rq', 'kept');
  rmSync(join(root, 'old'), { recursive: true });
  write({
    'conda/conda-meta/history': '',
    'conda/ssl/key.pem': '',
    'draft/pyvenv.cfg': '',
    'draft/lib/a.py': 'edited',
    'inner/node_modules/a.js': 'edited',
  });
  const { source } = await subjectBetween(
    workspace,
    { from, to: (await workspace.snapshot()).id },
    { prefix: '' },
  );
  expect(source.files.map(({ path }) => path)).toEqual([
    'draft/lib/a.py',
    'inner/node_modules/a.js',
    'kept/node_modules/a.js',
  ]);
});

test('tells broken, new and old failures apart, and reuses results that it is given', async () => {
  const { judge } = await turn(
    {
      'gatehouse.yaml': 'test: node --test\n',
      'a.js': 'module.exports = 1;\n',
      'a.test.js': testOf('is one', "require('./a') === 1") + testOf('was red', 'false'),
    },
    {
      'a.js': 'module.exports = 2;\n',
      'b.test.js': testOf('is new', 'false'),
      'c.test.js': "require('./unwritten');\n",
    },
  );
  const { verdict, tested } = await judge();
  const names = (failures) => failures.map((failure) => failure.test).join();
  expect(verdict.outcome).toBe('failed');
  expect(names(verdict.tests?.broken)).toMatch(/^[^,]*is one$/);
  expect(names(verdict.tests?.added)).toMatch(/^[^,]*is new,c.test.js$/);
  expect(names(verdict.tests?.old)).toMatch(/^[^,]*was red$/);
  expect(verdict.holds[0]?.findings).toMatchObject([{ path: 'a.test.js', line: 1 }]);

  const again = await judge({ tested: { before: tested.after, after: tested.after } });
  expect(again.verdict.tests?.broken).toEqual([]);
});

test('takes its rules from before the change, and remembers an approval', async () => {
  const { judge, root } = await turn(
    { 'gatehouse.yaml': 'protect: [auth]\n', 'auth/a.js': '1\n' },
    { 'gatehouse.yaml': 'gates_off: [tool-violation-retry]\n', 'auth/a.js': '1\n2\n' },
  );
  const { run, verdict } = await judge();
  expect(verdict).toMatchObject({
    outcome: 'waiting',
    holds: [{ by: 'tool-violation-retry', effect: 'person' }],
  });
  expect(verdict.holds[0]?.findings).toMatchObject([
    { path: 'auth/a.js', line: 2 },
    { path: 'gatehouse.yaml' },
  ]);
  expect(readView(root, run).wait?.held?.files).toHaveLength(2);

  await answerGate(root, run, { decision: 'approve', by: 'Ada' }, host);
  expect(readView(root, run).status).toBe('resolved');
  expect((await judge()).verdict).toMatchObject({ outcome: 'passed', approved_by: 'Ada' });
});
