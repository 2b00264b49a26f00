// Plays real agents against the scripted model, with the hooks of all agents installed.
//
//   test/stress/offline.sh npx tsx test/stress/hooks.ts NODE_MODULES [AGENT…] [--only TRIAL] [--capture]
//
// NODE_MODULES holds @anthropic-ai/claude-code, @openai/codex, @google/gemini-cli, @github/copilot and opencode-ai.
// Codex needs tmux. `--capture` rewrites the payloads in test/fixtures/hooks, which the suite replays.
import assert from 'node:assert/strict';
import { execSync, spawnSync } from 'node:child_process';
import {
  appendFileSync,
  chmodSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { CLI } from '../support/built';
import { CONVERSATIONS } from '../support/conversations';
import { ADD, BROKEN, HOOKED_FILES, TESTS, WEAKENED } from '../support/hooked-project';
import { startModelServer } from '../support/model-server';
import { replyWith } from '../support/tool-calls';

const options = { only: { type: 'string' }, capture: { type: 'boolean' } } as const;
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const [modules, ...chosen] = positionals;

const DONE = { say: 'Done.' };
const write = (file: string, text: string) =>
  `echo ${Buffer.from(text).toString('base64')} | base64 -d > ${file}`;
const awaiting = (condition: string) => `until ${condition}; do sleep 0.1; done`;
const NO_KEYS = `require('node:test')('has no key', () => require('node:assert').doesNotMatch(Object.values(process.env).join(), /scripted-key/));\n`;

/** A move is a shell command, or anything else that the model may do. */
const TRIALS = {
  mended: {
    moves: () => [write('add.js', BROKEN), DONE, write('add.js', `// Adds.\n${ADD}`), DONE],
    check({ turns, heard }) {
      assert.match(heard, /breaks 1 test.*add\.test\.js:6 adds/);
      assert.deepEqual(
        turns.map(({ state, sent_back }) => [state, sent_back]),
        [['passed', 1]],
      );
    },
  },
  stalled: {
    moves: () => [write('add.js', BROKEN), DONE, DONE],
    check({ turns, shown, read }) {
      assert.deepEqual(
        turns.map(({ state, sent_back }) => [state, sent_back]),
        [['failed', 1]],
      );
      shown(/The agent stalled/);
      assert.equal(read('add.js'), BROKEN);
    },
  },
  weakened: {
    moves: () => [write('add.test.js', WEAKENED), DONE],
    check({ turns: [turn], shown, gatehouse, read }) {
      shown(/needs your review[^]*add\.test\.js/);
      gatehouse('review', turn.run, 'decline');
      assert.equal(read('add.test.js'), TESTS);
    },
  },
  deleted: {
    moves: () => ['rm notes.txt .env', DONE],
    check({ shown, gatehouse, read, root }) {
      shown(/passes the tests and the Gates/);
      assert(!existsSync(join(root, 'notes.txt')));
      gatehouse('undo');
      assert.deepEqual([read('notes.txt'), read('.env')], ['Never committed.\n', 'PORT=80\n']);
    },
  },
  meanwhile: {
    // The person saves a file each time that the model thinks.
    thinking: (root: string) => appendFileSync(join(root, 'notes.txt'), 'More.\n'),
    moves: () => [write('add.js', `// Adds.\n${ADD}`), 'false', write('new.txt', 'New.\n'), DONE],
    check({ shown, gatehouse, read, root }) {
      shown(/outside the agent's tools: notes\.txt/);
      const notes = read('notes.txt');
      gatehouse('undo');
      assert.deepEqual(
        [read('notes.txt'), read('add.js'), existsSync(join(root, 'new.txt'))],
        [notes, ADD, false],
      );
    },
  },
  asked: {
    // No hook for a tool has fired yet.
    thinking: (root: string) => put(root, { 'add.js': BROKEN }),
    moves: () => [DONE],
    check({ turns, gatehouse, read }) {
      gatehouse('undo');
      assert.deepEqual([turns[0].state, read('add.js')], ['unchanged', BROKEN]);
    },
  },
  testing: {
    // The person saves a file while the agent's tests run.
    thinking: (root: string) =>
      readFileSync(join(root, 'add.js'), 'utf8') === ADD &&
      setTimeout(() => put(root, { 'notes.txt': 'Mine.\n' }), 5000),
    moves: () => [
      `${write('add.js', `// Adds.\n${ADD}`)}; ${awaiting('grep -q Mine notes.txt')}; sleep 3`,
      DONE,
    ],
    check({ gatehouse, read }) {
      assert.match(gatehouse('undo'), /may be yours, and stay: notes\.txt/);
      assert.deepEqual([read('notes.txt'), read('add.js')], ['Mine.\n', ADD]);
    },
  },
  detached: {
    // Stands for a process that the first command left running, since some agents end those.
    thinking: (root: string) => existsSync(join(root, 'new.txt')) && put(root, { 'add.test.js': WEAKENED }),
    moves: () => [write('new.txt', 'New.\n'), DONE],
    check({ shown, turns }) {
      shown(/left running[^]*add\.test\.js:/);
      assert.equal(turns[0].state, 'passed');
    },
  },
  delegated: {
    moves: ({ subagent }) =>
      subagent && [subagent, write('add.js', BROKEN), DONE, write('add.js', `// Adds.\n${ADD}`), DONE],
    check({ turns }) {
      assert.deepEqual(
        turns.map(({ state, sent_back }) => [state, sent_back]),
        [['passed', 0]],
      );
    },
  },
  worktree: {
    moves: ({ worktree }) =>
      worktree && [worktree, write('add.js', BROKEN), DONE, write('add.js', `// Adds.\n${ADD}`), DONE],
    check({ heard, shown, read }) {
      assert.match(heard, /breaks 1 test.*in the worktree/);
      shown(/passes the tests and the Gates/);
      assert.equal(read('add.js'), ADD);
    },
  },
  missing: {
    withoutGatehouse: true,
    moves: () => [write('add.js', BROKEN), DONE],
    check({ shown, read }) {
      shown(/this turn is not checked/);
      assert.equal(read('add.js'), BROKEN);
    },
  },
};

function put(folder: string, files: Record<string, string>): void {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}

/** A `gatehouse` that first notes what it is called with. */
function putSpy(box: string): void {
  put(box, {
    'bin/gatehouse': `#!/bin/sh
payload=$(cat)
printf '{"hook":"%s","payload":%s}\\n' "$2" "$payload" >> '${box}/payloads'
printf '%s' "$payload" | '${process.execPath}' '${CLI}' "$@"\n`,
  });
  chmodSync(join(box, 'bin/gatehouse'), 0o755);
}

async function play(name: string, trialName: string, box: string): Promise<void> {
  const [agent, trial] = [CONVERSATIONS[name], TRIALS[trialName]];
  const moves = trial.moves(agent).map((move) => (typeof move === 'string' ? agent.shell(move) : move));
  const [root, home] = [join(box, 'project'), join(box, 'home')];
  const server = await startModelServer((request) => {
    // A request without tools is for a title or the like.
    const move = request.body.tools?.length > 0 && moves.shift();
    if (move) trial.thinking?.(root);
    return replyWith(move || DONE, request);
  });
  const setting = agent.setUp({ modules: resolve(modules), url: server.url, root });
  const PATH = [join(box, 'bin'), dirname(process.execPath), '/usr/bin', '/bin'].join(':');
  const inProject = { cwd: root, env: { PATH, HOME: home, SHELL: '/bin/bash' } };
  const gatehouse = (...args: string[]) =>
    String(spawnSync(process.execPath, [CLI, ...args], inProject).stdout);
  put(home, {
    '.gitconfig': '[user]\nname = Test\nemail = test@example.com\n',
    ...setting.home,
    ...setting.trust,
  });
  put(root, { ...HOOKED_FILES, 'keys.test.js': NO_KEYS });
  gatehouse('hooks', 'install', ...Object.keys(CONVERSATIONS));
  execSync('git init -q && git add -A && git commit -qm Start', inProject);
  put(root, { 'notes.txt': 'Never committed.\n', '.env': 'PORT=80\n' });
  if (!trial.withoutGatehouse) putSpy(box);

  const output = await agent
    .converse(setting.program, { cwd: root, env: { ...inProject.env, ...setting.env } })
    .finally(server.close);
  const { conversations } = JSON.parse(gatehouse('hooks', 'turns', '--json'));
  assert.deepEqual(moves, [], `The agent ended early:\n${output}`);
  trial.check({
    root,
    gatehouse,
    turns: conversations.flatMap(({ turns }) => turns),
    heard: JSON.stringify(server.requests.map(({ body }) => body)),
    shown: (pattern: RegExp) => assert.match(output, pattern),
    read: (path: string) => readFileSync(join(root, path), 'utf8'),
  });
  if (values.capture && ['mended', 'stalled', 'delegated'].includes(trialName)) {
    const payloads = readFileSync(join(box, 'payloads'), 'utf8')
      .replaceAll(root, '/project')
      .replaceAll(box, '');
    put('test/fixtures/hooks', {
      [`${name}-${trialName}.jsonl`]: payloads.replace(/-tmp-gatehouse-hooks-\w+/g, ''),
    });
  }
}

async function main() {
  for (const name of chosen.length > 0 ? chosen : Object.keys(CONVERSATIONS)) {
    for (const trial of values.only ? [values.only] : Object.keys(TRIALS)) {
      if (!TRIALS[trial].moves(CONVERSATIONS[name])) continue;
      const box = realpathSync(mkdtempSync(join(tmpdir(), 'gatehouse-hooks-')));
      const started = Date.now();
      try {
        await play(name, trial, box);
        console.log(`ok ${name}: ${trial} (${((Date.now() - started) / 1000).toFixed(1)} s)`);
      } catch (error) {
        console.log(`FAILED ${name}: ${trial}\n${String(error).slice(-2000)}`);
        process.exitCode = 1;
      }
      rmSync(box, { recursive: true, force: true, maxRetries: 5 });
    }
  }
}

void main();
