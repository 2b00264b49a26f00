// The nine actions, the four stages, and people in the loop.
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { gatehouse } from '../support/cli';
import { actions, FLAGGED, gated, waiting } from '../support/gated';
import { add, agent, BUGGY, FIX, loop, testFile } from '../support/loop';
import { tempFolder } from '../support/project';

describe('actions', () => {
  test.each(['preflight', 'in_flight', 'post_run', 'continuous'])(
    'stop at %s restores the tree',
    async (stage) => {
      const it = gated({ stage, when: 'always', then: 'stop' });
      const run = await it.run();
      expect([run.exitCode, run.end.outcome, it.status()]).toEqual([1, 'stopped', '']);
      expect(it.cog.prompts()).toHaveLength(stage === 'preflight' ? 0 : 1);
      expect(run.of('tests')).toHaveLength({ preflight: 0, in_flight: 2 }[stage] ?? 4);
    },
  );

  test.each(['in_flight', 'post_run'])('retry at %s runs the step again', async (stage) => {
    const it = gated({ stage, then: 'retry', max_retries: 1 });
    expect(actions(await it.run())).toEqual(['retry', 'proceed']);
    expect(it.cog.prompts()[1]).toContain('flagged');
    expect(it.read('add.js')).toBe(FIX['add.js']);
  });

  test('past max_retries the run stops', async () => {
    const it = gated({ then: 'retry', max_retries: 2 }, { turns: [{ write: FLAGGED }] });
    expect([(await it.run()).end.outcome, it.cog.prompts().length, it.status()]).toEqual(['stopped', 3, '']);
  });

  test.each([
    ['pass', { extra: { run: 'exit 0' } }, 0],
    ['fail', { extra: { run: 'exit 1' } }, 3],
    ['do not exist', {}, 3],
  ])('additional_validation, when the further Guards %s', async (_, guards, exitCode) => {
    const it = gated(
      { then: 'additional_validation' },
      {
        guards,
        additional_validation: { g: Object.keys(guards) },
      },
    );
    expect((await it.run()).exitCode).toBe(exitCode);
  });

  test('stop_and_escalate tells a command', async () => {
    const file = join(tempFolder(), 'told.json');
    const notify = `node -e "process.stdin.pipe(require('fs').createWriteStream(process.argv[1]))" "${file}"`;
    const run = await gated({ then: 'stop_and_escalate' }, { notify }).run();
    expect(JSON.parse(readFileSync(file, 'utf8'))).toMatchObject({
      run: run.end.run,
      gates: ['g'],
      reviewers: ['lead'],
    });
  });

  test('stop_and_escalate tells a webhook', async () => {
    let told;
    const server = createServer(
      (request, response) => void text(request).then((body) => response.end((told = body))),
    );
    await new Promise((listening) => server.listen(0, '127.0.0.1', () => listening(0)));
    onTestFinished(() => void server.close());
    await gated(
      { then: 'stop_and_escalate' },
      {
        notify: `http://127.0.0.1:${server.address()!['port']}/`,
      },
    ).run();
    expect(JSON.parse(told).gates).toEqual(['g']);
  });

  test('every Gate of a stage is recorded, and the most severe wins', async () => {
    const it = gated({ then: 'stop' }, { gates: ['g', 'release-approval'] });
    const run = await it.run();
    expect(run.of('gate').map((gate) => gate.action)).toEqual(
      expect.arrayContaining(['stop', 'human_approval_required']),
    );
    expect(run.end.outcome).toBe('stopped');
  });

  test('a Guard that crashes leaves its Gate undecided, for a person', async () => {
    const { first } = await waiting({ then: 'stop' }, { guards: { probe: { run: 'exit 7' } } });
    expect(first.of('gate').at(-1)).toMatchObject({ gate: 'g', holds: null, skipped: ['probe'] });
  });

  test('a failed required Guard that no Gate reads fails the attempt, and its output goes to the Cog', async () => {
    const lint = {
      run: `node -e "if (require('fs').readFileSync('add.js').includes('TO' + 'DO')) { console.log('no-todo rule'); process.exit(1); }"`,
    };
    const cog = agent('c', [{ write: FLAGGED }, { write: FIX }]);
    expect((await loop([cog], { guards: { lint } }).run()).exitCode).toBe(0);
    expect(cog.prompts()[1]).toContain('no-todo rule');
  });
});

