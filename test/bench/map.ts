// The repository map beside aider's: `npm run bench -- map --python=VENV/bin/python REPOSITORY…`.
// Each map is built in a new process, and only the building is timed. Cold is with no cache, warm with the one on
// disk. aider is spared its imports and its tokenizer, and runs with a throwaway home and no network (`unshare -n`, so as root).
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { buildSync } from 'esbuild';
import { listFiles } from '../../core/git/files';
import { interleaved, printTable } from './measure';

const { values, positionals } = parseArgs({
  options: { python: { type: 'string' }, rounds: { type: 'string', default: '3' } },
  allowPositionals: true,
});
const GOAL = 'Report a clear error when a request or file is larger than the configured limit';
const TOKENS = 4000;

const OURS = `
import { repositoryMap } from './core/symbols/map';
const start = performance.now();
repositoryMap(process.argv[2], ${JSON.stringify(GOAL)}, ${TOKENS * 4}).then((map) =>
  console.log(performance.now() - start, map.length));`;

const AIDER = `
import os, sys, time, types
import networkx, scipy.sparse
from aider.io import InputOutput
from aider.repomap import RepoMap
root = sys.argv[1]
files = [os.path.join(root, path) for path in sys.stdin.read().splitlines()]
RepoMap.TAGS_CACHE_DIR = os.path.join(os.environ["HOME"], "tags")
model = types.SimpleNamespace(token_count=lambda text: len(text) / 4)
io = InputOutput(pretty=False, fancy_input=False)
start = time.perf_counter()
text = RepoMap(${TOKENS}, root, model, io).get_repo_map([], files, set(), set(${JSON.stringify(GOAL)}.split()))
print("\\n", (time.perf_counter() - start) * 1000, len(text))`;

function milliseconds(home, [command, ...args], input = '') {
  const env = { PATH: process.env.PATH, HOME: home, GATEHOUSE_HOME: home };
  const output = execFileSync(command, args, { cwd: home, env, input, encoding: 'utf8', stdio: 'pipe' });
  const [time, length] = output.trim().split(/\s+/).slice(-2).map(Number);
  if (!(length > TOKENS)) throw new Error(`${command} made no map of use: ${output}`);
  return time;
}

async function compare(root, scratch) {
  const files = await listFiles(root);
  const builders = {
    ours: (home) => milliseconds(home, [process.execPath, join(scratch, 'map.js'), root]),
    aider: (home) =>
      milliseconds(home, ['unshare', '-n', values.python, '-c', AIDER, root], files.join('\n')),
  };
  const homes = {};
  const race = (homeFor) =>
    interleaved(
      Object.fromEntries(
        Object.entries(builders).map(([name, build]) => [name, async () => build(homeFor(name))]),
      ),
      Number(values.rounds),
    );
  const cold = await race((name) => (homes[name] = mkdtempSync(join(scratch, 'home-'))));
  const warm = await race((name) => homes[name]);
  return Object.entries({ cold, warm }).map(([cache, { ours, aider }]) => ({
    Repository: basename(root),
    Files: files.length,
    Cache: cache,
    Gatehouse: ours,
    aider,
    Ratio: aider / ours,
  }));
}

async function main() {
  const scratch = mkdtempSync(join(tmpdir(), 'gatehouse-map-'));
  try {
    const stdin = { contents: OURS, resolveDir: '.' };
    buildSync({
      stdin,
      bundle: true,
      platform: 'node',
      mainFields: ['module', 'main'],
      outfile: join(scratch, 'map.js'),
    });
    symlinkSync(resolve('node_modules/@vscode/tree-sitter-wasm/wasm'), join(scratch, 'wasm'));
    const rows = [];
    for (const root of positionals) rows.push(...(await compare(resolve(root), scratch)));
    printTable('Building the repository map, ms', rows);
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

void main();
