import { chmodSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { errorReply, serve } from '../../test/support/asking';
import { project, tempFolder } from '../../test/support/project';
import { chooseModel } from '../cogs/choose-model';
import { loadProject } from '../settings/load';
import { loadCatalogue } from '../spec/catalogue';
import { isOnPath } from '../process/on-path';
import { AGENT_COGS } from './detect-cogs';
import { examine } from './doctor';
import { detailOf } from './finding';
import { initProject } from './init';
import { newGate, newGuard } from './templates';

const NPM = { 'package.json': '{"scripts":{"test":"node --test"}}' };

afterEach(() => vi.unstubAllEnvs());

/** A machine with only these programs, and a home of its own. */
function machineWith(programs = [], home = {}) {
  const names = programs.map((name) => (process.platform === 'win32' ? name + '.cmd' : name));
  const bin = tempFolder(Object.fromEntries(names.map((name) => [name, ''])));
  for (const name of names) chmodSync(join(bin, name), 0o755);
  vi.stubEnv('PATH', bin);
  vi.stubEnv('OLLAMA_HOST', '');
  for (const name of ['HOME', 'USERPROFILE']) vi.stubEnv(name, tempFolder(home));
}

const listing = (json) => serve({ body: JSON.stringify(json) });
const editorWith = (tokens) => ({ editorModel: { maxInputTokens: async () => tokens } });

test("init writes what it detects, cheapest first, with models from the servers' lists and without any key", async () => {
  const root = tempFolder(NPM);
  machineWith(['codex']);
  const local = [
    { name: 'nomic-embed-text:latest', size: 9 },
    { name: 'big-coder:cloud', size: 1, remote_host: 'https://ollama.com' },
    { name: 'huge-coder:480b', size: 1e15 },
    { name: 'small:4b', size: 5, capabilities: ['completion', 'thinking'] },
  ];
  const servers = {
    OLLAMA_HOST: await listing({ models: local }),
    GOOGLE_GEMINI_BASE_URL: await serve(errorReply(401, { message: 'No.' })),
    OPENAI_BASE_URL: await listing({ data: [{ id: 'gpt-9', shutdown_date: '2030-01-01' }, { id: 'gpt-8' }] }),
    ANTHROPIC_BASE_URL: await listing({
      data: [{ id: 'claude-sonnet-9', lifecycle: 'deprecated' }, { id: 'no: #1' }],
    }),
  };
  for (const [name, { url }] of Object.entries(servers)) vi.stubEnv(name, url);
  vi.stubEnv('ANTHROPIC_API_KEY', 'the-key-itself');
  const { file, created, notes } = await initProject(root, editorWith(9));
  const { settings, diagnostics } = loadProject(root);
  expect([created, diagnostics, settings.test]).toEqual([true, [], 'npm test']);
  expect(settings.cogs).toEqual([
    { id: 'ollama', api: 'ollama', model: 'small:4b', context_tokens: 32_768 },
    { id: 'openai', api: 'openai-chat', model: 'gpt-8' },
    { id: 'anthropic', api: 'anthropic', model: 'no: #1' },
    { id: 'codex', command: expect.stringContaining('--skip-git-repo-check') },
    { id: 'editor', api: 'vscode' },
  ]);
  expect(notes).toEqual([expect.stringMatching(/^gemini is left out. HTTP 401.*GEMINI_API_KEY/)]);
  expect(readFileSync(file, 'utf8')).not.toContain('the-key-itself');
});

test.each([
  [
    'claude-sonnet-5-6',
    'claude-opus-5-6 claude-haiku-5-5 claude-sonnet-5 claude-sonnet-4-20250514 claude-3-7-sonnet',
  ],
  [
    'gpt-5.6-terra',
    'gpt-5.6-sol gpt-5.6-luna gpt-5.4-mini gpt-35-turbo gpt-6-realtime gpt-oss-120b o3 text-embedding-3',
  ],
  ['gpt-5.4-mini', 'gpt-5.4 gpt-5.4-mini-2026-03-17 gpt-5.4-nano gpt-5.5-pro gpt-4o'],
  [
    'gemini-3.5-flash',
    'gemini-3.5-flash-preview gemini-3.5-pro gemini-4-flash-lite gemini-4-flash-tts gemini-2.5-flash gemma-4-27b',
  ],
  ['qwen3-coder-30b', 'llama-3.3-70b whisper-large-v3'],
])('%s is chosen over %s, in any order', (best, others) => {
  const models = [...others.split(' '), best].map((id) => ({ id }));
  expect([chooseModel(models).id, chooseModel(models.toReversed()).id]).toEqual([best, best]);
});

test.each([
  { 'pytest.ini': '', '.venv/bin/python': '', '.venv/Scripts/python.exe': '' },
  { 'pytest.ini': '' },
  { 'build.gradle': '', gradlew: '' },
])('init writes no command that holds on one system alone, for %j', async (files) => {
  const root = tempFolder(files);
  machineWith();
  expect([(await initProject(root)).test, loadProject(root).settings.test]).toEqual([
    expect.stringContaining('test'),
    undefined,
  ]);
});

test('init and the doctor say which agent does not trust the folder, and grant nothing', async () => {
  const root = realpathSync(tempFolder());
  machineWith(['gemini', 'cursor-agent']);
  const { notes, cogs } = await initProject(root);
  expect(notes).toEqual([
    expect.stringContaining('`gemini` does not trust'),
    expect.stringContaining('`cursor-agent` does not trust'),
  ]);
  expect(JSON.stringify(cogs)).not.toMatch(/trust|yolo|force/);
  const warnings = async () =>
    (await examine(root, {})).filter(({ ok }) => ok === 'warning').map(({ advice }) => advice);
  expect(await warnings()).toEqual(notes);
  machineWith(['gemini', 'cursor-agent'], {
    '.gemini/trustedFolders.json': JSON.stringify({ [root]: 'TRUST_FOLDER' }),
    '.cursor/projects/a/.workspace-trusted': JSON.stringify({ workspacePath: root }),
  });
  expect(await warnings()).toEqual([]);
});

test('every Cog that init can write, and every example in its comments, is valid', async () => {
  const [all, none] = [project(NPM).root, tempFolder()];
  machineWith(AGENT_COGS.map(({ command }) => command.split(' ')[0]));
  expect((await initProject(all)).cogs).toHaveLength(AGENT_COGS.length);
  machineWith();
  const text = readFileSync((await initProject(none)).file, 'utf8');
  const uncommented = tempFolder({ 'gatehouse.yaml': text.replace(/^# (?=[a-z ])/gm, '') });
  expect([all, none, uncommented].flatMap((root) => loadProject(root).diagnostics)).toEqual([]);
  expect(loadProject(uncommented).settings.cogs).toHaveLength(2);
});

test('init overwrites nothing', async () => {
  const { root, read } = project({ 'gatehouse.yaml': '# mine' }, { git: false });
  expect((await initProject(root)).created).toBe(false);
  expect(read('gatehouse.yaml')).toBe('# mine');
});

test.each(['big-change', 'no', '2026', "it's #1", '_'])('a new Gate and Guard called %s are valid', (id) => {
  const catalogue = loadCatalogue(
    tempFolder({ [`gates/${id}.yaml`]: newGate(id), [`guards/${id}.yaml`]: newGuard(id) }),
  );
  expect(catalogue.diagnostics).toEqual([]);
  expect([catalogue.gates.get(id).id, catalogue.guards.get(id).id]).toEqual([id, id]);
});

async function troubles(files, host = {}) {
  const findings = await examine(project(files, { git: false }).root, host);
  return findings.filter(({ ok }) => ok !== true).map(({ ok, title, advice }) => `${ok} ${title}: ${advice}`);
}

test('the doctor finds nothing wrong with a project that is ready', async () => {
  const settings = 'setup: cd web && node -v\ncogs: [{ id: a, command: "CI=1 node agent.js" }]';
  expect(await troubles({ ...NPM, 'web/a': '', 'agent.js': '', 'gatehouse.yaml': settings })).toEqual([]);
});

test('the doctor says what an empty folder lacks', async () => {
  expect(await troubles({})).toEqual([
    expect.stringMatching(/^warning .*gatehouse init/),
    expect.stringMatching(/^false Tests.*Set `test`/),
    expect.stringMatching(/^false Cogs.*under `cogs`/),
  ]);
});

test('the doctor names each missing program, key, host and Frame', async () => {
  const settings = `test: no-such-runner -v
frames: [AGENTS.md]
hosts: [localhost]
guards: { lint: { run: ./lint.sh } }
cogs:
  - { id: a, api: anthropic, model: m, key_env: NO_SUCH_KEY }
  - { id: b, acp: no-such-agent --acp }
  - { id: c, api: vscode }`;
  expect(await troubles({ 'gatehouse.yaml': settings })).toEqual([
    expect.stringMatching(/^false Tests.*`no-such-runner` was not found/),
    expect.stringMatching(/^false Cog a.*NO_SUCH_KEY/),
    expect.stringMatching(/^false Cog b.*`no-such-agent`/),
    expect.stringMatching(/^warning Cog c.*editor/),
    expect.stringMatching(/^false Hosts.*api.anthropic.com/),
    expect.stringMatching(/^false Frames.*AGENTS.md/),
    expect.stringMatching(/^warning Guard lint.*lint.sh/),
  ]);
});

test('the doctor shows errors in the settings, and nothing that follows from them', async () => {
  expect(await troubles({ 'gatehouse.yaml': 'test: npm test\ngates: [release-aproval]' })).toEqual([
    expect.stringMatching(/^false .*gatehouse.yaml:2.*release-approval/),
  ]);
});

const withTest = (command, files = {}) =>
  troubles({
    ...files,
    'a.js': '',
    'gatehouse.yaml': JSON.stringify({ test: command, cogs: [{ id: 'a', command: 'node a.js' }] }),
  });

test.each([
  ['npm run check', NPM, 'no script `check`'],
  ['npm test', {}, 'no script `test`'],
  [
    'npm test',
    { 'package.json': '\ufeff{"scripts":{"test":"npm run unit","unit":"no-such-runner run"}}' },
    "`no-such-runner`.*Install the project's packages",
  ],
  ['CI=1 node tests/all.js', {}, 'file `tests/all.js`'],
  ['cd web && npm test', NPM, 'folder `web`'],
  ['node -v && no-such-runner', {}, '`no-such-runner` was not found'],
])('the doctor sees that `%s` cannot start', async (command, files, advice) => {
  expect(await withTest(command, files)).toEqual([
    expect.stringMatching(new RegExp(`^false Tests.*${advice}`)),
  ]);
});

test.each([
  'node a.js && node built.js',
  '. ./env.sh && its-runner',
  '"$RUNNER" -q',
  'npm test -w web',
  'exit 0',
  'node a.js 2>&1 > out.txt',
])('the doctor holds nothing against `%s`', async (command) =>
  expect(await withTest(command, NPM)).toEqual([]),
);

test.skipIf(!isOnPath('python3'))('the doctor asks Python for the runner', async () => {
  expect(await withTest('PYTHONPATH=src python3 -m own', { 'src/own.py': '' })).toEqual([]);
  expect(await withTest('python3 -m no_such_runner -q')).toEqual([
    expect.stringContaining('has no module no_such_runner'),
  ]);
});

test('the doctor gives the words of a git that refuses the repository', async () => {
  const { root, write } = project(NPM);
  write({ '.git/config': '[core]\nrepositoryformatversion = 9' });
  expect(await examine(root, {})).toContainEqual({
    ok: false,
    title: 'git, and its repository',
    advice: expect.stringContaining('version'),
  });
});

test('the doctor asks the editor for its model', async () => {
  expect(await troubles({ ...NPM, 'gatehouse.yaml': '' }, editorWith(9))).toEqual([]);
  expect(
    await troubles({ ...NPM, 'gatehouse.yaml': 'cogs: [{ id: e, api: vscode }]' }, editorWith()),
  ).toEqual([expect.stringMatching(/^false Cog e.*no language model/)]);
});

test('the doctor asks each server for its models, and says what it did not check', async () => {
  const [hosted, local, stopped] = [
    await listing({ data: [{ id: 'm-20260101' }] }),
    await listing({ models: [{ name: 'm:latest' }] }),
    await serve(''),
  ];
  const [refusing, listless] = [await serve(errorReply(401, 'No.')), await serve({ body: '<html>' })];
  await stopped.close();
  const cogs = [
    [hosted.url, 'openai-chat', 'm'],
    [hosted.url, 'openai-chat', 'other'],
    [local.url, 'ollama', 'm'],
    [local.url, 'ollama', 'other'],
    [stopped.url, 'ollama', 'm'],
    [refusing.url, 'anthropic', 'm'],
    [new URL(listless.url).origin, 'openai-chat', 'm'],
  ].map(([base_url, api, model], at) => ({ id: `c${at}`, base_url, api, model }));
  const findings = await examine(tempFolder({ ...NPM, 'gatehouse.yaml': JSON.stringify({ cogs }) }), {});
  expect(
    findings.filter(({ title }) => title.startsWith('Cog')).map((found) => `${found.ok} ${detailOf(found)}`),
  ).toEqual([
    "true Not checked: the account's credit.",
    'warning The server does not list `other`. It has `m-20260101`.',
    'true Not checked: whether the model fits in memory.',
    expect.stringMatching(/^false .*`ollama pull other`/),
    expect.stringMatching(/^false .*`ollama serve`/),
    expect.stringMatching(/^false HTTP 401/),
    expect.stringMatching(/^warning .*ends in \/v1. Not checked: the key and the model.$/),
  ]);
  expect(hosted.requests.map(({ path, prompt }) => path + prompt)).toEqual(['/v1/models', '/v1/models']);
});