test.each(['coverage', 'out'])(
  'a bound Guard finds in %s/ what the tests of its own side wrote',
  async (folder) => {
    const report = `${folder}/report`;
    const files = {
      ...BUGGY,
      '.gitignore': `${folder}\n`,
      'report.test.js': `const fs = require('fs');
fs.mkdirSync('${folder}', { recursive: true });
fs.writeFileSync('${report}', 'add.js:1: old\\n' + (require('./add').more ? 'add.js:2: new\\n' : ''));\n`,
      'cover.js': `console.log(String(require('fs').readFileSync('${report}')));\nprocess.exitCode = 1;\n`,
    };
    const uncovered = { 'add.js': `${FIX['add.js']}exports.more = true;\n` };
    const cog = agent('c', [{ write: uncovered }, { write: FIX }]);
    const it = loop([cog], { files, guards: { cover: { run: 'node cover.js' } } });
    expect((await it.run()).exitCode).toBe(0);
    expect([it.read('add.js'), cog.prompts()[1]]).toEqual([
      FIX['add.js'],
      expect.stringMatching(/add\.js:2:? new/),
    ]);
    it.write(uncovered);
    const verdict = JSON.parse((await gatehouse(it.root, ['gate', '--json'])).stdout);
    expect(verdict).toMatchObject({
      holds: [{ findings: [{ message: 'new' }] }],
      notes: [{ message: 'old' }],
    });
  },
);

test.each([
  ['the starting code was tested', ['--no-plan', 'Add more']],
  ['selected tests ran', ['--only', 'add.test.js']],
])('a bound Guard reads the report of the whole change, although %s last', async (_, args) => {
  const noting = (name, value) => `require('fs').writeFileSync('coverage/${name}', String(${value}));\n`;
  const files = {
    ...BUGGY,
    '.gitignore': 'coverage/*\n!.keep\n',
    'coverage/.keep': '',
    'add.test.js': noting('last', "'add'") + BUGGY['add.test.js'],
    'z.test.js': noting('last', "require('./add').add(2, 3)"),
  };
  const more = { 'more.test.js': testFile('add', { more: 'assert.strictEqual(it.add(1, 1), 2);' }) };
  const guards = {
    cover: { run: `node -e "process.exitCode = fs.readFileSync('coverage/last') == 5 ? 0 : 1"` },
  };
  const cog = agent('c', [{ write: { ...FIX, ...more } }]);
  const it = loop([cog], {
    files,
    guards,
    test: 'node --test --test-concurrency=1',
    limits: { attempts: 1 },
  });
  expect((await it.run(...args)).exitCode).toBe(0);
});

describe('the report that a bound Guard reads', () => {
  const reporting = (folder: string) =>
    testFile('add', {
      adds: `assert.strictEqual(it.add(2, 3), 5);
require('fs').mkdirSync('${folder}', { recursive: true });
require('fs').writeFileSync('${folder}/report', 'add.js:1: not covered');`,
    });

  test.each(['coverage', 'dist'])(
    "is not the change's in %s/ when the starting code writes none",
    async (folder) => {
      const files = { ...BUGGY, '.gitignore': `${folder}\n`, 'add.test.js': reporting(folder) };
      const guards = { cover: { run: `cat ${folder}/report; exit 1` } };
      const it = loop([agent('c', [{ write: FIX }])], { files, guards, limits: { attempts: 1 } });
      expect((await it.run()).exitCode).toBe(1);
      it.write({ ...FIX, [`${folder}/report`]: 'add.js:1: not covered' });
      expect((await gatehouse(it.root, ['gate'])).exitCode).toBe(1);
    },
  );

  test("goes without the project's folder, which the tests may not make", async () => {
    const writing = `require('fs').writeFileSync('coverage/report', '');\n${BUGGY['add.test.js']}`;
    const it = loop([agent('c', [{ write: FIX }])], {
      files: { ...BUGGY, '.gitignore': 'coverage\n', 'add.test.js': writing },
    });
    it.write({ 'coverage/report': 'old' });
    expect([(await it.run()).exitCode, it.read('coverage/report')]).toEqual([0, 'old']);
  });

  test('is there for additional validation, although git does not ignore it', async () => {
    const it = gated(
      { then: 'additional_validation' },
      {
        files: { 'add.test.js': reporting('out') },
        guards: { cover: { run: 'cat out/report' } },
        additional_validation: { g: ['cover'] },
      },
    );
    it.write(FLAGGED);
    expect((await gatehouse(it.root, ['gate'])).exitCode).toBe(0);
  });

  test('outlasts an agent that judges', async () => {
    const spec = (id: string, rest: string) =>
      `{ id: ${id}, name: G, extends: default, category: algorithmic, check: c, ${rest} }`;
    const files = {
      ...BUGGY,
      '.gitignore': 'coverage\n',
      'specs/guards/judged.yaml': spec('judged', 'stages: [post_run], method: cog, signals: [{ name: bad }]'),
      'specs/guards/late.yaml': spec('late', 'stages: [post_run, continuous]'),
      'specs/gates/g.yaml': '{ id: g, name: G, guards: [judged], when: bad, then: stop }',
    };
    const verdict = JSON.stringify({ verdict: 'pass', passed: true, findings: '', signals: { bad: false } });
    const cogs = [
      agent('c', [{ write: { ...FIX, 'more.test.js': reporting('coverage') } }]),
      { settings: { id: 'j', command: `cat >/dev/null; echo '${verdict}'` } },
    ];
    const guards = { late: { run: 'cat coverage/report' } };
    const it = loop(cogs, { files, guards, gates: ['g'], limits: { attempts: 1 } });
    expect((await it.run('--no-plan', 'Add')).exitCode).toBe(0);
  });
});

