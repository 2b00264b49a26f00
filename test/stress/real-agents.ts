// Has Claude Code, Codex, Gemini CLI and OpenCode repair a bug through the built CLI, by `command` and by `acp`, against a
// loopback server that answers the first request with a rate limit. An agent that needs its user's trust in the
// project must succeed in the private copy with it, and fail without it.
//
//   test/stress/offline.sh npx tsx test/stress/real-agents.ts NODE_MODULES [NAME…]
//
// NODE_MODULES holds @anthropic-ai/claude-code, @openai/codex, @google/gemini-cli and opencode-ai.
import { execFile, execSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { startModelServer, type ModelRequest } from '../support/model-server';
import { CLI } from '../support/built';
import * as agents from '../support/real-agents';
import { replyWith } from '../support/tool-calls';

const [modules, ...chosen] = process.argv.slice(2);
const FIXED = 'exports.add = (a, b) => a + b;\n';
const SAID = 'Used a plus. Confidence: 0.9';
const PROJECT = {
  'add.js': FIXED.replace('+', '-'),
  'add.test.js':
    "require('node:test')('adds', () => require('node:assert').equal(require('./add').add(2, 3), 5));\n",
};

const PATCH = `*** Begin Patch\n*** Update File: add.js\n@@\n-${PROJECT['add.js']}+${FIXED}*** End Patch`;
const call = (tool: string, input: object) => ({ tool, input });

const claude = {
  setUp: agents.claude,
  moves: [call('Read', { file_path: 'add.js' }), call('Write', { file_path: 'add.js', content: FIXED })],
};
const codex = {
  setUp: agents.codex,
  moves: [call('exec_command', { cmd: `apply_patch <<'END'\n${PATCH}\nEND` })],
};
const gemini = { setUp: agents.gemini, moves: [call('write_file', { file_path: 'add.js', content: FIXED })] };
const openCode = (edit: string) => ({
  setUp: (setting) => agents.opencode(setting, { edit }),
  moves: [call('write', { filePath: 'add.js', content: FIXED })],
});

const OPENCODE = join(modules, 'opencode-linux-x64/bin/opencode');
const AGENTS = {
  claude: {
    ...claude,
    needsTrust: true,
    project: { '.claude/settings.json': JSON.stringify({ permissions: { allow: ['Edit(/add.js)'] } }) },
    cog: {
      command: `${join(modules, '@anthropic-ai/claude-code-linux-x64/claude')} -p --permission-mode default --output-format json`,
    },
  },
  'codex-project': {
    ...codex,
    project: { '.codex/config.toml': 'sandbox_mode = "workspace-write"' },
    needsTrust: true,
    cog: { command: 'codex exec -' },
  },
  codex: { ...codex, cog: { command: 'codex exec -s workspace-write -' } },
  'codex-json': { ...codex, cog: { command: 'codex exec --json -s workspace-write -' } },
  gemini: {
    ...gemini,
    needsTrust: true,
    cog: { command: 'gemini -m gemini-2.5-flash --approval-mode auto_edit -o stream-json' },
  },
  // Over ACP, Gemini CLI works in any folder.
  'gemini-acp': { ...gemini, cog: { acp: 'gemini -m gemini-2.5-flash --acp' } },
  opencode: { ...openCode('allow'), cog: { command: `${OPENCODE} run --format json` } },
  'opencode-acp': { ...openCode('ask'), cog: { acp: `${OPENCODE} acp` } },
};

function folderWith(files: Record<string, string>): string {
  const folder = mkdtempSync(join(tmpdir(), 'gatehouse-agents-'));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

async function repairWith(name: string, agent, isTrusted = agent.needsTrust): Promise<boolean> {
  const settings = {
    test: 'node --test',
    cogs: [{ id: name, ...agent.cog }],
    limits: { attempts: 1, outage_minutes: 0.5 },
  };
  const root = folderWith({ ...PROJECT, ...agent.project, 'gatehouse.yaml': JSON.stringify(settings) });
  execSync('git init -q', { cwd: root });
  const limited = { status: 429, body: '{"error":{"code":429,"message":"Rate limit reached"}}' };
  const moves = [...agent.moves];
  const working = (request: ModelRequest) =>
    replyWith((request.body.tools?.length > 0 && moves.shift()) || { say: SAID }, request);
  const server = await startModelServer([limited, working]);
  const setting = agent.setUp({ modules, url: server.url, root });
  const home = folderWith({ ...setting.home, ...(isTrusted && setting.trust) });
  const env = { PATH: `${join(modules, '.bin')}:${process.env.PATH}`, HOME: home, ...setting.env };
  const stdout = await new Promise<string>((done) =>
    execFile(process.execPath, [CLI, 'run', '--json'], { cwd: root, env }, (_, out) => done(out)),
  );
  await server.close();
  const events = stdout.split('\n').flatMap((line) => (line ? JSON.parse(line) : []));
  for (const { type, verdict, outcome, reason, usage, summary, confidence } of events) {
    if (!['reply', 'patch', 'end'].includes(type)) continue;
    console.log(name, type, verdict ?? outcome, JSON.stringify({ reason, usage, summary, confidence }));
  }
  const repaired =
    events.at(-1)?.outcome === 'resolved' && readFileSync(join(root, 'add.js'), 'utf8') === FIXED;
  for (const folder of [root, home]) rmSync(folder, { recursive: true, force: true });
  return repaired;
}

async function main() {
  for (const name of chosen.length > 0 ? chosen : Object.keys(AGENTS)) {
    const agent = AGENTS[name];
    if (!(await repairWith(name, agent))) process.exitCode = 1;
    if (agent.needsTrust && (await repairWith(`${name}-untrusted`, agent, false))) process.exitCode = 1;
  }
}

void main();
