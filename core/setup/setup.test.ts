import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { project, tempFolder } from '../../test/support/project';
import { loadProject } from '../settings/load';
import { loadCatalogue } from '../spec/catalogue';
import { CANDIDATES } from './detect-cogs';
import { examine } from './doctor';
import { initProject } from './init';
import { newGate, newGuard } from './templates';

const NPM = { 'package.json': '{"scripts":{"test":"node --test"}}' };

afterEach(() => vi.unstubAllEnvs());

/** A machine with only these programs and key variables. */
function machineWith({ programs = [], keys = [] }) {
  const names = programs.map((name) => (process.platform === 'win32' ? name + '.cmd' : name));
  const bin = tempFolder(Object.fromEntries(names.map((name) => [name, ''])));
  for (const name of names) chmodSync(join(bin, name), 0o755);
  vi.stubEnv('PATH', bin);
  for (const { cog } of CANDIDATES)
    if (cog.key_env) vi.stubEnv(cog.key_env, keys.includes(cog.key_env) ? 'the-key-itself' : '');
}

test('init writes what it detects, cheapest first, as valid settings without any key', async () => {
  const root = tempFolder(NPM);
  machineWith({ programs: ['codex', 'ollama'], keys: ['ANTHROPIC_API_KEY'] });
  const { file, created } = await initProject(root, { editorModel: 'no: #1' });
  const { settings, diagnostics } = loadProject(root);
  expect([created, diagnostics, settings.test]).toEqual([true, [], 'npm test']);
  expect(settings.cogs.map(({ id }) => id)).toEqual(['ollama', 'anthropic', 'codex', 'editor']);
  expect(settings.cogs.at(-1).model).toBe('no: #1');
  expect(readFileSync(file, 'utf8')).not.toContain('the-key-itself');
});

test('every Cog that init can write, and every example in its comments, is valid', async () => {
  const [all, none] = [tempFolder(), tempFolder()];
  machineWith({
    programs: CANDIDATES.flatMap(({ program }) => program ?? []),
    keys: CANDIDATES.map(({ cog }) => cog.key_env),
  });
  expect((await initProject(all)).cogs).toHaveLength(CANDIDATES.length);
  machineWith({});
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

async function troubles(files) {
  const findings = await examine(project(files, { git: false }).root, {});
  return findings.filter(({ ok }) => ok !== true).map(({ ok, title, advice }) => `${ok} ${title}: ${advice}`);
}

test('the doctor finds nothing wrong with a project that is ready', async () => {
  const settings = 'setup: cd web && make\ncogs: [{ id: a, command: "CI=1 node agent.js" }]';
  expect(await troubles({ ...NPM, 'gatehouse.yaml': settings })).toEqual([]);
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
