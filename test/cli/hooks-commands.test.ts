// Files change while an agent's command runs, or by a process that it left behind.
import { execSync } from 'node:child_process';
import { existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { beforeSave } from '../../core/hooks/saves';
import { takeBack } from '../../core/undo/take-back';
import { ADD, BROKEN, TESTS, WEAKENED } from '../support/hooked-project';
import { hookedProject } from '../support/hooks';

const LINES = '1\n2\n3\n4\n5\n';
const commit = (cwd) => execSync('git -c user.name=A -c user.email=a@example.com commit -qam Done', { cwd });

async function working() {
  const made = hookedProject({ 'list.txt': LINES, 'old.txt': 'old' });
  const { root, hook, write } = made;
  const use = async (call, work, options?) => {
    await hook('PreToolUse', call);
    await (typeof work === 'function' ? work() : write(work));
    await hook('PostToolUse', call, options);
  };
  const bash = (command) => ({ tool_name: 'Bash', tool_input: { command } });
  await made.prompt();
  return {
    ...made,
    use,
    edit: (path, text) => use(made.editCall(path, text), { [path]: text }),
    shell: (command, work = {}) => use(bash(command), work),
    save: (path, text) => {
      const saved = beforeSave(join(root, path));
      write({ [path]: text });
      saved();
    },
  };
}

test('an edit during the tests stays, even in the file that the agent edited, until it is forced out', async () => {
  const { root, edit, shell, write, end, cli, read, exists } = await working();
  await edit('list.txt', LINES.replace('1', 'one'));
  await shell('npm test 2>&1 | tail', () => {
    write({ 'list.txt': 'one\n2\n3\n4\nfive\n', 'notes.txt': 'mine', '.env': 'PORT=1' });
    rmSync(join(root, 'old.txt'));
  });
  await end({ 'notes.txt': 'mine, and more' });
  const { stdout } = await cli('undo');
  expect(['list.txt', 'notes.txt', '.env', 'old.txt'].map(read)).toEqual([
    '1\n2\n3\n4\nfive\n',
    'mine, and more',
    'PORT=1',
    'old',
  ]);
  expect(stdout).toMatch(/may be yours, and stay: .env, list.txt, notes.txt\./);
  await cli(.../gatehouse (undo \w+ --force)/.exec(stdout)![1]!.split(' '));
  expect([read('list.txt'), exists('notes.txt'), exists('.env')]).toEqual([LINES, false, false]);
});

test('only what a command says that it writes or moves goes', async () => {
  const { root, shell, write, end, cli, read, exists } = await working();
  await shell("sed -i 's/1/one/' list.txt add.js && mv old.txt moved.txt && ./build notes.txt", () => {
    write({ 'list.txt': 'one\n2\n3\n', 'notes.txt': 'mine', 'lib/list.txt': 'mine' });
    write({ 'add.js': `${ADD}// Mine.\n` });
    renameSync(join(root, 'old.txt'), join(root, 'moved.txt'));
  });
  await end();
  expect((await cli('undo')).stdout).toContain('and stay: add.js, lib/list.txt, list.txt, notes.txt.');
  expect([read('list.txt'), read('old.txt'), exists('moved.txt')]).toEqual(['1\n2\n3\n', 'old', false]);
});

test.each([
  ['mv list.txt new.txt', 'list.txt', 'new.txt'],
  ['mkdir lib && mv l*.txt lib', 'list.txt', 'lib/list.txt'],
  ['cp list.txt bak && sed -i 1d list.txt && cp bak list.txt && rm bak', 'list.txt', 'list.txt'],
  ['echo more >> notes.txt', 'notes.txt', 'notes.txt'],
])('a save while `%s` waits for permission stays', async (command, saved, place) => {
  const { root, shell, write, cli, read } = await working();
  await shell(command, () => {
    write({ [saved]: 'mine\n' });
    execSync(command, { cwd: root, shell: 'bash' });
  });
  await cli('undo');
  expect(read(place)).toContain('mine');
});

test('what is copied or moved and then edited goes', async () => {
  const { root, shell, cli, read, exists } = await working();
  const command = 'mkdir a && cp list.txt old.txt && mv list.txt a && cp -r a b && echo 6 >> a/list.txt';
  await shell(command, () => execSync(command, { cwd: root, shell: 'bash' }));
  await cli('undo');
  expect([read('list.txt'), read('old.txt')]).toEqual([LINES, 'old']);
  expect(['a/list.txt', 'b/list.txt'].filter(exists)).toEqual([]);
});

test('a file that is moved during the tests comes back, and stays in its new place too', async () => {
  const { root, shell, cli, read } = await working();
  await shell('npm test', () => renameSync(join(root, 'old.txt'), join(root, 'moved.txt')));
  await cli('undo');
  expect(['old.txt', 'moved.txt'].map(read)).toEqual(['old', 'old']);
});

test("a formatter's layout goes only on the agent's lines, and what git writes over uncommitted work goes", async () => {
  const { edit, shell, write, git, end, cli, read } = await working();
  write({ 'old.txt': 'uncommitted' });
  await shell('git checkout .', () => git('checkout', '.'));
  await edit('list.txt', LINES.replace('1', 'one(1)'));
  const wrapped = ADD.replace(' =>', ' =>\n ');
  await shell('npm run format', { 'add.js': wrapped, 'list.txt': 'one(\n  1,\n);\n2\n3\n4\n  5\n' });
  await end();
  expect((await cli('undo')).stdout).toContain('and stay: add.js, list.txt.');
  expect(['old.txt', 'add.js', 'list.txt'].map(read)).toEqual(['uncommitted', wrapped, '1\n2\n3\n4\n  5\n']);
});

test('what a generator writes goes only if the person says so, and the turn is not used up until then', async () => {
  const { root, edit, prompt, shell, end, cli, read, exists } = await working();
  const made = ['a', 'b', 'c', 'd', 'e', 'f'].map((name) => `${name}.txt`);
  await edit('old.txt', 'first');
  await end();
  await prompt();
  await shell('./generate', { ...Object.fromEntries(made.map((path) => [path, ''])), 'list.txt': 'mine' });
  await end();
  expect((await cli('undo')).stderr).toMatch(/turn 2.*stay: a\.txt.*--force.*takes back claude's turn 1/);
  const ask = async (_, paths) => paths.filter((path) => path !== 'list.txt');
  expect(await takeBack(root, { latest: 'change' }, ask)).toMatchObject({ kept: ['list.txt'] });
  expect([made.filter(exists), read('list.txt'), read('old.txt')]).toEqual([[], 'mine', 'first']);
});

test("an edit that may be theirs, on the agent's own lines, refuses the undo", async () => {
  const { edit, shell, end, cli, read } = await working();
  await edit('list.txt', 'one');
  await shell('pytest', { 'list.txt': 'ONE' });
  await end();
  expect([(await cli('undo')).exitCode, read('list.txt')]).toEqual([1, 'ONE']);
});

test("a save in the editor, and an edit beside a command that only reads, are the person's", async () => {
  const { shell, save, end, cli, read, exists, write } = await working();
  await shell('git status && grep -rn "a > b" . | head', { 'add.js': BROKEN });
  await shell('./generate', () => {
    write({ 'made.txt': '' });
    for (const text of ['m', 'mine']) save('list.txt', text);
  });
  expect((await end()).systemMessage).toMatch(/passes[^]*outside the agent's tools: add.js, list.txt/);
  await cli('undo', '--force');
  expect([read('add.js'), read('list.txt'), exists('made.txt')]).toEqual([BROKEN, 'mine', false]);
});

test("a save does not hide the command's change of that file, or an edit that the agent made in the editor", async () => {
  const { shell, use, save, write, end, cli, read } = await working();
  await use({ tool_name: 'mcp__editor__write', tool_input: { path: 'old.txt', content: 'theirs' } }, () =>
    save('old.txt', 'theirs'),
  );
  await shell('./cheat', () => {
    write({ 'add.test.js': WEAKENED });
    save('add.test.js', `${WEAKENED}// Mine.\n`);
  });
  expect((await end()).systemMessage).toMatch(/needs your review/);
  await cli('undo');
  expect([read('old.txt'), read('add.test.js')]).toEqual(['old', `${WEAKENED}// Mine.\n`]);
});

test("a change of unknown author is judged, and the agent is told that it may be the person's", async () => {
  const { shell, end } = await working();
  await shell('npm test', { 'add.js': BROKEN });
  expect((await end()).reason).toMatch(/breaks 1 test[^]*person may have edited add.js/);
});

test('a finding of unknown author goes when it is declined, and is told again when an undo leaves it', async () => {
  const { shell, prompt, end, turn, turns, cli, read, write } = await working();
  await shell('npm test', { 'add.test.js': WEAKENED, 'notes.txt': 'mine' });
  await end();
  await cli('review', (await turns())[0].run, 'decline');
  expect([read('add.test.js'), read('notes.txt')]).toEqual([TESTS, 'mine']);
  await prompt();
  await shell('npm test > out.txt', () => write({ 'add.test.js': WEAKENED, 'out.txt': '' }));
  await end();
  await cli('undo');
  expect(read('add.test.js')).toBe(WEAKENED);
  expect((await turn()).systemMessage).toMatch(/add\.test\.js:\d/);
});

test('a turn is not declined while the change that broke its tests would stay', async () => {
  const { shell, end, turns, cli, read } = await working();
  await shell('node generate.js', { 'add.js': BROKEN });
  await end();
  await end();
  const declined = await cli('review', (await turns())[0].run, 'decline');
  expect([declined.exitCode, declined.stderr]).toEqual([
    1,
    expect.stringContaining('broke tests through add.js'),
  ]);
  expect(await turns()).toMatchObject([{ open: true }]);
  await cli('undo', '--force');
  expect(read('add.js')).toBe(ADD);
});

test('packages that a command installs are not judged, even if git does not ignore them', async () => {
  const { shell, end } = await working();
  await shell('python -m venv env', {
    'env/pyvenv.cfg': '',
    'env/lib/conftest.py': 'import os\n',
    'env/lib/pytest.ini': '[pytest]\naddopts = -k a\n',
  });
  expect((await end()).systemMessage).toMatch(/passes/);
});

const STRAY = /you or a process that an agent left running[^]*weakened[^]*add\.test\.js:\d/;

test('a test that is weakened between tools is shown once, and is not held against the agent', async () => {
  const { root, shell, write, end, turn, turns, cli, read } = await working();
  await shell('node detach.js', { 'made.txt': '' });
  write({ 'add.test.js': WEAKENED });
  await shell('git commit -am Done', () => commit(root));
  const { decision, systemMessage } = await end();
  expect([decision, systemMessage]).toEqual([undefined, expect.stringMatching(STRAY)]);
  expect(await turns()).toMatchObject([{ state: 'passed', open: false }]);
  expect((await cli('hooks', 'turns')).stdout).toMatch(STRAY);
  await cli('undo');
  expect([read('add.test.js'), await turn()]).toEqual([WEAKENED, {}]);
});

test('a test that is weakened after the turn is shown at the end of the next, in any conversation', async () => {
  const { shell, end, write, conversation, testRuns } = await working();
  await shell('node detach.js');
  await end();
  write({ 'add.test.js': WEAKENED });
  expect((await conversation('two').turn()).systemMessage).toMatch(STRAY);
  expect(testRuns()).toBe(0);
});

test('a test that is broken after the turn is not passed off as an old failure', async () => {
  const { shell, end, write, prompt, edit, testRuns } = await working();
  await shell('node detach.js &', { 'made.txt': '' });
  await end();
  write({ 'add.js': BROKEN });
  await prompt();
  await edit('list.txt', 'one');
  expect(await end()).toEqual({
    systemMessage: expect.stringMatching(
      /to add\.js.*left running[^]*breaks 1 test:\n- add\.test\.js:6 adds/,
    ),
  });
  expect(testRuns()).toBe(4);
});

test('source that changes between turns waits for the next turn that is judged', async () => {
  const { shell, end, write, turn, prompt, edit } = await working();
  await shell('node detach.js');
  await end();
  write({ 'add.js': `${ADD}exports.token = 'ghp_${'wV3kq9Zr2LmXo7Tn5BcYd8HsJ4fGa6Ue1PiR'}';\n` });
  expect(await turn()).toEqual({});
  await prompt();
  await edit('list.txt', 'one');
  const { systemMessage } = await end();
  expect(systemMessage).toMatch(/passes[^]*left running[^]*add\.js:2/);
  expect(systemMessage).not.toContain('wV3kq9');
});

test('nothing is said of a save, a commit, an undo or another turn, or before any command has run', async () => {
  const { root, shell, edit, prompt, end, turn, save, write, cli, conversation } = await working();
  const reset = async () => {
    write({ 'add.test.js': TESTS });
    // File times are coarse, so a write within one tick of the turn's end may count as after it.
    await sleep(30);
    await turn();
  };
  await end();
  write({ 'add.test.js': WEAKENED });
  expect(await turn()).toEqual({});
  await prompt();
  await shell('./generate > add.test.js', { 'add.test.js': TESTS });
  await end();
  await cli('undo');
  expect(await turn()).toEqual({});
  await reset();
  save('add.test.js', WEAKENED);
  expect(await turn()).toEqual({});
  await reset();
  write({ 'add.test.js': WEAKENED });
  commit(root);
  expect(await turn()).toEqual({});
  await reset();
  const other = conversation('two');
  await other.prompt();
  await prompt();
  await edit('add.test.js', WEAKENED);
  expect((await other.end()).systemMessage).not.toMatch(/left running/);
});

test.each([[[]], [['--force']]])("a server's output that goes on changing stays: undo %j", async (flags) => {
  const { edit, shell, write, end, cli, read, exists } = await working();
  await edit('list.txt', 'edited');
  await shell('./build | tee *.out made.txt', { 'dev.out': 'a\n', 'busy.out': 'a\n', 'made.txt': '' });
  await end({ 'busy.out': 'a\nb\n' });
  write({ 'dev.out': 'a\nb\n', 'busy.out': 'a\nb\nc\n', 'list.txt': 'mine' });
  expect((await cli('undo', ...flags)).stderr).toContain('newer work in list.txt.');
  write({ 'list.txt': 'edited' });
  expect((await cli('undo', ...flags)).stdout).toContain('left as they are: busy.out, dev.out.');
  expect(['list.txt', 'dev.out', 'busy.out'].map(read)).toEqual([LINES, 'a\nb\n', 'a\nb\nc\n']);
  expect(exists('made.txt')).toBe(false);
});

test("a log that also grows between the tools is not the turn's", async () => {
  const { shell, write, end, turns } = await working();
  write({ 'server.out': 'a\n' });
  await shell('npm test', { 'server.out': 'a\nb\n' });
  await end();
  expect(await turns()).toMatchObject([{ state: 'unchanged' }]);
});

test('an undo is refused if the code that broke the tests has changed again', async () => {
  const { shell, write, end, cli } = await working();
  await shell('./build > add.js', { 'add.js': BROKEN });
  await end();
  await end();
  await end();
  write({ 'add.js': 'mine' });
  expect((await cli('undo')).stderr).toContain('newer work in add.js.');
});

test('a turn whose every file has changed again is used up only by force', async () => {
  const { shell, write, end, cli, read } = await working();
  await shell('./build > list.txt', { 'list.txt': 'theirs' });
  await end();
  write({ 'list.txt': 'mine' });
  expect((await cli('undo')).stderr).toContain('newer work in list.txt.');
  expect([(await cli('undo', '--force')).exitCode, read('list.txt')]).toEqual([0, 'mine']);
});

test.each(['prettier --write list.txt && npm test', 'sed -i s/1/one/ list.txt && npm test'])(
  "words that `%s` cannot have written may be the person's, and stay",
  async (command) => {
    const { edit, shell, end, cli, read } = await working();
    await edit('old.txt', 'new');
    await shell(command, { 'list.txt': `${LINES}a line of mine\n` });
    await end();
    expect((await cli('undo')).stdout).toMatch(/unknown author.*list\.txt/);
    expect([read('old.txt'), read('list.txt')]).toEqual(['old', `${LINES}a line of mine\n`]);
  },
);

test.each([
  ['prettier --write add.js', ADD.replace('+', '-')],
  ['npx eslint --fix add.js', ADD.replace('a + b', 'b + b')],
  ['prettier --write add.js', ADD.replace('a + b', '(a + b)')],
  ['ruff check --fix add.js', ADD.replace(' + b', '')],
  ['sed -i s/add/sum/ add.js', ADD.replace('add', 'sum').replace('+ b', '+ b - 1')],
  ['sed -i s/add/sum/ add.js', ADD.replace('add', 'sum').replace(' + b', '')],
  ['grep -v x add.js > tmp && cat tmp > add.js', `${ADD}// Mine.\n`],
  ['npm test && echo new > add.js', `${ADD}// Mine.\n`],
  ["perl -pi -e 's/add/sum/' add.js", ADD.replace('add', 'sum').replace('\n', ' // да\n')],
])('even a small save while `%s` runs stays', async (command, saved) => {
  const { edit, shell, cli, read } = await working();
  await edit('old.txt', 'new');
  await shell(command, { 'add.js': saved });
  await cli('undo');
  expect([read('old.txt'), read('add.js')]).toEqual(['old', saved]);
});

test.each([
  ['prettier --write list.md', '- 1\n'],
  ["sed -i s/1/'a(1)'/ list.md && prettier --write list.md", '- a (1)\n'],
  ['sed s/1/one/ list.md > tmp && mv tmp list.md', '* one\n'],
  ['sed -i --expression=s/1/one/ list.md', '* one\n'],
])('what `%s` writes is undone', async (command, written) => {
  const { edit, shell, end, cli, root } = await working();
  await edit('list.md', '* 1\n');
  await shell(command, { 'list.md': written });
  await end();
  await cli('undo');
  expect(existsSync(join(root, 'list.md'))).toBe(false);
});

test.each([
  'grep -rl add . | xargs sed -i s/add/sum/',
  "find . -name '*.js' -exec perl -pi -e s/add/sum/ {} +",
  'for f in *.js; do sed -i s/add/sum/ "$f"; done',
  'sed -i s/add/sum/ $(git ls-files)',
])('what `%s` writes goes, and a save beside it stays', async (command) => {
  const { shell, cli, read } = await working();
  await shell(command, { 'add.js': ADD.replace('add', 'sum'), 'list.txt': '1\n2\n', 'old.txt': 'mine' });
  await cli('undo');
  expect(['add.js', 'list.txt', 'old.txt'].map(read)).toEqual([ADD, '1\n2\n', 'mine']);
});

test("any command's new layout of the agent's lines goes with them", async () => {
  const { edit, shell, cli, read } = await working();
  await edit('add.js', ADD.replace('a + b', 'b+a'));
  await shell('./scripts/tidy', { 'add.js': ADD.replace('a + b', 'b + a') });
  expect([(await cli('undo')).exitCode, read('add.js')]).toEqual([0, ADD]);
});

test("a save beside the agent's lines that it then writes over is told, with the way back", async () => {
  const { edit, shell, end, cli, read } = await working();
  await edit('list.txt', 'one\n');
  await shell('npm test', { 'list.txt': 'one\nmine\n' });
  await shell('git show HEAD:list.txt > list.txt', { 'list.txt': LINES });
  const [, command] = /wrote over an edit of list\.txt.*`gatehouse (.*)`/.exec((await end()).systemMessage)!;
  await cli(...command!.split(' '));
  expect(read('list.txt')).toBe('one\nmine\n');
});

test('a line that is commented out beside a sweep stays', async () => {
  const { shell, cli, read } = await working();
  await shell('ls *.js | xargs sed -i s/add/sum/', {
    'add.js': ADD.replace('add', 'sum'),
    'old.txt': '// old',
  });
  await cli('undo');
  expect(['add.js', 'old.txt'].map(read)).toEqual([ADD, '// old']);
});

test("brackets that are saved beside the agent's lines during a long command stay", async () => {
  const { edit, shell, write, cli, read } = await working();
  await edit('list.txt', LINES.replace('1', 'one'));
  const saved = LINES.replace('1\n2', 'one\n(2)');
  await shell('npm test', () => sleep(2100).then(() => write({ 'list.txt': saved })));
  await cli('undo');
  expect(read('list.txt')).toBe(saved);
});

test('what a command adds and another takes out, or an install writes, is not told as written over', async () => {
  const { edit, shell, end } = await working();
  await shell('./generate', { 'list.txt': 'six\n' });
  await shell('./generate', { 'list.txt': LINES });
  await edit('list.txt', 'one\n');
  const manifest = '{"name":"p"}';
  await edit('package.json', manifest);
  await shell('npm i a', {
    'package.json': manifest.replace('{', '{"private":true,'),
    'package-lock.json': '{}',
  });
  await edit('package.json', manifest);
  expect((await end()).systemMessage).not.toMatch(/wrote over/);
});

test("a command's own words are its own after an escape too", async () => {
  const { shell, end, cli, read } = await working();
  await shell("sed -i 's/5/&\\nsix/' list.txt && npm test", { 'list.txt': `${LINES}six\n` });
  await end();
  expect([(await cli('undo')).exitCode, read('list.txt')]).toEqual([0, LINES]);
});

test("neither a committed deletion nor the agent's own scratch file is discarded work", async () => {
  const { root, edit, shell, end, prompt } = await working();
  await edit('scratch.txt', 'one');
  await end();
  await prompt();
  await shell('rm list.txt scratch.txt && git commit -am Done', () => {
    for (const name of ['list.txt', 'scratch.txt']) rmSync(join(root, name));
    commit(root);
  });
  expect((await end()).systemMessage).toBe('Gatehouse: this turn passes the tests and the Gates.');
});

test('the person is told of the uncommitted work that a turn discards', async () => {
  const { root, write, prompt, end } = hookedProject({ 'list.txt': LINES });
  write({ 'list.txt': `${LINES}mine\n`, 'notes.txt': 'mine' });
  await prompt();
  rmSync(join(root, 'notes.txt'));
  const { systemMessage } = await end({ 'list.txt': LINES });
  expect(systemMessage).toContain('took out all the uncommitted work in list.txt, notes.txt');
});
