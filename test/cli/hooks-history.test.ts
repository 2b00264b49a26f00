// A turn pulls, switches, commits or makes a checkout.
import { execSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { ADD, BROKEN, TESTS, WEAKENED } from '../support/hooked-project';
import { gatehouse } from '../support/cli';
import { hookedProject } from '../support/hooks';
import { tempFolder } from '../support/project';
import { FAKE } from '../support/secrets';

const HELD = /needs your review[^]*add\.test\.js/;
const WEAKEN = 'git show weak:add.test.js > add.test.js';

function sh(cwd, command, who = 'me', date?) {
  const identity = ['AUTHOR', 'COMMITTER'].flatMap((role) => [
    [`GIT_${role}_NAME`, who],
    [`GIT_${role}_EMAIL`, `${who}@example.com`],
    [`GIT_${role}_DATE`, date],
  ]);
  const env = { ...process.env, ...Object.fromEntries(identity) };
  return execSync(command, { cwd, env, stdio: 'pipe' }).toString().trim();
}

/** On `work`, which tracks a teammate's clone. The old branch `weak` has a weaker test and other settings. */
async function shared() {
  const made = hookedProject({ 'list.txt': '1\n' });
  const { root, hook, write } = made;
  const clone = tempFolder();
  sh(root, 'git switch -c work && git add -A && git commit -m Hooks && git switch -c weak');
  write({ 'add.test.js': WEAKENED, 'gatehouse.yaml': `${made.read('gatehouse.yaml')}# Old.\n` });
  sh(root, `git commit -am Weak && git switch work && git clone . "${clone}"`);
  sh(root, `git remote add origin "${clone}" && git fetch origin && git branch -u origin/work`);
  sh(clone, 'git config receive.denyCurrentBranch updateInstead');
  // Git keeps whole seconds.
  await sleep(1000);
  const shell = async (command, date?) => {
    const call = { tool_name: 'Bash', tool_input: { command } };
    await hook('PreToolUse', call);
    sh(root, command, 'me', date);
    await hook('PostToolUse', call);
  };
  return {
    ...made,
    clone,
    shell,
    run: async (command, date?) => {
      await made.prompt();
      await shell(command, date);
      return made.end();
    },
    teammate: (files, who = 'teammate') => {
      for (const [path, text] of Object.entries<string>(files)) writeFileSync(join(clone, path), text);
      sh(clone, 'git add -A && git commit -m Theirs', who);
    },
  };
}

test("a pull and a switch are not the turn's work, and leave nothing to undo", async () => {
  const { root, run, teammate, cli } = await shared();
  for (const branch of ['weak', 'work']) expect(await run(`git switch ${branch}`)).toEqual({});
  teammate({ 'add.test.js': WEAKENED, 'new.txt': '' });
  expect(await run('git pull --ff-only')).toEqual({});
  expect([(await cli('undo')).exitCode, sh(root, 'git status --short')]).toEqual([1, '']);
});

test.each(['--rebase', '--no-rebase --no-edit'])(
  'around a pull %s, only its own work is undone',
  async (how) => {
    const { prompt, shell, end, teammate, cli, read } = await shared();
    await prompt();
    await shell('echo 2 >> list.txt && git commit -am Mine');
    teammate({ 'add.test.js': WEAKENED });
    await shell(`git pull ${how} && echo // >> add.test.js`);
    expect(await end()).toEqual({ systemMessage: 'Gatehouse: this turn passes the tests and the Gates.' });
    await cli('undo');
    expect([read('list.txt'), read('add.test.js')]).toEqual(['1\n', WEAKENED]);
  },
);

test.each([
  ['commits', `${WEAKEN} && git commit -am Mine`],
  ['amends', `git switch -c other && ${WEAKEN} && git commit --amend -am Mine`],
  ['picks', 'git cherry-pick -n weak && git checkout HEAD gatehouse.yaml && git commit -m Mine'],
  ['pushes and pulls', `${WEAKEN} && git commit -am Mine && git push && git reset --hard HEAD~ && git pull`],
])('a weakened test that it %s is judged, whatever the date', async (_, command) => {
  const { root, run, cli, read, exists } = await shared();
  expect((await run(command, '2020-01-01T00:00:00Z')).systemMessage).toMatch(HELD);
  await cli('undo');
  expect([read('add.test.js'), exists('.claude/settings.json')]).toEqual([TESTS, true]);
  expect(sh(root, 'git diff --name-only HEAD')).toBe('add.test.js');
});

test.each([
  ['me', () => 'git pull'],
  ['anyone', (clone) => `git pull "${clone}" work`],
])('so is one that it commits in another clone as %s', async (who, pull) => {
  const { prompt, shell, end, teammate, clone } = await shared();
  await prompt();
  await sleep(1000);
  teammate({ 'add.test.js': WEAKENED }, who);
  await shell(pull(clone));
  expect((await end()).systemMessage).toMatch(HELD);
});

test("a merge that stops at a conflict has not made the other side's changes the turn's", async () => {
  const { root, run, teammate, cli, read } = await shared();
  teammate({ 'add.test.js': WEAKENED, 'list.txt': 'theirs\n' });
  sh(root, 'echo mine > list.txt && git commit -am Mine');
  expect((await run('git pull --no-rebase || true')).systemMessage).toMatch(/passes/);
  expect((await cli('undo')).stderr).toContain("a pull may have edited the agent's lines in list.txt");
  await cli('undo', '--force');
  expect([read('list.txt'), read('add.test.js')]).toEqual(['mine\n', WEAKENED]);
});

test('what it stashes and brings back is still its own', async () => {
  const { prompt, shell, end, write, cli, read } = await shared();
  write({ 'list.txt': 'mine\n' });
  await prompt();
  for (const command of ['echo 2 >> list.txt', 'git stash', 'git stash pop']) await shell(command);
  await end();
  await cli('undo');
  expect(read('list.txt')).toBe('mine\n');
});

test('dropping a commit, and deleting a test that a pull brought, are its work', async () => {
  const { run, teammate, cli, exists } = await shared();
  teammate({ 'more.test.js': TESTS });
  expect((await run('git pull && rm more.test.js')).systemMessage).toMatch(/review[^]*more\.test/);
  await cli('undo');
  expect((await run('git reset --hard HEAD~')).systemMessage).toMatch(/review[^]*more\.test/);
  await cli('undo');
  expect(exists('more.test.js')).toBe(true);
});

test.each([
  ['a held turn', [`git switch -c side && ${WEAKEN} && git commit -am Mine`, 'git switch work']],
  ['the turn after a held one', [WEAKEN, 'git switch -c side && git commit -am Mine', 'git switch work']],
  ['a turn that left it', [`git switch -c side && ${WEAKEN} && git commit -am Mine && git switch work`]],
  [
    'a turn that hid it',
    [
      `git switch -c side && ${WEAKEN} && git commit -am Mine && git checkout work add.test.js`,
      'git switch -f work',
    ],
  ],
])('a switch to what it committed in %s is judged', async (_, commands) => {
  const { run } = await shared();
  for (const command of commands) await run(command);
  expect((await run('git switch side')).systemMessage).toMatch(HELD);
});

test('a switch to what it committed in a turn that passed is not', async () => {
  const { run, turns } = await shared();
  await run('git switch -c side && echo 2 >> list.txt && git commit -am Mine');
  await run('git switch work');
  await run('git switch side');
  expect((await turns()).map(({ state }) => state)).toEqual(['passed', 'unchanged', 'unchanged']);
});

test.each(['git worktree add trees/x', 'git clone . trees/x'])(
  '%s is no change of the project',
  async (add) => {
    const { run, cli, read } = await shared();
    expect(await run(add)).toEqual({});
    expect((await run('rm -rf trees')).systemMessage).toMatch(/passes/);
    await cli('undo');
    expect(read('trees/x/add.js')).toBe(ADD);
  },
);

const LEAK = `echo "key = '${FAKE.github}'" > key.js && git add key.js && git commit -m Key`;
const inCommit = (hash) =>
  new RegExp(`- key\\.js:1 has a secret \\(github\\) in commit ${hash.slice(0, 10)}\\. Rewrite`);

test.each(['echo > key.js && git commit -am Mend', 'git rm key.js && git commit -m Mend', 'rm key.js'])(
  'a committed secret is not mended by `%s`, but by rewriting the history',
  async (mend) => {
    const { root, run, shell, end, turns } = await shared();
    expect((await run(LEAK)).reason).toMatch(/adds a secret/);
    const leaked = sh(root, 'git rev-parse HEAD');
    await shell(mend);
    const { systemMessage } = await end();
    expect(systemMessage).toMatch(inCommit(leaked));
    expect(systemMessage).not.toContain(FAKE.github);
    await run('echo 2 >> list.txt && echo // >> key.js');
    expect((await turns())[0].open).toBe(true);
    await run('git reset origin/work');
    expect((await turns())[0].open).toBe(false);
  },
);

test("to commit the person's own secret goes back, and to commit their other work does not", async () => {
  const { root, write, run, shell, end, turns } = await shared();
  write({ 'list.txt': '2\n' });
  expect(await run('git commit -am Theirs')).toEqual({});
  write({ 'key.js': `exports.key = '${FAKE.github}';\n${'// A dump.\n'.repeat(100_000)}` });
  const { reason } = await run('git add -A && git commit -m Theirs');
  expect(reason).toMatch(inCommit(sh(root, 'git rev-parse HEAD')));
  await shell('git reset HEAD~');
  expect([await end(), (await turns())[0].open]).toEqual([{}, false]);
});

test('to reword a commit of theirs that holds a secret is not to add it', async () => {
  const { root, write, run } = await shared();
  write({ 'key.js': `exports.key = '${FAKE.github}';\n` });
  sh(root, 'git add -A && git commit -m Theirs', 'me', '2020-01-01T00:00:00Z');
  expect(await run('git commit --amend -m Reworded')).toEqual({});
});

test("an undo says that the turn's commits stay", async () => {
  const { root, run, cli } = await shared();
  await run('echo 2 >> list.txt && git commit -am More');
  const commit = sh(root, 'git rev-parse --short=10 HEAD');
  expect((await cli('undo')).stdout).toContain(`Its commits stay in the history: ${commit}.`);
});

test('a secret that one command commits and removes goes back, and a rewrite mends it', async () => {
  const { root, run, shell, end, turns } = await shared();
  const { reason } = await run(`${LEAK} && git rm key.js && git commit -m Mend`);
  expect(reason).toMatch(inCommit(sh(root, 'git rev-parse HEAD~')));
  await shell('git reset --hard origin/work');
  expect([await end(), (await turns())[0].open]).toEqual([{}, false]);
});

test.each(['undo', 'decline'])(
  'a committed secret outlasts %s and a rebase, until it is dropped',
  async (how) => {
    const { root, run, end, turn, turns, cli, exists, teammate } = await shared();
    await run(LEAK);
    await end();
    const { stdout } = await cli(...(how === 'undo' ? [how] : ['review', (await turns())[0].run, how]));
    expect([stdout, exists('key.js')]).toEqual([
      expect.stringMatching(/key\.js:1 has a secret[^]*stays open/),
      false,
    ]);
    teammate({ 'new.txt': '' });
    sh(root, 'git commit -am Undone && git pull --rebase');
    expect((await turn()).systemMessage).toMatch(/Still open.*key\.js/);
    sh(root, 'git reset --hard origin/work');
    expect([await turn(), (await turns())[0].open]).toEqual([{}, false]);
  },
);

test.each([
  ['in the stash', ['echo > new.txt && git stash -u -- new.txt']],
  [
    'on side',
    ['git switch -c side && echo > new.txt && git add new.txt && git commit -m A && git switch work'],
  ],
])('a turn whose work is %s is not passed over by undo', async (place, [command]) => {
  const { run, cli, read } = await shared();
  await run('echo 2 >> list.txt');
  await run(command);
  const { stderr } = await cli('undo');
  expect([stderr, read('list.txt')]).toEqual([
    expect.stringContaining(`turn 2. Its work is ${place}`),
    '1\n2\n',
  ]);
  await cli(.../gatehouse (undo \w+)/.exec(stderr)![1]!.split(' '));
  expect(read('list.txt')).toBe('1\n');
});

test('an undo does not use up a turn whose change was stashed since', async () => {
  const { root, run, cli, read } = await shared();
  await run('echo 2 >> list.txt && git commit -am Mine');
  await run('echo 3 >> list.txt');
  sh(root, 'git stash');
  expect((await cli('undo')).stderr).toContain('turn 2. Its change is in the stash.');
  sh(root, 'git stash pop');
  await cli('undo');
  expect(read('list.txt')).toBe('1\n2\n');
});

test("a secret in the commits that it pulls is not the turn's", async () => {
  const { run, teammate } = await shared();
  teammate({ 'key.js': `key = '${FAKE.github}';` });
  teammate({ 'key.js': '' });
  expect((await run('git pull && echo 2 >> list.txt && git commit -am Mine')).systemMessage).toMatch(
    /passes/,
  );
});

const BREAK = `echo '${BROKEN.trim()}' > add.js && git commit -am Mine`;

test('a branch that it leaves is judged, and stays open until that branch is mended', async () => {
  const { run, end, turns } = await shared();
  const { reason } = await run(`git switch -c side && ${BREAK} && git switch work`);
  expect(reason).toMatch(/breaks 1 test[^]*commits on side/);
  await end();
  expect((await run('echo 2 >> list.txt')).systemMessage).toMatch(/passes[^]*Still open.*breaks/);
  await run('git switch side && git checkout work add.js && git commit -m Mend add.js && git switch work');
  expect((await turns()).map(({ open }) => open)).toEqual([false, false, false]);
});

test.each(['merge', 'rebase'])('what a branch held before it is updated by %s is not judged', async (how) => {
  const { run, teammate } = await shared();
  teammate({ 'list.txt': '2\n' });
  const reply = await run(`git pull && git switch weak && git ${how} work && git switch work`);
  expect(reply).toEqual({});
});

test('a branch that conflicts with the files is judged only by what the turn did there', async () => {
  const { root, run, teammate } = await shared();
  teammate({ 'add.test.js': `${TESTS}test('more', () => assert.equal(add(1, 1), 2));\n` });
  sh(root, 'git branch release && git pull');
  const onRelease = (command) =>
    run(`git switch release && ${command} && git commit -am Mine && git switch work`);
  expect((await onRelease('echo // >> add.test.js')).systemMessage).toMatch(/passes/);
  expect((await onRelease(WEAKEN)).systemMessage).toMatch(HELD);
});

test("the person's work that it only commits on a branch is not judged", async () => {
  const { run, write } = await shared();
  write({ 'add.test.js': WEAKENED });
  expect(await run('git switch -c side && git commit -am Theirs && git switch work')).toEqual({});
});

test('it is followed into a worktree, and undone there', async () => {
  const { root, prompt, shell, conversation, write, end, cli, read } = await shared();
  const there = conversation('one', join(root, 'trees/x'));
  const call = {
    tool_name: 'Edit',
    tool_input: { file_path: 'add.js', old_string: ADD, new_string: BROKEN },
  };
  await prompt();
  await shell('git worktree add trees/x');
  await there.hook('PreToolUse', call);
  write({ 'trees/x/add.js': BROKEN });
  await there.hook('PostToolUse', call);
  expect(await end()).toEqual({
    decision: 'block',
    reason: expect.stringMatching(/breaks 1 test[^]*worktree .*trees.x/),
    systemMessage: expect.stringMatching(/^Gatehouse sent/),
  });
  expect((await end()).systemMessage).toMatch(/stalled/);
  expect((await cli('undo')).stderr).toMatch(/Its work is in the worktree/);
  await gatehouse(join(root, 'trees/x'), ['undo']);
  expect(read('trees/x/add.js')).toBe(ADD);
});

test('what one command commits in a new worktree is judged, also once that is removed', async () => {
  const { run, shell, end } = await shared();
  const folder = join(tempFolder(), 'x');
  expect((await run(`git worktree add "${folder}" && cd "${folder}" && ${BREAK}`)).reason).toMatch(
    /breaks 1 test/,
  );
  await shell(`git worktree remove "${folder}"`);
  expect((await end()).systemMessage).toMatch(/breaks 1 test/);
});

test('to give up a merge in a later turn asks for no review, and mends the turn that began it', async () => {
  const { root, run, end, turns, teammate, cli, read, exists } = await shared();
  teammate({ 'more.test.js': TESTS, 'add.test.js': `${TESTS}require('node:test')('more', () => {});\n` });
  sh(root, 'echo // >> add.test.js && git commit -am Mine');
  await run('git pull --no-rebase || true');
  await end();
  expect(await run('git merge --abort')).toEqual({});
  expect(await turns()).toMatchObject([{ settled: 'mended' }, { state: 'unchanged' }]);
  await cli('undo');
  expect([read('add.test.js'), exists('more.test.js')]).toEqual([expect.stringContaining('<<<<<<<'), false]);
});
