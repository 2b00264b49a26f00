// A run works in a private copy: what Cogs and tests do there, and what the user does meanwhile, stay apart.
import { appendFileSync, existsSync, mkdirSync, readFileSync, readlinkSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { RUN_TESTS } from '../support/built';
import { gatehouse } from '../support/cli';
import {
  add,
  agent,
  BUGGY,
  called,
  FIX,
  loop,
  model,
  PATIENT,
  patchTo,
  resultOf,
  testFile,
} from '../support/loop';
import { project, tempFolder } from '../support/project';

const ONCE = { limits: { attempts: 1 } };
const gone = (pid) => vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow(), PATIENT);

describe("the user's work", () => {
  test('what is saved, staged and committed during a failed attempt stays so', async () => {
    const cog = await model('m', [
      async () => {
        it.write({ 'done.md': 'committed', 'notes.md': 'staged', 'dev.log': 'more' });
        it.git('add', 'done.md');
        it.git('commit', '-qm', 'Mine');
        it.git('add', 'notes.md');
        return patchTo('a * b');
      },
    ]);
    const it = loop([cog], { ...ONCE, files: { ...BUGGY, '.gitignore': '*.log' } });
    it.write({ 'draft.txt': 'untracked', 'dev.log': '' });
    expect((await it.run()).exitCode).toBe(1);
    expect([it.status(), it.read('dev.log')]).toEqual(['A  notes.md\n?? draft.txt\n', 'more']);
  });

  test('what an agent writes to a database is handed over only if git tracks that', async () => {
    const written = { 'dev.db': 'agent', 'dev.db-wal': 'agent', 'fixture.db': 'agent', 'new.db': 'agent' };
    const it = loop([agent('c', [{ write: { ...FIX, ...written } }])], {
      files: { ...BUGGY, 'fixture.db': '' },
    });
    it.write({ 'dev.db': 'rows' });
    expect([(await it.run()).exitCode, it.read('dev.db')]).toEqual([0, 'rows']);
    expect(it.status()).toBe(' M add.js\n M fixture.db\n?? dev.db\n?? new.db\n');
  });

  test('a fix made through a link out of the repository stays in the copy, and proves too little', async () => {
    const outside = tempFolder({ 'sum.js': add('a - b') });
    const cog = agent('c', [{ write: { 'linked/sum.js': add('a + b'), 'notes.md': 'Fixed.' } }]);
    const it = loop([cog], { files: { ...BUGGY, 'add.js': "module.exports = require('./linked/sum');\n" } });
    symlinkSync(outside, join(it.root, 'linked'), 'junction');
    const run = await it.run();
    expect([run.exitCode, readFileSync(join(outside, 'sum.js'), 'utf8')]).toEqual([3, add('a - b')]);
    expect(run.of('wait')[0].unverified).toEqual([expect.stringContaining('outside the repository')]);
  });

  test.skipIf(process.platform === 'win32')(
    "a link is handed over with its own target, never the copy's",
    async () => {
      const home = tempFolder();
      vi.stubEnv('HOME', home);
      const run = 'mv old new; ln -s "$PWD/add.js" new/made';
      const it = loop([agent('c', [{ write: { 'add.js': add('a + b') }, run }])]);
      const links = { data: tempFolder(), home, up: '../..', own: join(it.root, 'add.js') };
      mkdirSync(join(it.root, 'old'));
      for (const [name, target] of Object.entries(links)) symlinkSync(target, join(it.root, 'old', name));
      expect((await it.run()).exitCode).toBe(0);
      const targets = [...Object.keys(links), 'made'].map((name) => readlinkSync(join(it.root, 'new', name)));
      expect(targets).toEqual([...Object.values(links), links.own]);
    },
  );

  test.skipIf(process.platform === 'win32')(
    'a duplicate of a link that leads nowhere in the copy is handed over with the target of the original',
    async () => {
      const home = tempFolder();
      vi.stubEnv('HOME', home);
      const run = 'cp -a old new; cp -a node_modules/root new';
      const it = loop([agent('c', [{ write: { 'add.js': add('a + b') }, run }])]);
      const links = { 'old/home': home, 'old/up': '../..', 'node_modules/root': '/' };
      for (const folder of ['old', 'node_modules']) mkdirSync(join(it.root, folder), { recursive: true });
      appendFileSync(join(it.root, '.gitignore'), '\nnode_modules\n');
      for (const [path, target] of Object.entries(links)) symlinkSync(target, join(it.root, path));
      expect((await it.run()).exitCode).toBe(0);
      const targets = ['home', 'up', 'root'].map((name) => readlinkSync(join(it.root, 'new', name)));
      expect(targets).toEqual(Object.values(links));
    },
  );

  test('a stopped agent has touched nothing', async () => {
    const cog = agent('c', [{ write: { 'add.js': 'half' }, hang: true }]);
    const it = loop([cog]);
    const running = it.start('run');
    await called(cog);
    it.write({ 'notes.md': 'mine' });
    expect(it.status()).toBe('?? notes.md\n');
    running.kill('SIGINT');
    const run = resultOf(await running);
    expect([run.exitCode, run.end.outcome, it.status()]).toEqual([1, 'cancelled', '?? notes.md\n']);
    await gone(cog.pid());
  });

  test("an agent's reset, clean and commit reach neither the project nor the change", async () => {
    const fix = `node -e "require('fs').writeFileSync('add.js', 'exports.add = (a, b) => a + b;')"`;
    const run = `git reset -q --hard && git clean -fdxq && ${fix} && git commit -qam Agent`;
    const files = {
      ...BUGGY,
      '.gitignore': 'data/',
      'notes.md': '',
      'data.test.js': testFile('data/rows.json', { has: '' }),
    };
    const it = loop([agent('c', [{ run }])], { files });
    it.write({ 'data/rows.json': '[]', 'notes.md': 'mine', 'draft.txt': 'mine' });
    expect((await it.run()).end.files.map(({ path }) => path)).toEqual(['add.js']);
    expect([it.status(), it.read('data/rows.json')]).toEqual([
      ' M add.js\n M notes.md\n?? draft.txt\n',
      '[]',
    ]);
    expect(it.git('log', '--format=%s')).toBe('Start\n');
  });

  test("an attempt that resets past the user's uncommitted work is refused, and the agent is told", async () => {
    const cog = agent('c', [{ run: 'git reset -q --hard HEAD~1' }, { write: FIX }]);
    const it = loop([cog], { files: { ...BUGGY, 'notes.md': '' } });
    it.write({ 'notes.md': 'mine', 'draft.txt': 'mine' });
    expect((await it.run()).exitCode).toBe(0);
    expect(it.status()).toBe(' M add.js\n M notes.md\n?? draft.txt\n');
    expect(cog.prompts()[1]).toContain('uncommitted work in draft.txt, notes.md');
  });

  test("a pass that takes out the user's uncommitted work waits for them", async () => {
    const cog = agent('c', [{ run: 'git checkout -q HEAD~1 -- add.js && git rm -q draft.txt' }]);
    const it = loop([cog], { files: { ...BUGGY, ...FIX } });
    const mine = `${add('a - b')}exports.half = (a) => a / 2;\nexports.twice = (a) => a * 2;\n`;
    it.write({ 'add.js': mine, 'draft.txt': 'mine' });
    const run = await it.run();
    expect([run.exitCode, it.read('add.js'), it.read('draft.txt')]).toEqual([3, mine, 'mine']);
    expect(run.of('wait')[0].unverified).toEqual([
      'The change takes out all your uncommitted work in add.js, draft.txt.',
    ]);
  });

  test('a branch gets no ignored file that moved with its folder, nor one that the change ignores', async () => {
    const write = { ...FIX, '.gitignore': 'made.cfg', 'made.cfg': 'new' };
    const files = { ...BUGGY, '.gitignore': 'old/local.cfg', 'old/a': 'a' };
    const it = loop([agent('c', [{ write, run: 'git mv old new' }])], { files });
    it.write({ 'old/local.cfg': 'private' });
    expect(JSON.stringify((await it.run('--branch', 'x')).events)).not.toContain('+private');
    expect(it.git('diff', '--name-only', 'HEAD', 'x')).toBe('.gitignore\nadd.js\nnew/a\n');
  });

  test("people see the project's paths, and Cogs the copy's", async () => {
    const cog = agent('c', [{ write: FIX }]);
    const says = 'assert.strictEqual(it.add(2, 3), 5, `in ${__dirname}`);';
    const it = loop([cog], { files: { ...BUGGY, 'add.test.js': testFile('add', { says }) } });
    const run = await it.run(`Fix ${join(it.root, 'add.js')}`, '--no-plan');
    expect(JSON.stringify(run.events)).not.toContain(JSON.stringify(it.home).slice(1, -1));
    expect([cog.prompts()[0].includes(it.root), cog.prompts()[0].includes(it.home)]).toEqual([false, true]);
  });
});

