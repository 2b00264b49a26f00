// Times `gatehouse gate --no-tests` beside `danger local`, as whole processes, on a branch and on staged files.
// Both hold a change under auth/ and a new dependency; Gatehouse also runs its default Gates and writes a record.
// `npm run bench -- gate [FILES…]`. Danger is installed outside the project, or taken from the folder in DANGER_HOME.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { loadavg, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { CLI } from '../support/built';
import { gitIn } from './checkpoint-peers';
import { interleaved, printTable, timed } from './measure';

const PATH_RULE = `
const files = [...danger.git.modified_files, ...danger.git.created_files, ...danger.git.deleted_files];
for (const file of files.filter((name) => name.startsWith('auth/'))) fail(file + ' needs a review');
`;
const DANGERFILE = `${PATH_RULE}
schedule(async () => {
  const { dependencies } = await danger.git.JSONDiffForFile('package.json');
  for (const name of dependencies?.added ?? []) fail('adds the dependency ' + name);
});
`;
/** Danger's own JSON diff compares only commits. */
const STAGED_DANGERFILE = `${PATH_RULE}
const { execFileSync } = require('child_process');
const [before, after] = ['HEAD:', ':'].map((side) => JSON.parse(execFileSync('git', ['show', side + 'package.json'])));
for (const name in after.dependencies) if (!(name in before.dependencies)) fail('adds the dependency ' + name);
`;

const scratch = mkdtempSync(join(tmpdir(), 'gatehouse-bench-'));
const env = { PATH: process.env.PATH, HOME: scratch, GATEHOUSE_HOME: join(scratch, 'home') };

function installDanger(): string {
  const home = process.env.DANGER_HOME ?? join(scratch, 'danger');
  const program = join(home, 'node_modules/danger/distribution/commands/danger.js');
  if (!existsSync(program))
    execFileSync('npm', ['install', '--prefix', home, '--ignore-scripts', 'danger@14']);
  return program;
}

const pathOf = (index: number) => (index < 2 ? `auth/m${index}.js` : `src/p${index % 500}/m${index}.js`);
const moduleOf = (index: number, step: number) =>
  Array.from(
    { length: 20 },
    (_, at) => `export function f${at}(a) {\n  return a + ${index + (at === 9 ? step : 0)};\n}\n`,
  ).join('');

async function repository(size: number, changed: number): Promise<string> {
  const root = join(scratch, `${size}-${changed}`);
  const write = (path: string, text: string) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  };
  const git = gitIn(root);
  const stage = async (count: number, step: number, dependencies: object) => {
    for (let index = 0; index < count; index++) write(pathOf(index), moduleOf(index, step));
    write('package.json', JSON.stringify({ dependencies }, null, 2));
    // Git reads a file again for as long as it is no older than the index.
    await new Promise((resolve) => setTimeout(resolve, 1100));
    await git('add -A');
  };
  write('gatehouse.yaml', "review: ['auth/**']\ngates: [dependency-review]\n");
  write('dangerfile.js', DANGERFILE);
  write('staged.js', STAGED_DANGERFILE);
  await git('init -q -b main');
  await stage(size, 0, { a: '1' });
  await git('commit -q -m start');
  await git('checkout -q -b work');
  await stage(changed - 1, 1, { a: '1', 'left-pad': '1' });
  return root;
}

const judging = (cwd: string, args: string[]) => () =>
  timed(() => {
    const { stdout, stderr } = spawnSync(process.execPath, args, {
      cwd,
      env,
      encoding: 'utf8',
      maxBuffer: Infinity,
    });
    if (!stdout.includes('auth/m1.js') || !stdout.includes('adds the dependency left-pad'))
      throw new Error(`${args[0]} missed a finding:\n${stdout}${stderr}`);
  });

async function main() {
  const danger = installDanger();
  const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [1000, 50_000];
  const jobs = [...sizes.map((size) => [size, 20]), [5000, 500], [5000, 5000]];
  const rows = [];
  for (const [size, changed] of jobs) {
    const root = await repository(size, changed);
    const compare = async (change: string, our: string[], their: string[]) => {
      const { ours, theirs } = await interleaved(
        {
          ours: judging(root, [CLI, 'gate', '--no-tests', ...our]),
          theirs: judging(root, [danger, 'local', '--base', 'main', ...their]),
        },
        changed > 20 ? 3 : 15,
      );
      const times = { 'danger, ms': theirs, 'gate, ms': ours, ratio: theirs / ours };
      rows.push({ files: size, changed, change, ...times, load: loadavg()[0] });
    };
    await compare('staged', ['--staged'], ['--staging', '--dangerfile', 'staged.js']);
    await gitIn(root)('commit -q -m change');
    await compare('branch', ['--base', 'main'], []);
  }
  printTable('Judging a change without the tests', rows);
  if (existsSync(join(env.GATEHOUSE_HOME, 'copies'))) throw new Error('A copy was made.');
}

void main().finally(() => rmSync(scratch, { recursive: true, force: true }));
