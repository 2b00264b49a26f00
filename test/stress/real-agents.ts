// Has Claude Code, Codex, Gemini CLI and OpenCode repair a bug through the built CLI, by `command` and by `acp`, against a
// loopback server that answers the first request with a rate limit. An agent that needs its user's trust in the
// project must succeed in the private copy with it, and fail without it.
//
//   npx tsx test/stress/real-agents.ts NODE_MODULES [NAME…]
//
// NODE_MODULES holds @anthropic-ai/claude-code, @openai/codex, @google/gemini-cli and opencode-ai. They are other
// makers' programs: run this on Linux, in a network namespace that has only loopback.
import { execFile, execSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { eventStream, startModelServer, type ModelRequest } from '../support/model-server';
import { CLI } from '../support/built';

const [modules, ...chosen] = process.argv.slice(2);
const FIXED = 'exports.add = (a, b) => a + b;\n';
const SAID = 'Used a plus. Confidence: 0.9';
const PROJECT = {
  'add.js': FIXED.replace('+', '-'),
  'add.test.js':
    "require('node:test')('adds', () => require('node:assert').equal(require('./add').add(2, 3), 5));\n",
};

const gemini = {
  home: () => ({
    '.gemini/settings.json': JSON.stringify({
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false, maxAttempts: 1 },
      privacy: { usageStatisticsEnabled: false },
      tools: { useRipgrep: false },
      security: { auth: { selectedType: 'gemini-api-key' } },
    }),
  }),
  env: (url) => ({
    GEMINI_API_KEY: 'dummy',
    GOOGLE_GEMINI_BASE_URL: new URL(url).origin,
  }),
  trust: (root) => ({ '.gemini/trustedFolders.json': JSON.stringify({ [root]: 'TRUST_FOLDER' }) }),
  events(edit) {
    const args = { file_path: 'add.js', content: FIXED };
    const parts = [edit ? { functionCall: { name: 'write_file', args } } : { text: SAID }];
    const usageMetadata = { promptTokenCount: 100, candidatesTokenCount: 20, totalTokenCount: 120 };
    return [{ candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }], usageMetadata }];
  },
};

const openCode = (edit) => ({
  home: () => ({}),
  env(url) {
    const off = [
      'AUTOUPDATE',
      'MODELS_FETCH',
      'LSP_DOWNLOAD',
      'DEFAULT_PLUGINS',
      'CLAUDE_CODE',
      'EXTERNAL_SKILLS',
    ];
    const mock = {
      npm: '@ai-sdk/openai-compatible',
      options: { baseURL: url, apiKey: 'dummy' },
      models: { m: {} },
    };
    const config = {
      model: 'mock/m',
      share: 'disabled',
      enabled_providers: ['mock'],
      permission: { edit },
      provider: { mock },
    };
    return {
      ...Object.fromEntries(off.map((name) => [`OPENCODE_DISABLE_${name}`, '1'])),
      OPENCODE_PURE: '1',
      OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
      npm_config_offline: 'true',
    };
  },
  events(editing) {
    const write = {
      name: 'write',
      arguments: JSON.stringify({ filePath: 'add.js', content: FIXED }),
    };
    const delta = editing
      ? { tool_calls: [{ index: 0, id: 'c', type: 'function', function: write }] }
      : { content: SAID };
    const usage = { prompt_tokens: 100, completion_tokens: 20, total_tokens: 120 };
    return [
      { choices: [{ index: 0, delta, finish_reason: editing ? 'tool_calls' : 'stop' }], usage },
      '[DONE]',
    ];
  },
});

const codex = {
  home: (url) => ({
    '.codex/config.toml': `model = "mock"
model_provider = "mock"
check_for_update_on_startup = false
web_search = "disabled"
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"
features = { plugins = false, remote_plugin = false, apps = false }
model_providers.mock = { name = "mock", base_url = "${url}", wire_api = "responses", request_max_retries = 0, stream_max_retries = 0 }`,
  }),
  env: () => ({}),
  events(edit) {
    const patch = `*** Begin Patch\n*** Update File: add.js\n@@\n-${PROJECT['add.js']}+${FIXED}*** End Patch`;
    const cmd = `apply_patch <<'END'\n${patch}\nEND`;
    const item = edit
      ? { type: 'function_call', call_id: 'c', name: 'exec_command', arguments: JSON.stringify({ cmd }) }
      : { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: SAID }] };
    const usage = { input_tokens: 100, output_tokens: 20, total_tokens: 120 };
    return [
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response: { id: 'r', usage } },
    ];
  },
};