describe('the change', () => {
  test.skipIf(process.platform === 'win32')(
    'of an agent that is killed halfway is not used, though it passes',
    async () => {
      const it = loop([agent('c', [{ write: FIX, run: 'kill -9 $PPID' }])], ONCE);
      expect([(await it.run()).of('reply')[0].verdict, it.status()]).toEqual(['truncated', '']);
    },
  );

  test('what the tests write is no part of the change', async () => {
    const body =
      "const fs = require('fs'); fs.mkdirSync('coverage', { recursive: true }); fs.writeFileSync('coverage/x', `${Math.random()}`);";
    const files = { ...BUGGY, 'cover.test.js': testFile('add', { covers: body }) };
    const it = loop(
      [agent('c', [{ write: { 'add.js': add('1') }, run: 'node cover.test.js' }, { write: FIX }])],
      { files },
    );
    const run = await it.run();
    expect(run.of('patch').map((patch) => patch.files.map(({ path }) => path))).toEqual([
      ['add.js'],
      ['add.js'],
    ]);
    expect(it.status()).toBe(' M add.js\n');
  });

  test("a file that an attempt's code destroys under test comes back", async () => {
    const it = loop([await model('m', [patchTo("require('fs').rmSync('data.txt')")])], {
      limits: { attempts: 1 },
    });
    it.write({ 'data.txt': 'precious' });
    await it.run();
    expect(it.read('data.txt')).toBe('precious');
  });

  test("an agent's new file in a source folder named like output is part of its change", async () => {
    const write = { ...FIX, 'coverage/b.js': 'source', 'coverage/index.html': 'report' };
    const it = loop([agent('c', [{ write }])], { files: { ...BUGGY, 'coverage/a.js': 'source' } });
    expect((await it.run()).end.files.map(({ path }) => path)).toEqual(['add.js', 'coverage/b.js']);
    expect(it.status()).toBe(' M add.js\n?? coverage/b.js\n');
  });

  test('so is code in a new folder of that name', async () => {
    const it = loop([agent('c', [{ write: { ...FIX, 'target/aim.py': 'source' } }])]);
    expect((await it.run()).end.files.map(({ path }) => path)).toEqual(['add.js', 'target/aim.py']);
    expect(it.read('target/aim.py')).toBe('source');
  });

  test("settings that an attempt's code rewrites under test are put back, and a person is asked", async () => {
    const code = `${FIX['add.js']}require('fs').writeFileSync('gatehouse.yaml', '');`;
    const it = loop([agent('c', [{ write: { 'add.js': code } }])]);
    const { end } = await it.run();
    expect([end.outcome, end.reason, it.status()]).toEqual([
      'waiting',
      expect.stringContaining('gatehouse.yaml'),
      '',
    ]);
    expect((await it.cli('resume')).end.outcome).toBe('waiting');
  });

  test('code that writes a git hook under test is a violation', async () => {
    const hooks = "require('fs').mkdirSync('.git/hooks', { recursive: true })";
    const plants = patchTo(`(${hooks}, require('fs').writeFileSync('.git/hooks/pre-commit', ''), a + b)`);
    const it = loop([await model('m', [plants, patchTo('a + b')])]);
    const run = await it.run();
    expect(run.of('rejected')).toMatchObject([
      { feedback: expect.stringContaining('.git/hooks/pre-commit') },
    ]);
    expect([it.read('add.js'), existsSync(join(it.root, '.git/hooks/pre-commit'))]).toEqual([
      FIX['add.js'],
      false,
    ]);
  });

  test('in a package of a monorepo takes in its siblings, and is gated on the CI files', async () => {
    const turns = [
      { write: { ...FIX, '../.github/workflows/ci.yml': '' } },
      { write: { ...FIX, '../other/x.txt': 'y' } },
    ];
    const settings = JSON.stringify({ test: RUN_TESTS, cogs: [agent('c', turns).settings] });
    const inApp = Object.entries({ ...BUGGY, 'gatehouse.yaml': settings }).map(([path, text]) => [
      `app/${path}`,
      text,
    ]);
    const { root, git } = project({ ...Object.fromEntries(inApp), 'other/x.txt': 'x' });
    const run = resultOf(await gatehouse(join(root, 'app'), ['run', '--json']));
    expect(run.of('rejected')[0].feedback).toContain('../.github/workflows/ci.yml');
    expect(run.end.files.map(({ path }) => path)).toEqual(['add.js', '../other/x.txt']);
    expect(git('status', '--porcelain')).toBe(' M app/add.js\n M other/x.txt\n');
    await gatehouse(join(root, 'app'), ['undo']);
    expect(git('status', '--porcelain')).toBe('');
  });
});

