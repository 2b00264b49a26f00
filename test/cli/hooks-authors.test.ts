// The person edits while their agent works.
import { renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { endOf } from '../../core/hooks/authors';
import { readConversations } from '../../core/hooks/conversation';
import { noteTool } from '../../core/hooks/turn';
import { beforeSave } from '../../core/hooks/saves';
import { takeBack } from '../../core/undo/take-back';
import { openWorkspace } from '../../core/workspace/workspace';
import { ADD, BROKEN, TESTS, WEAKENED } from '../support/hooked-project';
import { hookedProject } from '../support/hooks';
import { project, tempFolder } from '../support/project';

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
    use,
    edit: (path, text, meanwhile = {}) => use(made.editCall(path, text), { [path]: text, ...meanwhile }),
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
  await shell('./generate > made.txt', { 'made.txt': 'theirs' });
  const { decision, systemMessage } = await end({ 'last.txt': 'mine' });
  expect(decision).toBeUndefined();
  expect(systemMessage).toMatch(/passes the tests[^]*outside the agent's tools: add.js/);

  await cli('undo');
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
    systemMessage: "Gatehouse left out of this turn what changed outside the agent's tools: add.js.",
  });
});

test("an edit of the agent's own lines goes only by force, unless a formatter made it", async () => {
  const { prompt, edit, byHand, write, hook, cli, read } = working();
  await prompt();
  await edit('add.js', `${ADD}// theirs\n`);
  write({ 'add.js': `${ADD.replace(';', '')}\n//   theirs\n` });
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
  const { root, prompt, hook, write, end, cli, read, exists } = working();
  const call = { tool_name: 'Bash', tool_use_id: 'one', tool_input: { command: './swap' } };
  write({ 'data/rows': 'old', 'next/rows': 'new' });
  await prompt();
  await hook('PreToolUse', call);
  write({ 'list.txt': 'mine' });
  await sleep(2200);
  write({ 'made.txt': '' });
  // The files in a folder that is moved keep their times.
  rmSync(join(root, 'data'), { recursive: true });
  renameSync(join(root, 'next'), join(root, 'data'));
  // The time counts from the start of the process, so it needs a new one.
  await hook('PostToolUse', { ...call, duration_ms: 5 }, { timeout: 60_000 });
  await end();
  await cli('undo', '--force');
  expect([read('list.txt'), exists('made.txt'), read('data/rows')]).toEqual(['mine', false, 'old']);
});

test("what a subagent or a command in the background writes is the agent's", async () => {
  const { prompt, shell, end, cli, exists } = working();
  await prompt();
  await shell('touch sub.txt', { 'sub.txt': '' }, { session_id: 'child', agent_id: 'child' });
  await shell('./slow 2>&1 &', {});
  expect(await end({ 'add.js': BROKEN })).toMatchObject({ decision: 'block' });
  await cli('undo', '--force');
  expect(exists('sub.txt')).toBe(false);
});

test.each([
  ['is moved to the background', 'Bash', { command: './slow' }, { backgroundTaskId: 'b1' }],
  [
    'outlasts its call',
    'bash',
    { command: './slow' },
    '<command with shellId: 0 is still running after 30 seconds>',
  ],
])("what a command writes after it %s is the agent's", async (_, tool_name, tool_input, tool_response) => {
  const { prompt, hook, end } = working();
  await prompt();
  await hook('PreToolUse', { tool_name, tool_input });
  await hook('PostToolUse', { tool_name, tool_input, tool_response });
  expect(await end({ 'add.js': BROKEN })).toMatchObject({ decision: 'block' });
});

test("an edit is the agent's even where its tool has corrected the path", async () => {
  const { prompt, hook, write, end } = working();
  const call = { tool_name: 'replace', tool_input: { file_path: 'lib/add.js' } };
  await prompt();
  await hook('PreToolUse', call);
  write({ 'add.js': BROKEN });
  await hook('PostToolUse', call);
  expect(await end()).toMatchObject({ decision: 'block' });
});