const claude = {
  home: () => ({}),
  project: { '.claude/settings.json': JSON.stringify({ permissions: { allow: ['Edit(/add.js)'] } }) },
  trust: (root) => ({
    '.claude.json': JSON.stringify({ projects: { [root]: { hasTrustDialogAccepted: true } } }),
  }),
  env: (url) => ({
    ANTHROPIC_BASE_URL: new URL(url).origin,
    ANTHROPIC_AUTH_TOKEN: 'dummy',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
  }),
  events(edit) {
    const call = (name, input) => [
      { type: 'tool_use', id: name, name, input: {} },
      { type: 'input_json_delta', partial_json: JSON.stringify({ file_path: 'add.js', ...input }) },
    ];
    const said = [
      { type: 'text', text: '' },
      { type: 'text_delta', text: SAID },
    ];
    const usage = { input_tokens: 100, output_tokens: 20 };
    return [
      {
        type: 'message_start',
        message: { id: `m${Date.now()}`, role: 'assistant', model: 'mock', content: [], usage },
      },
      ...(edit ? [call('Read', {}), call('Write', { content: FIXED })] : [said]).flatMap(
        ([block, delta], index) => [
          { type: 'content_block_start', index, content_block: block },
          { type: 'content_block_delta', index, delta },
          { type: 'content_block_stop', index },
        ],
      ),
      { type: 'message_delta', delta: { stop_reason: edit ? 'tool_use' : 'end_turn' }, usage },
      { type: 'message_stop' },
    ];
  },
};

const OPENCODE = join(modules, 'opencode-linux-x64/bin/opencode');
const AGENTS = {
  claude: {
    ...claude,
    cog: {
      command: `${join(modules, '@anthropic-ai/claude-code-linux-x64/claude')} -p --permission-mode default --output-format json`,
    },
  },
  'codex-project': {
    ...codex,
    project: { '.codex/config.toml': 'sandbox_mode = "workspace-write"' },
    trust: (root, url) => ({
      '.codex/config.toml': `${codex.home(url)['.codex/config.toml']}\nprojects."${root}".trust_level = "trusted"`,
    }),
    cog: { command: 'codex exec -' },
  },
  codex: { ...codex, cog: { command: 'codex exec -s workspace-write -' } },
  'codex-json': { ...codex, cog: { command: 'codex exec --json -s workspace-write -' } },
  gemini: {
    ...gemini,
    cog: { command: 'gemini -m gemini-2.5-flash --approval-mode auto_edit -o stream-json' },
  },
  // Over ACP, Gemini CLI works in any folder.
  'gemini-acp': { ...gemini, trust: undefined, cog: { acp: 'gemini -m gemini-2.5-flash --acp' } },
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

async function repairWith(name: string, agent, isTrusted = true): Promise<boolean> {
  const settings = {
    test: 'node --test',
    cogs: [{ id: name, ...agent.cog }],
    limits: { attempts: 1, outage_minutes: 0.5 },
  };
  const root = folderWith({ ...PROJECT, ...agent.project, 'gatehouse.yaml': JSON.stringify(settings) });
  execSync('git init -q', { cwd: root });
  const limited = { status: 429, body: '{"error":{"code":429,"message":"Rate limit reached"}}' };
  const named = (event) => `${event.type ? `event: ${event.type}\n` : ''}${eventStream([event])}`;
  const working = ({ body }: ModelRequest) => {
    const done = /function_call_output|functionResponse|tool_result|"role":"tool"/.test(
      JSON.stringify({ ...body, tools: [] }),
    );
    const events = agent.events(body.tools?.length > 0 && !done);
    return { headers: { 'content-type': 'text/event-stream' }, body: events.map(named).join('') };
  };
  const server = await startModelServer([limited, working]);
  const home = folderWith({ ...agent.home(server.url), ...(isTrusted && agent.trust?.(root, server.url)) });
  const env = { PATH: `${join(modules, '.bin')}:${process.env.PATH}`, HOME: home, ...agent.env(server.url) };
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
    if (agent.trust && (await repairWith(`${name}-untrusted`, agent, false))) process.exitCode = 1;
  }
}

void main();