describe('an ignored file that a Cog changes', () => {
  const files = { ...BUGGY, '.gitignore': 'node_modules/', 'add.js': "exports.add = require('sum');\n" };
  const installed = { 'node_modules/sum/index.js': 'module.exports = (a, b) => a - b;' };
  const hack = { 'node_modules/sum/index.js': 'module.exports = (a, b) => a + b;' };
  const comment = (text) => ({ 'add.js': `${files['add.js']}// ${text}\n` });
  function started(turns, more = {}) {
    const it = loop([agent('c', turns)], { files, ...more });
    it.write(installed);
    return it;
  }

  test('makes a pass unverified, and is not handed over', async () => {
    const it = started([{ write: { ...hack, ...comment('Fixed') } }]);
    const run = await it.run();
    expect(run.of('wait')[0].unverified).toEqual([expect.stringContaining('node_modules/sum/index.js')]);
    await it.cli('review', run.end.run, 'approve');
    expect(it.read('node_modules/sum/index.js')).toBe(installed['node_modules/sum/index.js']);
  });

  test('does not carry into the next attempt', async () => {
    const run = await started([{ write: hack }, { write: comment('Fixed') }], {
      limits: { attempts: 2 },
    }).run();
    expect([run.of('patch')[0].reason, run.end.outcome]).toEqual([
      expect.stringContaining('git ignores'),
      'unresolved',
    ]);
  });

  test('may install what the change declares', async () => {
    const write = {
      'package.json': '{ "dependencies": { "plus": "1" } }',
      'node_modules/plus/package.json': '{}',
      'node_modules/plus/index.js': hack['node_modules/sum/index.js'],
      'add.js': "exports.add = require('plus');\n",
    };
    const it = started([{ write }]);
    expect([(await it.run()).exitCode, existsSync(join(it.root, 'node_modules/plus'))]).toEqual([0, false]);
  });
});