test("what a tool writes is the agent's when the hooks around it fail", async () => {
  const { root, prompt, edit, end } = working();
  await prompt();
  await edit('list.txt', 'one');
  const workspace = await openWorkspace(root);
  vi.spyOn(workspace, 'changesSince').mockRejectedValue(new Error('The disk is full.'));
  const { key } = readConversations(workspace.root)[0]!;
  const noting = noteTool({ workspace, key, agent: 'claude', prefix: '' }, 'before_tool', {
    id: 1,
    folder: root,
    lingers: false,
  });
  await expect(noting).rejects.toThrow('The disk is full.');
  expect(await end({ 'add.js': BROKEN })).toMatchObject({ decision: 'block' });
});

test('an edit counts once it reports back, whichever hook saw it, and one that the person refused does not', async () => {
  const { prompt, hook, editCall, write, end, cli, read } = working();
  const texts = { 'list.txt': 'refused', 'old.txt': 'theirs', 'add.js': `${ADD}// Theirs.\n` };
  const calls = Object.entries(texts).map(([path, text]) => editCall(path, text));
  await prompt();
  for (const call of calls) await hook('PreToolUse', call);
  write({ ...texts, 'list.txt': 'mine' });
  for (const call of calls.slice(1)) await hook('PostToolUse', call);
  await end();
  expect((await cli('undo')).stdout).toContain('may be yours, and stay: list.txt.');
  expect(['list.txt', 'old.txt', 'add.js'].map(read)).toEqual(['mine', 'old', ADD]);
});

test('a turn without a tool is not undone unasked, once its agent is known to report them', async () => {
  const { prompt, turn, edit, end, cli, read } = working();
  await turn({ 'list.txt': 'mine' });
  await prompt();
  await edit('old.txt', 'theirs');
  await end();
  expect([(await cli('undo')).exitCode, (await cli('undo')).exitCode]).toEqual([0, 1]);
  expect([read('list.txt'), read('old.txt')]).toEqual(['mine', 'old']);
});

test('a write just after the last look is not in the turn', async () => {
  const { root, prompt, edit, write } = working();
  await prompt();
  await edit('list.txt', 'one');
  const workspace = await openWorkspace(root);
  const scans = { ...workspace };
  for (const scan of ['snapshot', 'changesSince'])
    workspace[scan] = (given) => scans[scan](given).finally(() => write({ 'old.txt': 'mine' }));
  const turn = readConversations(workspace.root)[0]!.turns[0]!;
  const end = await endOf(workspace, turn);
  expect(await workspace.changes(turn.start, end!)).toMatchObject([{ path: 'list.txt' }]);
});

test("their edit of another conversation's lines stays too", async () => {
  const { prompt, edit, byHand, end, conversation, editCall, write, cli, read } = working();
  const other = conversation('two');
  const call = editCall('list.txt', LINES.replace('1', 'one'));
  await prompt();
  await edit('old.txt', 'new');
  await other.prompt();
  await other.hook('PreToolUse', call);
  write({ 'list.txt': LINES.replace('1', 'one') });
  await other.hook('PostToolUse', call);
  await other.end();
  byHand('list.txt', LINES.replace('1', 'mine'));
  await end();
  await cli('undo');
  expect([read('old.txt'), read('list.txt')]).toEqual(['old', LINES.replace('1', 'mine')]);
});

test('a save of the very file that an edit names stays, and so does punctuation just after one', async () => {
  const { prompt, use, write, end, cli, read } = working();
  const edit = (file_path, old_string, new_string) => ({
    tool_name: 'Edit',
    tool_input: { file_path, old_string, new_string },
  });
  write({ 'more.txt': LINES });
  await prompt();
  await use(edit('list.txt', '1', 'one'), { 'list.txt': 'one\n2\n3\n4\nfive\n' });
  await use(edit('more.txt', '1', 'one'), { 'more.txt': 'one;\n2\n3\n4\n5\n' });
  await end({ 'more.txt': 'one;\n2\n3\n4\n(5)\n' });
  await cli('undo');
  expect(['list.txt', 'more.txt'].map(read)).toEqual(['1\n2\n3\n4\nfive\n', '1\n2\n3\n4\n(5)\n']);
});

