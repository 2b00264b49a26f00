import { execSync } from 'node:child_process';
import { cpSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { AGENTS } from '../../core/agents/registry';
import { conversationsFolder } from '../../core/hooks/conversation';
import { gatehouse, startGatehouse } from '../support/cli';
import { ADD, BROKEN } from '../support/hooked-project';
import { hookedProject } from '../support/hooks';
import { tempFolder } from '../support/project';

test.for([true, false])(
  'undo takes back turn after turn, and keeps what the user did between (git: %s)',
  async (git) => {
    const { prompt, end, turn, write, cli, read, exists, root } = hookedProject({}, { git });
    write({ '.env': 'PORT=80\n' });
    await prompt();
    for (const path of ['.env', '.gitignore']) rmSync(join(root, path));
    await end();
    write({ 'mine.txt': 'mine' });
    await turn({ 'second.txt': '2' });
    await turn();
    expect((await cli('undo')).stdout).toMatch(/Undid claude's turn 2/);
    expect([exists('second.txt'), exists('.env')]).toEqual([false, false]);
    await cli('undo');
    expect([read('.env'), read('mine.txt')]).toEqual(['PORT=80\n', 'mine']);
    expect((await cli('undo')).exitCode).toBe(1);
  },
);

test('undo after an interrupt takes back that turn, and then the one before', async () => {
  const { prompt, turn, write, cli, read, exists } = hookedProject();
  await turn({ 'first.txt': '1' });
  await prompt();
  write({ 'add.js': BROKEN });
  expect((await cli('undo')).stdout).toMatch(/unfinished turn 2/);
  expect([read('add.js'), exists('first.txt')]).toEqual([ADD, true]);
  write({ 'mine.txt': 'mine' });
  await cli('undo');
  expect([exists('first.txt'), exists('mine.txt')]).toEqual([false, true]);
  expect(await turn()).toEqual({});
});

test('of two conversations at once, each undo takes back one', async () => {
  const { conversation, cli, exists } = hookedProject();
  const [one, two] = [conversation('one'), conversation('two')];
  await Promise.all([one.prompt(), two.prompt()]);
  await one.end({ 'one.txt': '1' });
  expect((await two.end({ 'add.js': BROKEN })).reason).toMatch(/Another conversation/);
  await two.end({ 'add.js': ADD, 'two.txt': '2' });
  await cli('undo');
  expect([exists('one.txt'), exists('two.txt')]).toEqual([true, false]);
  await cli('undo');
  expect(exists('one.txt')).toBe(false);
});

test('a hook that fires twice, together or in turn, counts once', async () => {
  const { prompt, hook, write, turns, testRuns } = hookedProject();
  await Promise.all([prompt(), prompt()]);
  write({ 'add.js': BROKEN });
  const [first, second] = await Promise.all([hook('Stop'), hook('Stop')]);
  expect([first.reason, second.reason]).toEqual([expect.stringMatching(/breaks/), first.reason]);
  const runs = testRuns();
  const replies = [
    await hook('Stop', { stop_hook_active: true }),
    await hook('Stop', { stop_hook_active: true }),
  ];
  expect(replies).toEqual([{ systemMessage: expect.stringMatching(/stalled/) }, {}]);
  expect(await turns()).toMatchObject([{ number: 1, state: 'failed', sent_back: 1 }]);
  expect(testRuns()).toBe(runs);
});

test("the turn is found again after the agent's shell has moved", async () => {
  const { prompt, conversation, root } = hookedProject({ 'lib/a.txt': '' });
  await prompt();
  expect((await conversation('one', join(root, 'lib')).end({ 'add.js': BROKEN })).decision).toBe('block');
});

test('whatever is wrong, the agent goes on and the turn is not checked', async () => {
  const { root, turn, end, write, turns } = hookedProject({ 'gatehouse.yaml': 'test: [\n' });
  const notChecked = { systemMessage: expect.stringMatching(/not checked/) };
  for (const input of ['', 'prose', 'null']) {
    const { exitCode, stdout } = await gatehouse(root, ['hook', 'claude'], { input });
    expect([exitCode, JSON.parse(stdout)]).toEqual([0, notChecked]);
  }
  expect(await end()).toEqual(notChecked);
  expect(await turn({ 'add.js': BROKEN })).toEqual(notChecked);
  expect(await turns()).toMatchObject([
    { state: 'unchecked', why: expect.stringMatching(/gatehouse\.yaml/) },
  ]);
  write({ 'gatehouse.yaml': 'test: node --test\n' });
  expect((await turn({ 'a.txt': 'a' })).reason).toMatch(/breaks 1 test/);
  expect(await end({}, { env: { GATEHOUSE_HOME: join(root, 'add.js') } })).toEqual(notChecked);
});

test.skipIf(process.platform === 'win32')(
  'a hook that the agent stops waiting for leaves the turn not checked',
  async () => {
    const { root, prompt, write, turns, testRuns } = hookedProject({
      'slow.test.js': 'setTimeout(() => {}, 60_000);',
      'gatehouse.yaml': 'test: node count.test.js && node slow.test.js\n',
    });
    await prompt();
    write({ 'a.txt': 'a' });
    const hook = startGatehouse(root, ['hook', 'claude'], {
      input: JSON.stringify({ hook_event_name: 'Stop', session_id: 'one', cwd: root }),
    });
    await expect.poll(testRuns, { timeout: 20_000 }).toBe(1);
    hook.kill();
    expect((await hook).stdout).toMatch(/not checked.*took longer/);
    expect(await turns()).toMatchObject([{ state: 'unchecked', point: expect.any(String) }]);
  },
);

test.skipIf(process.platform === 'win32')('without Gatehouse, every installed command exits with 0', () => {
  const commands = AGENTS.flatMap(({ settings }) =>
    'hooks' in settings ? Object.values(settings.hooks) : [],
  ).map((entry: any) => (entry.hooks?.[0] ?? entry).command);
  const outputs = commands.map((command) =>
    execSync(command, { env: { PATH: tempFolder() }, stdio: 'pipe' }).toString(),
  );
  // Before a tool, the reply is an empty object.
  const replies = outputs.filter((output) => !['', '{}'].includes(output.trim()));
  expect(replies.map((output) => Object.values(JSON.parse(output)).at(-1))).toEqual(
    Array(4).fill('Gatehouse did not run, so this turn is not checked.'),
  );
});

test('doctor says when each hook last fired', async () => {
  const { cli, prompt } = hookedProject({}, { agents: ['claude', 'codex'] });
  await prompt();
  const { stdout } = await cli('doctor');
  expect(stdout).toMatch(/Claude Code: last fired at a prompt (just now|.* ago), at a turn's end never/);
  expect(stdout).toMatch(/Codex: last fired at a prompt never.*\n.*review the hooks/);
});

test('a conversation of format 1 opens whole and goes on, and a later format is refused', async () => {
  const { root, turns, turn, cli } = hookedProject();
  const folder = conversationsFolder(root);
  cpSync('test/fixtures/conversations-1', folder, { recursive: true });
  const [file] = readdirSync(folder).map((name) => join(folder, name));
  expect(await turns()).toMatchObject([
    { number: 1, title: 'Write a note', state: 'passed' },
    { number: 2, state: 'failed', sent_back: 1, why: 'The agent stalled: same patch, same failure.' },
    { number: 3, state: 'working' },
  ]);
  expect((await turn({ 'a.txt': 'a' })).systemMessage).toMatch(/passes/);
  expect(await turns()).toHaveLength(4);
  writeFileSync(file, readFileSync(file, 'utf8').replace(/"format": ?1/, '"format":2'));
  expect((await cli('hooks', 'turns')).stderr).toMatch(/Update Gatehouse/);
});