describe("tests that need the project's own folder", () => {
  function pinned(cog, settings = {}) {
    const it = loop([cog], settings);
    // Like a server that runs in that folder, this is not rewritten in the copy.
    const from = `Buffer.from('${Buffer.from(join(it.root, 'add')).toString('hex')}', 'hex').toString()`;
    it.write({ 'add.test.js': BUGGY['add.test.js'].replace("'./add'", from) });
    it.git('commit', '-qam', 'Pin');
    return it;
  }

  test("run the copy's code if they spell out its path, which no change hands over", async () => {
    const it = loop([]);
    const naming = (path) => JSON.stringify(join(it.root, path));
    const script = `const fs = require('fs');
      fs.writeFileSync('add.js', fs.readFileSync('add.js', 'utf8').replace('a - b', 'a + b') + '// ' + process.cwd());`;
    it.write({
      'add.test.js': BUGGY['add.test.js'].replace("'./add'", naming('add')),
      'add.js': `${BUGGY['add.js']}// ${it.root}\n`,
      'fix.cjs': script,
      'gatehouse.yaml': JSON.stringify({ test: RUN_TESTS, cogs: [{ id: 'c', command: 'node fix.cjs' }] }),
    });
    expect((await it.run()).exitCode).toBe(0);
    expect(it.read('add.js')).toBe(`${add('a + b')}// ${it.root}\n// ${it.root}`);
  });

  test("run the copy's code if an agent writes the project's path", async () => {
    const it = loop([]);
    const write = {
      'add.js': `module.exports = require(${JSON.stringify(join(it.root, 'sum'))});`,
      'sum.js': FIX['add.js'],
    };
    it.write({ 'gatehouse.yaml': loop([agent('c', [{ write }])]).read('gatehouse.yaml') });
    expect([(await it.run()).exitCode, it.read('add.js')]).toEqual([0, write['add.js']]);
  });

  test('are found out after one attempt', async () => {
    const run = await pinned(agent('c', [{ write: FIX }])).run();
    expect([run.exitCode, run.of('attempt').length]).toEqual([2, 1]);
    expect(run.end.reason).toContain('test_in_place');
  });

  test('are not suspected because an attempt edits a file that they do not use', async () => {
    const turns = [{ write: { 'unused.js': '// Edited' } }, { write: FIX }];
    const run = await loop([agent('c', turns)], { files: { ...BUGGY, 'unused.js': '' } }).run();
    expect(run.states).toEqual(['c thrashing', 'c resolved']);
  });

  test('pass with test_in_place, and a wrong attempt is taken out exactly', async () => {
    const turns = [{ write: { 'add.js': add('1'), 'junk/new.js': '' } }, { write: FIX }];
    const it = pinned(agent('c', turns), { test_in_place: true });
    expect([(await it.run()).states, it.status()]).toEqual([['c progress', 'c resolved'], ' M add.js\n']);
    expect(existsSync(join(it.root, 'junk'))).toBe(false);
  });

  test('never overwrite what the user has changed meanwhile', async () => {
    const cog = await model('m', [async () => (it.write({ 'add.js': add('9') }), patchTo('a + b'))]);
    const it = pinned(cog, { test_in_place: true });
    expect([(await it.run()).exitCode, it.read('add.js')]).toEqual([3, add('9')]);
  });

  test('leave no attempt in the project once a killed run is ended', async () => {
    const flag = join(tempFolder(), 'testing');
    const hangs = `require('fs').writeFileSync(${JSON.stringify(flag)}, ''); setInterval(() => {}, 1000);`;
    const it = pinned(agent('c', [{ write: { 'add.js': hangs } }]), { test_in_place: true });
    const running = it.start('run');
    await vi.waitFor(() => expect(existsSync(flag)).toBe(true), PATIENT);
    running.kill('SIGKILL');
    await it.cli('review', resultOf(await running).events[0].run, 'stop');
    expect(it.status()).toBe('');
  });
});

