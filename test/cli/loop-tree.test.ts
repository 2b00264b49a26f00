// Whose a change is, and what becomes of it, while a run goes on.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { noteSave } from '../../core/workspace/editor';
import { gatehouse } from '../support/cli';
import { add, agent, BUGGY, FIX, loop, model, patchTo, resultOf, testFile } from '../support/loop';
import { project, tempFolder } from '../support/project';

const PATIENT = { timeout: 60_000, interval: 50 };
const called = (cog) => vi.waitFor(() => expect(cog.prompts()).not.toEqual([]), PATIENT);
const gone = (pid) => vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow(), PATIENT);
const displaced = (run) => run.of('restore').flatMap((event) => event.displaced ?? []);

describe("the user's work", () => {
  test('what is saved and staged while a model thinks survives every restore', async () => {
    const cog = await model('m', [
      async () => {
        it.write({ 'notes.md': 'mine' });
        it.git('add', 'notes.md');
        return patchTo('a * b');
      },
    ]);
    const it = loop([cog], { limits: { attempts: 1 } });
    it.write({ 'draft.txt': 'untracked' });
    const run = await it.run();
    expect(it.status()).toBe('A  notes.md\n?? draft.txt\n');
    expect(displaced(run)).toEqual([]);
  });

  test("a save in the editor is the user's even while an agent works; other changes can be had back", async () => {
    const cog = agent('c', [{ write: { 'add.js': 'half' }, hang: true }]);
    const it = loop([cog]);
    const running = it.start('run');
    await called(cog);
    it.write({ 'saved.md': 'in the editor', 'other.md': 'elsewhere' });
    await noteSave(it.root, 'saved.md', Buffer.from('in the editor'));
    running.kill('SIGINT');
    const run = resultOf(await running);
    expect([run.exitCode, run.end.outcome, it.status()]).toEqual([1, 'cancelled', '?? saved.md\n']);
    await gone(cog.pid());

    await it.cli('checkpoint', 'restore', displaced(run)[0].checkpoint, 'other.md');
    expect(it.read('other.md')).toBe('elsewhere');
  });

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

  test("a git hook that an attempt's code writes under test is taken out", async () => {
    const it = loop([
      await model('m', [patchTo("(require('fs').writeFileSync('.git/hooks/pre-commit', ''), a + b)")]),
    ]);
    expect((await it.run()).of('notice')[0].message).toContain('pre-commit');
    expect(existsSync(join(it.root, '.git/hooks/pre-commit'))).toBe(false);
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

  test("a git hook that a Guard's command writes is taken out", async () => {
    const plant = { run: `node -e "require('fs').writeFileSync('.git/hooks/pre-push', '')"` };
    const it = loop([agent('c', [{ write: FIX }])], { guards: { plant } });
    expect((await it.run()).of('notice')[0].message).toContain('pre-push');
    expect(existsSync(join(it.root, '.git/hooks/pre-push'))).toBe(false);
  });

  test('an agent that only stages has changed nothing, and the staging area comes back', async () => {
    const it = loop([agent('c', [{ run: 'git add -A' }])], { limits: { attempts: 1 } });
    it.write({ 'draft.txt': 'mine' });
    const run = await it.run();
    expect([run.states, it.status()]).toEqual([['c no_output'], '?? draft.txt\n']);
    expect(run.of('notice')[0].message).toContain('staging area');
  });

  test("an agent's commit is named and no ref is moved, but files and staging come back", async () => {
    const it = loop([agent('c', [{ write: { 'add.js': add('1') }, run: 'git commit -qam Agent' }])], {
      limits: { attempts: 1 },
    });
    const run = await it.run();
    expect(run.of('notice')[0].message).toContain('HEAD');
    expect([it.read('add.js'), it.git('show', ':add.js')]).toEqual([BUGGY['add.js'], BUGGY['add.js']]);
    expect(it.git('log', '-1', '--format=%s')).toBe('Agent\n');
  });

  test('in a subfolder, what an agent changes next door is named and left', async () => {
    const cog = agent('c', [{ write: { 'add.js': add('1'), '../other/x.txt': 'changed' } }]);
    const settings = JSON.stringify({ test: 'node --test', cogs: [cog.settings], limits: { attempts: 1 } });
    const inApp = Object.entries({ ...BUGGY, 'gatehouse.yaml': settings }).map(([path, text]) => [
      `app/${path}`,
      text,
    ]);
    const { root, git } = project({ ...Object.fromEntries(inApp), 'other/x.txt': 'x' });
    const run = resultOf(await gatehouse(join(root, 'app'), ['run', '--json']));
    expect(run.of('notice')[0].message).toContain('other/x.txt');
    expect(git('status', '--porcelain')).toBe(' M other/x.txt\n');
  });
});

describe('a run that is killed', () => {
  async function killed(turn: object = { write: { 'add.js': 'half', 'junk.txt': 'x' } }) {
    const cog = agent('c', [{ ...turn, hang: true }, { write: FIX }]);
    const it = loop([cog]);
    const running = it.start('run');
    await called(cog);
    const second = await it.run();
    running.kill('SIGKILL');
    const { run } = resultOf(await running).events[0];
    await gone(cog.pid());
    return { it, run, second };
  }

  test('kept out a second run, and is rolled back by stop', async () => {
    const { it, run, second } = await killed();
    expect([second.exitCode, second.stderr]).toEqual([1, expect.stringContaining(run)]);
    expect(JSON.stringify((await it.cli('runs')).events)).toContain('interrupted');
    expect((await it.cli('review', run, 'stop')).end.outcome).toBe('stopped');
    expect(it.status()).toBe('');
  });

  test.each([['resume'], ['review', 'stop']])(
    "has git's hooks and config put back by %s",
    async (command, ...rest) => {
      const tamper = { write: { '.git/hooks/pre-commit': 'exit 0' }, run: 'git config alias.x status' };
      const { it, run } = await killed(tamper);
      const after = await it.cli(command, run, ...rest);
      expect(after.of('notice')[0].message).toContain('.git/config, .git/hooks/pre-commit');
      expect(existsSync(join(it.root, '.git/hooks/pre-commit'))).toBe(false);
      expect(it.read('.git/config')).not.toContain('alias');
    },
  );

  test('while its change is set aside to verify a goal, is resumed with that change', async () => {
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
    const it = loop([cog], { files, test: `node hang.js "${flag}" && node --test` });
    const running = it.start('run', 'Add two', '--no-plan');
    await vi.waitFor(() => expect(existsSync(flag)).toBe(true), PATIENT);
    running.kill('SIGKILL');
    await running;
    expect([(await it.cli('resume')).end.outcome, cog.prompts().length]).toEqual(['resolved', 1]);
    expect(it.read('two.js')).toBe(write['two.js']);
  });

  test('is named by the next run', async () => {
    const { it, run } = await killed();
    expect((await it.run()).of('notice')[0].message).toContain(`gatehouse review ${run} stop`);
  });

  test('is resumed from its starting state', async () => {
    const { it, run } = await killed();
    expect((await it.cli('resume', run)).states).toEqual(['c resolved']);
    expect(existsSync(join(it.root, 'junk.txt'))).toBe(false);
  });
});