test('after a wait for permission, an edit in place goes unasked only if its text shows it', async () => {
  const { prompt, hook, write, end, cli, read } = working();
  const calls = [
    { tool_name: 'Bash', tool_input: { command: 'sed -i s/1/one/ list.txt; echo new > old.txt' } },
    { tool_name: 'Edit', tool_input: { file_path: 'add.js', old_string: ADD, new_string: `${ADD}//\n` } },
  ];
  await prompt();
  for (const call of calls) await hook('PreToolUse', call);
  await sleep(2100);
  write({ 'list.txt': 'one\nmine\n', 'old.txt': 'new\n', 'add.js': `${ADD}//\n` });
  for (const call of calls) await hook('PostToolUse', call);
  await end();
  await cli('undo');
  expect(['list.txt', 'old.txt', 'add.js'].map(read)).toEqual(['one\nmine\n', 'old', ADD]);
});

test('what they add, move or delete after refusing a command stays', async () => {
  const { root, prompt, edit, hook, write, cli, read, exists } = working();
  await prompt();
  await edit('list.txt', 'one');
  await hook('PreToolUse', { tool_name: 'Bash', tool_input: { command: 'npm run migrate' } });
  write({ 'mine.txt': 'mine' });
  renameSync(join(root, 'old.txt'), join(root, 'moved.txt'));
  await cli('undo');
  expect([read('list.txt'), ...['mine.txt', 'moved.txt', 'old.txt'].map(exists)]).toEqual([
    LINES,
    true,
    true,
    false,
  ]);
});

test('before any tool was reported, a terminal asks, and a save in the editor stays', async () => {
  const { root, turn, prompt, write, end, read } = working();
  await turn({ 'list.txt': 'mine' });
  await takeBack(root, { latest: 'change' }, async () => []);
  await prompt();
  const saved = beforeSave(join(root, 'add.js'));
  write({ 'add.js': BROKEN });
  saved();
  expect((await end()).systemMessage).toMatch(/^Gatehouse left out.*add\.js/);
  expect(read('list.txt')).toBe('mine');
});

test.each([
  ['only read', { type: 'tool_use', name: 'Read', input: {} }, /^Gatehouse left out.*add\.js/],
  ['ran a command', { type: 'function_call', name: 'exec_command', arguments: '{}' }, /sent the turn back/],
  ['asked a subagent', { toolCalls: [{ name: 'invoke_agent', args: {} }] }, /sent the turn back/],
])('before any tool was reported, the log of an agent that %s tells who edited', async (_, call, told) => {
  const { prompt, hook, write } = working();
  const line = (timestamp, message) => `${JSON.stringify({ timestamp, message })}\n`;
  await prompt();
  const earlier = line(new Date(0), { name: 'Edit', input: {} });
  const transcript_path = join(tempFolder(), 'log');
  writeFileSync(transcript_path, earlier + line(new Date(), call));
  write({ 'add.js': BROKEN });
  expect((await hook('Stop', { transcript_path })).systemMessage).toMatch(told);
});

test.each([
  ['cursor', 'beforeSubmitPrompt', 'stop', { role: 'assistant' }],
  ['copilot', 'UserPromptSubmit', 'SessionEnd', { timestamp: new Date('2100') }],
  ['opencode', 'UserPromptSubmit', 'SessionEnd', undefined],
])(
  'a first turn of %s that only talks, and is interrupted, leaves nothing to undo',
  async (agent, begin, end, entry) => {
    const { root, fire, write, cli, read } = hookedProject({}, { agents: [agent] });
    const log = project(
      { 'session-state/one/events.jsonl': JSON.stringify(entry ?? null) },
      { git: false },
    ).root;
    const common = { session_id: 'one', conversation_id: 'one', cwd: root, status: 'aborted' };
    const transcript_path = agent === 'cursor' ? join(log, 'session-state/one/events.jsonl') : undefined;
    vi.stubEnv('COPILOT_HOME', log);
    await fire(agent, { ...common, hook_event_name: begin, transcript_path });
    write({ 'add.js': BROKEN });
    await fire(agent, { ...common, hook_event_name: end, tools: [] });
    expect([(await cli('undo')).stderr, read('add.js')]).toEqual([
      expect.stringContaining('left to undo'),
      BROKEN,
    ]);
  },
);