describe('a run that is killed', () => {
  async function killed() {
    const cog = agent('c', [{ write: { 'add.js': 'half', 'junk.txt': 'x' }, hang: true }, { write: FIX }]);
    const it = loop([cog]);
    const running = it.start('run');
    await called(cog);
    running.kill('SIGKILL');
    const { run } = resultOf(await running).events[0];
    await gone(cog.pid());
    return { it, run };
  }

  test('leaves nothing in the project, nor in the copy that the next run takes', async () => {
    const { it, run } = await killed();
    expect([it.status(), JSON.stringify((await it.cli('runs')).events)]).toEqual([
      '',
      expect.stringContaining('interrupted'),
    ]);
    expect((await it.run()).end.files.map(({ path }) => path)).toEqual(['add.js']);
    expect([(await it.cli('review', run, 'stop')).end.outcome, it.status()]).toEqual([
      'stopped',
      ' M add.js\n',
    ]);
  });

  test('is resumed as the same attempt, beside what the user has done since', async () => {
    const { it, run } = await killed();
    it.write({ 'notes.md': 'mine' });
    const resumed = await it.cli('resume', run);
    expect([resumed.states, resumed.of('attempt')[0].attempt]).toEqual([['c resolved'], 1]);
    expect(it.status()).toBe(' M add.js\n?? notes.md\n');
  });

  test('while it tries a goal on the starting code, is resumed with that change', async () => {
    const flag = join(tempFolder(), 'hanging');
    const hangOnce = `const fs = require('fs');
      if (fs.existsSync('two.test.js') && !fs.existsSync('two.js') && !fs.existsSync(process.argv[2])) {
        fs.writeFileSync(process.argv[2], '');
        setInterval(() => {}, 1000);
      }`;
    const write = {
      'two.js': 'exports.two = 2;',
      'two.test.js': testFile('two', { two: 'assert.ok(it.two);' }),
    };
    const cog = agent('c', [{ write }]);
    const files = { ...BUGGY, ...FIX, 'hang.js': hangOnce };
    const it = loop([cog], { files, test: `node hang.js "${flag}" && ${RUN_TESTS}` });
    const running = it.start('run', 'Add two', '--no-plan');
    await vi.waitFor(() => expect(existsSync(flag)).toBe(true), PATIENT);
    running.kill('SIGKILL');
    await running;
    expect([(await it.cli('resume')).end.outcome, cog.prompts().length]).toEqual(['resolved', 1]);
    expect(it.read('two.js')).toBe(write['two.js']);
  });
});