describe('people', () => {
  test.each([
    ['in_flight', 'human_review_required'],
    ['post_run', 'expert_review_required'],
    ['continuous', 'human_approval_required'],
  ])('at %s, %s is approved from another process', async (stage, name) => {
    const it = await waiting({ stage, then: name });
    expect(it.first.of('wait')[0]).toMatchObject({
      action: name,
      signals: { flagged: true },
      held: { files: [{ path: 'add.js' }] },
    });
    const after = await it.review('approve');
    expect(after.of('review')).toMatchObject([{ by: expect.stringContaining('Test User'), role: 'lead' }]);
    expect([after.exitCode, it.read('add.js'), it.cog.prompts().length]).toEqual([0, FLAGGED['add.js'], 1]);
    expect((await it.review('approve')).exitCode).toBe(2);
  });

  test('an approval at preflight lets the run begin', async () => {
    const it = await waiting({ stage: 'preflight', when: 'always', then: 'human_approval_required' });
    expect(it.cog.prompts()).toEqual([]);
    expect((await it.review('approve')).exitCode).toBe(0);
  });

  test('declining leaves the tree as the user has it', async () => {
    const it = await waiting();
    it.write({ 'add.js': 'newer' });
    expect([(await it.review('decline')).end.outcome, it.read('add.js')]).toEqual(['stopped', 'newer']);
  });

  test('a pause takes a note for the Cog, and no approval', async () => {
    const it = await waiting({ then: 'pause' });
    expect((await it.review('approve')).exitCode).toBe(2);
    expect(actions(await it.review('revise', 'Drop the marker'))).toEqual(['proceed']);
    expect(it.cog.prompts()[1]).toContain('Drop the marker');
  });

  test("a pause takes the person's own edit, and holds one that fails", async () => {
    const it = await waiting({ then: 'pause' });
    expect([(await it.review('edit')).exitCode, it.read('add.js')]).toEqual([3, FLAGGED['add.js']]);
    it.write({ 'add.js': add('a * b') });
    expect([(await it.cli('resume', it.id)).exitCode, it.read('add.js')]).toEqual([3, add('a * b')]);
    it.write(FIX);
    expect((await it.cli('resume', it.id)).states).toEqual(['person resolved']);
    expect([it.read('add.js'), it.cog.prompts().length]).toEqual([FIX['add.js'], 1]);
  });

  test('a held change never overwrites newer work, and is tested again on a tree that moved on', async () => {
    const it = await waiting();
    it.write({ 'add.js': add('b - a') });
    expect([(await it.review('approve')).exitCode, it.read('add.js')]).toEqual([1, add('b - a')]);
    it.write({ 'add.js': BUGGY['add.js'], 'notes.md': 'newer' });
    const after = await it.review('approve');
    expect([after.exitCode, after.of('tests').length, it.status()]).toEqual([
      0,
      2,
      ' M add.js\n?? notes.md\n',
    ]);
  });

  test('a held change that now fails the tests is not handed over', async () => {
    const it = await waiting();
    it.write({ 'new.test.js': "require('node:assert').equal(require('./add').add(3, 1), 2);" });
    expect([(await it.review('approve')).exitCode, it.status()]).toEqual([3, '?? new.test.js\n']);
  });

  test('a waiting run keeps the Gates that it started with', async () => {
    const it = await waiting({ then: 'pause' });
    it.write({ 'gatehouse.yaml': 'gates_off: [g]\n' });
    expect(actions(await it.cli('resume', it.id))).toEqual(['pause']);
  });

  test("a person's signals decide the Gate of a `human` Guard", async () => {
    const it = await waiting({ then: 'stop' }, { guard: { method: 'human' } });
    expect((await it.review('approve', '--signal', 'flaged=true')).exitCode).toBe(2);
    expect(actions(await it.review('approve', '--signal', 'flagged=true'))).toEqual(['stop']);
  });

  test('declining a `human` Guard never ends in proceed', async () => {
    const it = await waiting({ then: 'stop' }, { guard: { method: 'human' } });
    expect([(await it.review('decline')).end.outcome, it.status()]).toEqual(['stopped', '']);
  });
});

test.each([
  [{}, undefined],
  [{ 'auth/login.js': 'exports.tries = 3;\n' }, ['path-review']],
  [{ 'package.json': '{ "dependencies": { "left-pad": "1" } }' }, ['dependency-review']],
  [{ 'README.md': `API_TOKEN="${'q7Xk2mZp9Rw4'}${'Lc8Vb3Nd6Hs1Ty5Ge0Ju'}"\n` }, ['possible-secret-review']],
])('under the one-line rules, a run that also writes %j waits for %j', async (more, gates) => {
  const it = loop([agent('c', [{ write: { ...FIX, ...more } }])], {
    review: ['auth/**'],
    gates: ['dependency-review'],
  });
  const run = await it.run();
  expect([run.exitCode, run.of('wait')[0]?.gates]).toEqual([gates ? 3 : 0, gates]);
});
