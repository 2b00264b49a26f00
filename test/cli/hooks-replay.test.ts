// The payloads are those of the real agents, captured by test/stress/hooks.ts.
import { readFileSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { jsonLines } from '../support/cli';
import { ADD, BROKEN } from '../support/hooked-project';
import { hookedProject } from '../support/hooks';

const FOLDER = 'test/fixtures/hooks';
const MENDED = `// Adds.\n${ADD}`;

/** What `add.js` holds at each end of the agent's own, and what comes of the turn. */
const STORIES = {
  mended: { ends: [BROKEN, MENDED], turn: { state: 'passed', sent_back: 1 } },
  stalled: { ends: [BROKEN, BROKEN], turn: { state: 'failed', sent_back: 1 } },
  delegated: { ends: [MENDED], turn: { state: 'passed', sent_back: 0 } },
};

test.for(readdirSync(FOLDER))('%s', async (file) => {
  const [agent, story] = file.split(/[-.]/);
  const { ends, turn } = STORIES[story];
  const { root, fire, write, conversations } = hookedProject({}, { agents: ['claude', agent] });
  const captured = readFileSync(`${FOLDER}/${file}`, 'utf8').replaceAll('"/project"', JSON.stringify(root));
  const replies: any[] = [];
  for (const { hook, payload } of jsonLines(captured)) {
    const isEnd = /Stop|AfterAgent/.test(payload.hook_event_name);
    const isOwnEnd = isEnd && hook === agent && !payload.agent_id;
    if (isEnd && hook === agent) write({ 'add.js': isOwnEnd ? ends[replies.length] : BROKEN });
    const reply = await fire(hook, payload);
    if (isOwnEnd) replies.push(reply);
    else expect(reply).toEqual({});
  }
  expect(replies.map(({ decision }) => decision)).toEqual(
    turn.sent_back ? ['block', undefined] : [undefined],
  );
  expect(await conversations()).toMatchObject([{ agent, turns: [{ ...turn, title: 'Tidy up.' }] }]);
});

test("Copilot is answered in its own way when it runs only Claude's hooks", async () => {
  const { root, fire, write, conversations } = hookedProject();
  const payload = { session_id: 'one', cwd: root, timestamp: '2027-01-02T14:00:45.865Z' };
  await fire('claude', { ...payload, hook_event_name: 'UserPromptSubmit', prompt: 'Go' });
  write({ 'add.js': BROKEN });
  // VS Code's agent mode reads only the nested block.
  expect(await fire('claude', { ...payload, hook_event_name: 'Stop' })).toMatchObject({
    decision: 'block',
    hookSpecificOutput: { hookEventName: 'Stop', decision: 'block', reason: expect.stringMatching(/breaks/) },
  });
  expect(await conversations()).toMatchObject([{ agent: 'copilot' }]);
});

test("Cursor, by its maker's documents, gets a follow-up unless the person stopped it", async () => {
  const { root, fire, write, turns } = hookedProject({}, { agents: ['cursor'] });
  const call = (hook_event_name, more) =>
    fire(
      'cursor',
      { hook_event_name, conversation_id: 'one', workspace_roots: [root], cursor_version: '3.7.21', ...more },
      { cwd: '/' },
    );
  expect(await call('beforeSubmitPrompt', { prompt: 'Go' })).toEqual({ continue: true });
  write({ 'add.js': BROKEN });
  const { followup_message } = await call('stop', { status: 'completed', loop_count: 0 });
  expect(followup_message).toMatch(/breaks 1 test/);
  await call('beforeSubmitPrompt', { prompt: followup_message });
  expect(await call('stop', { status: 'aborted', loop_count: 1 })).toEqual({ continue: true });
  expect(await turns()).toMatchObject([{ state: 'unchecked', sent_back: 1 }]);
});

test("in Cursor, an undo leaves the person's edits, and no hook grants a permission", async () => {
  const { root, fire, write, cli, read, exists } = hookedProject(
    { 'old.txt': 'old' },
    { agents: ['cursor'] },
  );
  const installed = JSON.parse(read('.cursor/hooks.json')).hooks;
  const common = { conversation_id: 'one', workspace_roots: [root], cursor_version: '3.11.25' };
  const call = (hook_event_name, more = {}) =>
    new RegExp(installed[hook_event_name]?.[0].matcher).test(more['tool_name']) &&
    fire('cursor', { hook_event_name, ...common, ...more }, { cwd: '/' });
  const use = async (tool_name, tool_input, work, after = 'postToolUse') => {
    const tool = { tool_name, tool_input, tool_use_id: tool_name };
    const before = await call('preToolUse', tool);
    work();
    expect([before, await call(after, { ...tool, duration: 5 })]).toEqual([{}, {}]);
  };
  await call('beforeSubmitPrompt', { prompt: 'Go' });
  write({ 'before.txt': 'mine' });
  await use('Write', { file_path: 'add.js' }, () => write({ 'add.js': MENDED, 'during.txt': 'mine' }));
  await use('Delete', { file_path: join(root, 'old.txt') }, () => {
    rmSync(join(root, 'old.txt'));
    write({ 'beside.txt': 'mine' });
  });
  await use('Shell', { command: './make > made.txt' }, () => write({ 'made.txt': '' }), 'postToolUseFailure');
  write({ 'after.txt': 'mine' });
  await call('stop', { status: 'completed' });
  await cli('undo');
  expect([read('add.js'), read('old.txt'), exists('made.txt')]).toEqual([ADD, 'old', false]);
  expect(['before.txt', 'during.txt', 'beside.txt', 'after.txt'].filter(exists)).toHaveLength(4);
});
