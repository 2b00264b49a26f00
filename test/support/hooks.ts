// A project with hooks, and a conversation in it as Claude Code would hold one.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { vi } from 'vitest';
import { installHooks } from '../../core/hooks/install';
import { RUN_TESTS } from './built';
import { gatehouse } from './cli';
import { HOOKED_FILES } from './hooked-project';
import { project, tempFolder } from './project';

export function hookedProject(files = {}, { agents = ['claude'], git = true } = {}) {
  // The suite may itself be the tests of a run.
  vi.stubEnv('GATEHOUSE_INSIDE', undefined);
  vi.stubEnv('CLAUDE_PROJECT_DIR', undefined);
  vi.stubEnv('CLAUDECODE', undefined);
  const tally = join(tempFolder(), 'tally');
  const counting = `require('node:fs').appendFileSync(${JSON.stringify(tally)}, '.');\n`;
  const own = { 'gatehouse.yaml': `test: ${RUN_TESTS}\n`, 'count.test.js': counting };
  const made = project({ ...HOOKED_FILES, ...own, ...files }, { git });
  const { root } = made;
  installHooks(root, agents);

  async function fire(agent, payload, options = {}) {
    const { stdout, exitCode } = await gatehouse(root, ['hook', agent], {
      input: JSON.stringify(payload),
      ...options,
    });
    if (exitCode !== 0) throw new Error(`The hook exited with ${exitCode}.`);
    return JSON.parse(String(stdout).split('\n').at(-1)!);
  }

  function conversation(session_id = 'one', cwd = root) {
    let replies = 0;
    const hook = (hook_event_name, more?, options?) =>
      fire('claude', { hook_event_name, session_id, cwd, ...more }, options);
    const prompt = (text = 'Go on.') => hook('UserPromptSubmit', { prompt: text });
    const end = (changes = {}, options = {}) => {
      made.write(changes);
      return hook('Stop', { last_assistant_message: `Reply ${++replies}` }, options);
    };
    const turn = (changes = {}, options = {}) => prompt().then(() => end(changes, options));
    return { hook, prompt, end, turn };
  }

  const cli = (...args) => gatehouse(root, args);
  const conversations = async () => JSON.parse((await cli('hooks', 'turns', '--json')).stdout).conversations;
  return {
    ...made,
    ...conversation(),
    fire,
    conversation,
    cli,
    conversations,
    /** Of the latest conversation, oldest first. */
    turns: async () => (await conversations())[0].turns.toReversed(),
    /** The call of Claude Code that gives a file this text. */
    editCall: (path, text) => {
      const file_path = join(root, path);
      return existsSync(file_path)
        ? { tool_name: 'Edit', tool_input: { file_path, old_string: made.read(path), new_string: text } }
        : { tool_name: 'Write', tool_input: { file_path, content: text } };
    },
    exists: (path) => existsSync(join(root, path)),
    testRuns: () => (existsSync(tally) ? readFileSync(tally, 'utf8').length : 0),
  };
}
