import { cpSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { gateText, writeCatalogue } from '../bench/specs';
import { CLI } from '../support/built';
import { gatehouse } from '../support/cli';
import { tempFolder, writeFiles } from '../support/project';
import { GUARD, when } from '../support/specs';

const FAULTY = { 'specs/gates/g.yaml': when('risky or linse > 1'), 'specs/guards/size.yaml': GUARD };

async function check(cwd, ...args) {
  const { exitCode, stdout } = await gatehouse(cwd, ['check', '--json', ...args]);
  return { exitCode, found: JSON.parse(stdout).diagnostics.map(({ file, code }) => `${file} ${code}`) };
}

test('shows the line, and marks the word', async () => {
  const { exitCode, stdout } = await gatehouse(tempFolder(FAULTY), ['check']);
  expect(exitCode).toBe(1);
  expect(stdout.split('\n')).toEqual([
    'specs/gates/g.yaml:4:16: error No Guard of this Gate reports `linse`. Did you mean `lines`? [unknown-signal]',
    '    4 | when: risky or linse > 1',
    '      |                ^^^^^',
    '',
    'Checked 2 files: 1 error and 0 warnings.',
  ]);
});

test('flags a gatehouse.yml beside the settings, but not the workflow of that name', async () => {
  const workflow = readFileSync('recipes/gatehouse.yml', 'utf8');
  const root = tempFolder({ 'gatehouse.yaml': '', '.github/workflows/gatehouse.yml': workflow });
  expect(await check(root)).toEqual({ exitCode: 0, found: [] });
  writeFiles(root, { 'gatehouse.yml': '' });
  expect(await check(root)).toEqual({ exitCode: 1, found: ['gatehouse.yml ignored-file'] });
});

test('the built-in catalogue has no problems', async () => {
  expect(await check(resolve('specs'), '--strict', '.')).toEqual({ exitCode: 0, found: [] });
});

test('takes a file, a folder of one kind, a catalogue or a tree, and finds the project from below', async () => {
  const root = tempFolder({ ...FAULTY, 'gatehouse.yaml': 'op: none', 'deploy/ops/pod.yaml': 'kind: Pod' });
  const [gate, settings] = ['specs/gates/g.yaml unknown-signal', 'gatehouse.yaml unknown-reference'];
  const found = async (...paths) => (await check(root, ...paths)).found;
  expect(await found('specs/guards/size.yaml', 'specs/guards')).toEqual([]);
  expect(await found('specs', 'specs/gates/g.yaml')).toEqual([gate]);
  expect(await found('gatehouse.yaml')).toEqual([settings]);
  expect(await found('.')).toEqual([settings, gate]);
  expect((await check(join(root, 'deploy'))).found).toEqual([`../${settings}`, `../${gate}`]);
});

test('exits with 0 on warnings, 1 with --strict, and 2 on a wrong path', async () => {
  const root = tempFolder({ 'gates/g.yml': when('always'), 'notes.txt': '' });
  const exitOf = async (...args) => (await gatehouse(root, ['check', ...args])).exitCode;
  expect([await exitOf(), await exitOf('--strict'), await exitOf('none'), await exitOf('notes.txt')]).toEqual(
    [0, 1, 2, 2],
  );
});

test('names the cause of a file that is not UTF-8', async () => {
  const root = tempFolder({ 'gates/g.yaml': Buffer.from(`\ufeff${when('always')}`, 'utf16le') });
  expect((await gatehouse(root, ['check', '.'])).stdout).toContain('Save it as UTF-8. [unreadable-file]');
});

test('prints neither a pasted key nor a control sequence', async () => {
  const root = tempFolder({
    'gatehouse.yaml': 'cogs:\n  - id: a\n    command: b\n    api_key: abc-123\n',
    'specs/gates/g.yaml': 'id: \x1b[2Jg',
  });
  const { stdout } = await gatehouse(root, ['check']);
  expect(stdout).toContain('api_key: *******');
  expect(stdout).not.toContain('\x1b');
});

test('writes annotations and SARIF', async () => {
  const root = tempFolder();
  writeFiles(join(root, 'a, b'), FAULTY);
  expect((await gatehouse(root, ['check', '--format', 'github'])).stdout).toContain(
    '::error file=a%2C b/specs/gates/g.yaml,line=4,endLine=4,col=16,endColumn=21,title=unknown-signal::No Guard',
  );
  const [{ results, tool }] = JSON.parse((await gatehouse(root, ['check', '--format', 'sarif'])).stdout).runs;
  expect(tool.driver.rules[results[0].ruleIndex].id).toBe('unknown-signal');
  expect(results[0].locations[0].physicalLocation).toEqual({
    artifactLocation: { uri: 'a%2C%20b/specs/gates/g.yaml' },
    region: { startLine: 4, startColumn: 16, endLine: 4, endColumn: 21 },
  });
});

test('finds every error in a large catalogue', async () => {
  const root = tempFolder();
  writeCatalogue(root, 4000);
  const broken = Array.from({ length: 40 }, (_, n) => n * 50);
  writeFiles(root, Object.fromEntries(broken.map((n) => [`gates/gate-${n}.yaml`, gateText(n, 'none')])));
  const { stdout } = await gatehouse(root, ['check', '--json']);
  expect(JSON.parse(stdout).diagnostics.map(({ file }) => file)).toEqual(
    broken.map((n) => `gates/gate-${n}.yaml`).sort(),
  );
});

test('runs the same with a code cache that is absent, damaged or made under other flags', async () => {
  const dist = tempFolder();
  cpSync(dirname(CLI), dist, { recursive: true, filter: (path) => !/[\\/](?:cache|wasm|types)$/.test(path) });
  const cwd = tempFolder(FAULTY);
  const run = async (...flags) =>
    (await execa(process.execPath, [...flags, join(dist, 'gatehouse.js'), 'check'], { cwd, reject: false }))
      .stdout;
  const expected = await run();
  expect(expected).toContain('unknown-signal');
  const caches = readdirSync(join(dist, 'cache')).map((name) => join(dist, 'cache', name));
  expect(caches).not.toEqual([]);
  expect(await run()).toBe(expected);
  expect(await run('--no-opt', '--max-lazy')).toBe(expected);
  for (const path of caches) writeFileSync(path, readFileSync(path).fill(7, 200));
  expect(await run()).toBe(expected);
});

test('the built library decides a built-in Gate, as CommonJS and as a module', async () => {
  const use = `console.log(decide(getGate(loadCatalogue(), 'low-confidence-review:0.0.1'), { confidence: 0.5 }).action, signalsOf('a or b'))`;
  const names = '{ decide, getGate, loadCatalogue, signalsOf }';
  const run = async (...args) =>
    (await execa(process.execPath, args, { cwd: dirname(CLI), env: { FORCE_COLOR: '0' } })).stdout;
  const expected = "human_review_required [ 'a', 'b' ]";
  expect(await run('-e', `const ${names} = require('./library.js'); ${use}`)).toBe(expected);
  expect(await run('--input-type=module', '-e', `import ${names} from './library.js'; ${use}`)).toBe(
    expected,
  );
});
