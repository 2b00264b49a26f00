// A first run with each real agent: `init`, `doctor` and `run`, against the scripted model, with a home of its own.
// The agent must be able to run the tests and edit a file, in a repository and outside one. When its key is refused,
// or its user does not trust the folder, it must be passed over.
//
//   test/stress/offline.sh npx tsx test/stress/first-run.ts NODE_MODULES [--aider PROGRAM] [AGENT…]
//
// NODE_MODULES holds @anthropic-ai/claude-code, @openai/codex, @google/gemini-cli, @github/copilot and opencode-ai.
import assert from 'node:assert/strict';
import { execFile, execSync } from 'node:child_process';
import {
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { parse, stringify } from 'yaml';
import { CLI } from '../support/built';
import { replyWith } from '../support/tool-calls';
import { startModelServer } from '../support/model-server';
import * as agents from '../support/real-agents';

const { values, positionals } = parseArgs({ allowPositionals: true, options: { aider: { type: 'string' } } });
const [modules, ...chosen] = positionals;
const FIXED = 'exports.add = (a, b) => a + b;\n';
const BUGGY = FIXED.replace('+', '-');
const PROJECT = {
  'package.json': '{"scripts":{"test":"node check.js"}}',
  'add.js': BUGGY,
  'check.js': "console.log('ran', 6 * 7); require('node:assert').equal(require('./add').add(2, 3), 5);\n",
};
const tool = (name: string, input: object) => ({ tool: name, input });
const tests = (name: string) => tool(name, { command: 'npm test', description: 'Test' });

/** The moves of each agent's model. */
const MOVES = {
  claude: () => [
    tests('Bash'),
    tool('Read', { file_path: 'add.js' }),
    tool('Write', { file_path: 'add.js', content: FIXED }),
  ],
  codex: () => [
    tool('exec_command', { cmd: 'npm test' }),
    tool('exec_command', { cmd: 'sed -i s/-/+/ add.js' }),
  ],
  gemini: () => [tests('run_shell_command'), tool('write_file', { file_path: 'add.js', content: FIXED })],
  copilot: () => [tests('bash'), tool('edit', { path: 'add.js', old_str: 'a - b', new_str: 'a + b' })],
  opencode: () => [tests('bash'), tool('write', { filePath: 'add.js', content: FIXED })],
  aider: () => [{ say: 'Add add.js to the chat.' }, { say: `add.js\n\`\`\`\n${FIXED}\`\`\`` }],
};

function settingOf(name: string, given: agents.Setting, trusted: boolean) {
  if (name === 'aider') {
    const env = {
      AIDER_MODEL: 'openai/m',
      AIDER_OPENAI_API_BASE: given.url,
      AIDER_OPENAI_API_KEY: 'scripted-key',
    };
    return {
      program: resolve(values.aider),
      home: {},
      env: { ...env, LITELLM_LOCAL_MODEL_COST_MAP: 'True' },
    };
  }
  const setting = { ...agents }[name](given);
  if (name !== 'gemini') return setting;
  const list = {
    '.gemini/trustedFolders.json': JSON.stringify(trusted ? { [given.root]: 'TRUST_FOLDER' } : {}),
  };
  const { GEMINI_CLI_TRUST_WORKSPACE: _, ...env } = setting.env;
  return {
    ...setting,
    home: { ...setting.home, ...list },
    env: { ...env, GEMINI_MODEL: 'gemini-2.5-flash' },
  };
}

function put(folder: string, files: object): void {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}

async function play(name: string, trial: string, box: string): Promise<void> {
  const moves = MOVES[name]();
  const refusal = {
    status: 401,
    body: '{"error":{"code":401,"message":"Invalid API key","type":"authentication_error"}}',
  };
  const server = await startModelServer((request) => {
    if (trial === 'refused key') return refusal;
    const isWork = name === 'aider' || request.body.tools?.length > 0;
    return replyWith((isWork && moves.shift()) || { say: 'Done.' }, request);
  });
  const [root, home, bin] = ['project', 'home', 'bin'].map((folder) => join(box, folder));
  const setting = settingOf(
    name,
    { modules: resolve(modules), url: server.url, root },
    trial !== 'untrusted',
  );
  put(root, PROJECT);
  put(home, { '.gitconfig': '[user]\nname = Test\nemail = test@example.com\n', ...setting.home });
  mkdirSync(bin);
  symlinkSync(setting.program, join(bin, name));
  for (const program of ['node', 'npm'])
    symlinkSync(join(dirname(process.execPath), program), join(bin, program));
  const env = { PATH: `${bin}:/usr/bin:/bin`, HOME: home, SHELL: '/bin/bash', ...setting.env };
  const options = { cwd: root, env, timeout: 300_000 };
  const gatehouse = (...args: string[]) =>
    new Promise<string>((done) => execFile('node', [CLI, ...args], options, (_, out) => done(out.trim())));
  try {
    if (trial !== 'no repository') execSync('git init -q && git add -A && git commit -qm Start', options);
    await gatehouse('init');
    const settings = parse(readFileSync(join(root, 'gatehouse.yaml'), 'utf8'));
    assert.equal(settings.cogs.length, 1);
    const doctor = await gatehouse('doctor');
    assert.equal(/does not trust/.test(doctor), trial === 'untrusted', doctor);
    settings.cogs.push({ id: 'next', command: 'sed -i s/-/+/ add.js' });
    put(root, { 'gatehouse.yaml': stringify({ ...settings, limits: { attempts: 1, outage_minutes: 0 } }) });

    const output = await gatehouse('run', '--json');
    const events = output.split('\n').map((line) => JSON.parse(line));
    const shown = events
      .filter(({ type }) => /reply|patch|pass_over|end/.test(type))
      .map(({ reason }) => reason)
      .join('\n');
    const works = trial === 'repository' || trial === 'no repository';
    assert.deepEqual(
      [events.at(-1).outcome, events.at(-1).files.map(({ path }) => path)],
      ['resolved', ['add.js']],
      shown,
    );
    assert.equal(events.filter(({ type }) => type === 'pass_over').length, works ? 0 : 1, shown);
    const heard = JSON.stringify(server.requests.at(-1)?.body ?? '');
    // The prompt has the tests' output too, so only what follows the first call counts. aider runs no command.
    const afterCall = heard.slice(heard.search(/"id_\d|functionCall/));
    if (works && name !== 'aider') assert.match(afterCall, /ran 42/, afterCall.slice(0, 1500));
    if (!works) console.log(`  ${events.find(({ type }) => type === 'pass_over').reason}`);
  } finally {
    await server.close();
  }
}

async function main() {
  for (const name of chosen.length > 0
    ? chosen
    : Object.keys(MOVES).filter((each) => each !== 'aider' || values.aider)) {
    for (const trial of [
      'repository',
      ...(name === 'aider' ? [] : ['no repository']),
      'refused key',
      ...(name === 'gemini' ? ['untrusted'] : []),
    ]) {
      const box = realpathSync(mkdtempSync(join(tmpdir(), 'gatehouse-first-')));
      try {
        await play(name, trial, box);
        console.log(`ok ${name}: ${trial}`);
      } catch (error) {
        console.log(`FAILED ${name}: ${trial}\n${String(error).slice(-2000)}`);
        process.exitCode = 1;
      }
      rmSync(box, { recursive: true, force: true, maxRetries: 5 });
    }
  }
}

void main();