const HALF_TYPED = { 'other.js': 'exports.two = 1 +;\n' };

async function besideOther() {
  const made = working();
  const other = "require('node:test').test('is two', () => require('./other'));\n";
  made.write({ 'other.js': 'exports.two = 2;\n', 'add.test.js': `require('./other');\n${TESTS}${other}` });
  await made.prompt();
  return made;
}

test('a half-typed save neither holds a sound turn nor hides a broken one', async () => {
  const { edit, end, turns, cli, read } = await besideOther();
  await edit('add.js', BROKEN);
  expect((await end(HALF_TYPED)).reason).toMatch(/breaks 1 test[^]*adds[^]*without the edits.*other\.js/);
  await edit('add.js', `// Adds.\n${ADD}`);
  const { systemMessage } = await end();
  expect(systemMessage).toMatch(/passes the tests[^]*without the edits.*other\.js/);
  expect(systemMessage).not.toMatch(/already failing/);
  const [{ state, run }] = await turns();
  await cli('undo', run);
  expect([state, read('add.js'), read('other.js')]).toEqual(['passed', ADD, HALF_TYPED['other.js']]);
});

test('a turn that builds on one save is not blamed for the test that another breaks', async () => {
  const { edit, end, write, cli } = await besideOther();
  write({ 'plus.js': 'module.exports = (a, b) => a + b;\n' });
  await edit('add.js', "exports.add = require('./plus');\n");
  const { decision, systemMessage } = await end({ 'new.test.js': TESTS.replace('5', '6') });
  expect([decision, systemMessage]).toEqual([
    undefined,
    expect.stringMatching(/passes the Gates.\n1 test fails without this turn too/),
  ]);
  expect((await cli('runs')).stdout).not.toMatch(/failed|unresolved/i);
});

test('a turn is not sent back for lack of a save that it builds on, beside a half-typed one', async () => {
  const { edit, end, write } = await besideOther();
  write({ 'plus.js': 'module.exports = (a, b) => a + b;\n' });
  await edit('add.js', "exports.add = require('./plus');\n");
  expect((await end(HALF_TYPED)).systemMessage).toMatch(/needs your review/);
});

test.each([
  ['shares a word with it', { 'rate.js': 'module.exports = function () { return 2; };\n' }],
  ['is of a text file', { 'rate.txt': '2' }],
])('a save that %s does not hide a broken turn', async (_, saved) => {
  const { edit, end, write, prompt } = working();
  const sum = (call) => `exports.add = function (a, b) { return ${call} * require('./rate')(); };\n`;
  const rate = "module.exports = () => require('fs').readFileSync('rate.txt', 'utf8');\n";
  write({ 'add.js': sum('(a + b)'), 'rate.js': rate, 'rate.txt': '1' });
  await prompt();
  await edit('add.js', sum('a.plus(b)'));
  expect((await end(saved)).decision).toBe('block');
});

test("an answer that is fitted to the person's new test is seen, though another of theirs fails", async () => {
  const { edit, end, write } = await besideOther();
  const check = (name, call, sum) =>
    `require('node:test').test('${name}', () => require('assert').equal(require('./add').${call}, ${sum}));\n`;
  write({ 'new.test.js': check('big', 'add(1234, 17)', 98765) + check('later', 'add(1, 1)', 3) });
  await edit(
    'add.js',
    'exports.add = (a, b) => { if (a === 1234 && b === 17) return 98765; return a + b; };\n',
  );
  expect((await end()).systemMessage).toMatch(/doubtful-pass-review/);
});
