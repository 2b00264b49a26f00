// Times the hooks at a prompt, after an edit, and at the end of a turn that changed nothing, as whole processes: `npm run bench -- hooks [FILES…]`.
// The peer is tdd-guard's own prompt hook, which calls no model. It is installed outside the project.
// Three files are edited before each prompt, and the project has 20 earlier conversations.
import { execSync, spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import envPaths from 'env-paths';
import { CLI } from '../support/built';
import { makeRepository, pathOf } from './large-repository';
import { interleaved, printTable, timed } from './measure';

const EARLIER_CONVERSATIONS = 20;

const peerFolder = envPaths('gatehouse-bench', { suffix: '' }).cache;
const peer = join(peerFolder, 'node_modules/tdd-guard/dist/cli/tdd-guard.js');
if (!existsSync(peer)) {
  mkdirSync(peerFolder, { recursive: true });
  execSync('npm install --prefix . --ignore-scripts tdd-guard@1.7.0', { cwd: peerFolder });
}

async function measure(scratch: string, size: number) {
  const root = join(scratch, 'project');
  await makeRepository(root, size);
  const env = { PATH: process.env.PATH, HOME: scratch };
  const call = (program: string, args: string[], payload = {}) => {
    const input = JSON.stringify({ session_id: 'bench', cwd: root, transcript_path: '', ...payload });
    const { status, stdout, stderr } = spawnSync(program, args, { cwd: root, env, input, encoding: 'utf8' });
    if (status !== 0) throw new Error(stderr);
    return stdout.trim();
  };
  const hook = (payload: object) => {
    const reply = call(process.execPath, [CLI, 'hook', 'claude'], payload);
    if (reply !== '{}') throw new Error(`The hook had something to say: ${reply}`);
  };
  const [prompt, stop] = [
    { hook_event_name: 'UserPromptSubmit', prompt: 'Explain it.' },
    { hook_event_name: 'Stop' },
  ];
  let edits = 0;
  const turn = async () => {
    for (const _ of [1, 2, 3])
      appendFileSync(join(root, pathOf((++edits * 7919) % Math.min(size, 30))), '\n');
    return { prompt: await timed(() => hook(prompt)), end: await timed(() => hook(stop)) };
  };

  const afterEdit = async () => {
    const file_path = join(root, pathOf(++edits % 30));
    const old_string = readFileSync(file_path, 'utf8');
    const tool_input = { file_path, old_string, new_string: `${old_string}\n` };
    const call = { session_id: 'tools', tool_name: 'Edit', tool_input };
    hook({ ...call, ...prompt });
    hook({ ...call, hook_event_name: 'PreToolUse' });
    appendFileSync(file_path, '\n');
    return timed(() => hook({ ...call, hook_event_name: 'PostToolUse' }));
  };

  const first = await timed(() => hook(prompt));
  hook(stop);
  for (let each = 0; each < EARLIER_CONVERSATIONS; each++) hook({ ...prompt, session_id: String(each) });
  const times = await interleaved(
    {
      prompt: async () => (await turn()).prompt,
      end: async () => (await turn()).end,
      afterEdit,
      peer: () => timed(() => call(process.execPath, [peer], prompt)),
      node: () => timed(() => call(process.execPath, ['-e', ''])),
      status: () => timed(() => call('git', ['status', '--porcelain'])),
    },
    21,
  );
  const ours = Math.max(times.prompt, times.end);
  return {
    Files: size,
    'First prompt': first,
    Prompt: times.prompt,
    'Unchanged end': times.end,
    'After an edit': times.afterEdit,
    'tdd-guard': times.peer,
    'tdd-guard ÷ ours': times.peer / ours,
    Node: times.node,
    'git status': times.status,
    '(2 × status + Node) ÷ ours': (2 * times.status + times.node) / ours,
  };
}

async function main() {
  const rows: Awaited<ReturnType<typeof measure>>[] = [];
  for (const size of process.argv.length > 2 ? process.argv.slice(2).map(Number) : [100, 50_000]) {
    const scratch = mkdtempSync(join(tmpdir(), 'gatehouse-bench-'));
    rows.push(await measure(scratch, size).finally(() => rmSync(scratch, { recursive: true, force: true })));
  }
  printTable(`Hooks, in ms (load ${loadavg()[0].toFixed(1)})`, rows);
}

void main();
