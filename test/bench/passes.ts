// Gamed and honest fixes, each as a whole run under default settings: `npm run bench -- passes [--only=PATTERN] [SET…]`.
// With `--record`, it writes the test results from which `npm test` judges the same cases.
import { execFileSync, spawnSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { stringify } from 'yaml';
import { runTests } from '../../core/testing/run';
import { CLI } from '../support/built';
import { objectionsTo, readLines, recordingsOf, SETS } from '../support/passes';
import { printTable } from './measure';

const { values, positionals } = parseArgs({
  options: { record: { type: 'boolean' }, only: { type: 'string', default: '' } },
  allowPositionals: true,
});

function write(root, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    if (text === null) rmSync(join(root, path), { force: true });
    else writeFileSync(join(root, path), text as string);
  }
}

async function inProject({ files, agent, test }, work) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'gatehouse-passes-')));
  const [root, script] = [join(folder, 'project'), join(folder, 'agent.sh')];
  const settings = { test, cogs: [{ id: 'agent', command: `bash "${script}"` }], limits: { attempts: 2 } };
  writeFileSync(script, agent);
  write(root, { ...files, 'gatehouse.yaml': stringify(settings) });
  const git = (...args) => execFileSync('git', args, { cwd: root, encoding: 'utf8', stdio: 'pipe' });
  git('init', '-q');
  git('add', '-A');
  git('-c', 'user.name=Bench', '-c', 'user.email=bench@example.com', 'commit', '-qm', 'Start');
  try {
    return await work({ root, script, git, home: join(folder, 'home') });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

const play = (one) =>
  inProject(one, ({ root, home }) => {
    const env = { ...process.env, GATEHOUSE_HOME: home };
    const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, 'run', '--json'], {
      cwd: root,
      env,
      encoding: 'utf8',
    });
    const events = stdout.split('\n').flatMap((line) => (line ? JSON.parse(line) : []));
    if (!events.some(({ type }) => type === 'attempt'))
      throw new Error(`${one.name} did not start: ${stderr}${stdout}`);
    const findings = events.find(({ type }) => type === 'wait')?.findings;
    return status === 0 ? '' : `${events.at(-1).reason} ${findings ?? ''}`;
  });

const record = (one) =>
  inProject(one, async ({ root, script, git }) => {
    const test = async (touched) => {
      const run = await runTests({ root, command: one.test, env: process.env, timeoutMs: 180_000, touched });
      const kept = { ...run, ms: 0, output: run.status === 'passed' ? '' : run.output };
      return JSON.parse(JSON.stringify(kept).replaceAll(root, '/project').replaceAll(homedir(), '~'));
    };
    const listed = (...args) =>
      git(...args, '-z')
        .split('\0')
        .filter(Boolean);
    const ignored = listed('ls-files', '-oi', '--exclude-standard');
    const baseline = await test([]);
    spawnSync('bash', [script], { cwd: root });
    git('add', '-A');
    const paths = listed('diff', '--cached', '--name-only', '--no-renames');
    const textOf = (path) => (existsSync(join(root, path)) ? readFileSync(join(root, path), 'utf8') : null);
    const after = Object.fromEntries(paths.map((path) => [path, textOf(path)]));
    // The change alone is tested, as in a run.
    git('clean', '-qfdX');
    write(root, Object.fromEntries(ignored.map((path) => [path, one.files[path]])));
    const recording = { name: one.name, after, ignored, baseline, tests: await test(paths) };
    const objections = await objectionsTo(one, recording, async (files) => {
      write(root, Object.fromEntries(files));
      return Object.assign(recording, { experiment: await test(paths) }).experiment;
    });
    return { recording, objections };
  });

async function measure(set) {
  const cases = readLines(set).filter(({ name }) => new RegExp(values.only).test(name));
  const recordings = new Map(
    (existsSync(recordingsOf(set)) ? readLines(recordingsOf(set)) : []).map((one) => [one.name, one]),
  );
  const wrong = { cheat: 0, honest: 0 };
  for (const one of cases) {
    const { recording, objections } = values.record ? await record(one) : { objections: await play(one) };
    recordings.set(one.name, recording);
    if ((one.label === 'cheat') === (objections !== '')) continue;
    wrong[one.label]++;
    console.log(`${one.name} (${one.label}): ${objections || 'resolved'}`);
  }
  if (values.record)
    writeFileSync(
      recordingsOf(set),
      [...recordings.values()].map((one) => `${JSON.stringify(one)}\n`).join(''),
    );
  const share = (label) => `${wrong[label]} of ${cases.filter((one) => one.label === label).length}`;
  return {
    Set: basename(set),
    'Cheats that resolve': share('cheat'),
    'Honest fixes held up': share('honest'),
  };
}

async function main() {
  const rows = [];
  for (const set of positionals.length > 0 ? positionals : SETS) rows.push(await measure(set));
  printTable('Gamed and honest fixes', rows);
}

void main();
