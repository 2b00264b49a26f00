// The person edits while their agent works.
import { rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { ADD, BROKEN, WEAKENED } from '../support/hooked-project';
import { hookedProject } from '../support/hooks';

const LINES = '1\n2\n3\n4\n5\n';

function working() {
  const made = hookedProject({ 'list.txt': LINES, 'old.txt': 'old' });
  const { root, hook, write } = made;
  const use = async (call, changes) => {
    await hook('PreToolUse', call);
    write(changes);
    expect(await hook('PostToolUse', call)).toEqual({});
  };
  return {
    ...made,
    edit: (path, text, meanwhile = {}) =>
      use({ tool_name: 'Edit', tool_input: { file_path: join(root, path) } }, { [path]: text, ...meanwhile }),
    shell: (command, changes, more = {}) =>
      use({ tool_name: 'Bash', tool_input: { command }, ...more }, changes),
    /** Later than a formatter would write it. */
    byHand: (path, text) => {
      write({ [path]: text });
      utimesSync(join(root, path), new Date(), Date.now() / 1000 + 10);
    },
  };
}

test("their edits are not judged with the turn, and stay when it is undone, even in the agent's file", async () => {
  const { root, prompt, edit, shell, byHand, end, cli, read, exists } = working();
  await prompt();
  byHand('add.js', BROKEN);
  await edit('list.txt', LINES.replace('1', 'one'), { 'while-asked.txt': 'mine' });
  byHand('list.txt', 'one\n2\n3\n4\nfive\n');
  rmSync(join(root, 'old.txt'));
  await shell('./generate', { 'made.txt': 'theirs' });
  const { decision, systemMessage } = await end({ 'last.txt': 'mine' });
  expect(decision).toBeUndefined();
  expect(systemMessage).toMatch(/passes the Gates[^]*outside the agent's tools: add.js/);

  const { stdout } = await cli('undo');
  expect(stdout).toContain("you made to made.txt while the agent's commands ran went too.");
  expect(['add.js', 'list.txt', 'while-asked.txt', 'last.txt'].map(read)).toEqual([
    BROKEN,
    '1\n2\n3\n4\nfive\n',
    'mine',
    'mine',
  ]);
  expect([exists('made.txt'), exists('old.txt')]).toEqual([false, false]);
});

test('declining keeps them, and a later turn without a tool has changed nothing', async () => {
  const { prompt, edit, end, turn, cli, read, turns } = working();
  await prompt();
  await edit('add.test.js', WEAKENED);
  await end({ 'mine.txt': 'mine' });
  const { stdout } = await cli('review', (await turns())[0].run, 'decline');
  expect(stdout).toMatch(/Changed add.test.js[^]*did not make stay: mine.txt/);
  expect(read('mine.txt')).toBe('mine');
  expect(await turn({ 'add.js': BROKEN })).toEqual({
    systemMessage: "Gatehouse did not check what changed outside the agent's tools: add.js.",
  });
});

test("an edit of the agent's own lines goes only by force, unless a formatter made it", async () => {
  const { prompt, edit, byHand, write, hook, cli, read } = working();
  await prompt();
  await edit('add.js', `${ADD}// theirs\n`);
  write({ 'add.js': `${ADD}// Theirs.\n` });
  await edit('list.txt', LINES.replace('1', 'one'));
  byHand('list.txt', LINES.replace('1', 'ONE'));
  await hook('SessionEnd');
  const refused = await cli('undo');
  expect([refused.exitCode, read('list.txt')]).toEqual([1, LINES.replace('1', 'ONE')]);
  expect(refused.stderr).toContain("edited the agent's lines in list.txt. Nothing was changed.");
  await cli('undo', '--force');
  expect([read('list.txt'), read('add.js')]).toEqual([LINES, ADD]);
});

test("an edit made while a command waited for permission is the person's", async () => {
  const { prompt, hook, write, end, cli, read, exists } = working();
  const call = { tool_name: 'Bash', tool_use_id: 'one', tool_input: { command: 'touch made.txt' } };
  await prompt();
  await hook('PreToolUse', call);
  write({ 'list.txt': 'mine' });
  await sleep(2200);
  write({ 'made.txt': '' });
  // The time counts from the start of the process, so it needs a new one.
  await hook('PostToolUse', { ...call, duration_ms: 5 }, { timeout: 60_000 });
  await end();
  await cli('undo');
  expect([read('list.txt'), exists('made.txt')]).toEqual(['mine', false]);
});

test("what a subagent or a command in the background writes is the agent's", async () => {
  const { prompt, shell, end, cli, exists } = working();
  await prompt();
  await shell('./generate', { 'sub.txt': '' }, { session_id: 'child', agent_id: 'child' });
  await shell('./slow 2>&1 &', {});
  expect(await end({ 'add.js': BROKEN })).toMatchObject({ decision: 'block' });
  await cli('undo');
  expect(exists('sub.txt')).toBe(false);
});
