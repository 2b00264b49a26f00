// Takes a project on each toolchain from a wrong attempt to the right one through the built CLI, twice: in a new
// copy, and in the same one refreshed. Meanwhile its user edits, commits, and runs a server that writes to SQLite.
// Afterwards all of that must be intact, and no other file in the project or beside it may have been touched.
//
//   npx tsx test/stress/toolchains.ts [NAME…]
//
// It installs packages from their registries. A project whose compiler is missing is reported as skipped.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  appendFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  readdirSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import which from 'which';
import { CLI } from '../support/built';
import { PROJECTS } from './toolchains-projects';

const SERVER = `
import select, sqlite3, sys
db = sqlite3.connect('dev.db', isolation_level=None)
db.executescript('pragma journal_mode=wal; pragma wal_autocheckpoint=20; create table if not exists rows(text); delete from rows')
count = 0
while not select.select([sys.stdin], [], [], 0.01)[0]:
    db.execute('insert into rows values (randomblob(500))')
    count += 1
    print(count, file=open('dev.log', 'a'))
other = sqlite3.connect('dev.db')
print(other.execute('select count(*) from rows').fetchone()[0] == count and other.execute('pragma integrity_check').fetchone()[0])
`;
const READS_DATABASE = `python3 -c "import sqlite3; assert sqlite3.connect('dev.db').execute('pragma integrity_check').fetchone()[0] == 'ok'"`;
const GIT_USER = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((role) => [
    [`GIT_${role}_NAME`, 'User'],
    [`GIT_${role}_EMAIL`, 'user@example.com'],
  ]),
);

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'gatehouse-toolchains-')));
const sh = (script, cwd, env = process.env) =>
  execFileSync('sh', ['-ec', script], { cwd, env, encoding: 'utf8', stdio: 'pipe' });

/** Installs a project's package managers, and gives the PATH that has them. */
function pathWith({ tools = {}, pythonTools = [] as string[] }, folder) {
  mkdirSync(folder);
  for (const name of Object.values<string>(tools)) sh(`npm install --prefix . ${name}`, folder);
  for (const name of pythonTools)
    sh(`python3 -m venv py; py/bin/pip install ${name}; ln -s py/bin/${name} .`, folder);
  return `${folder}:${folder}/node_modules/.bin:${process.env.PATH}`;
}

/** The change time of every file, which any write moves. */
function stampsUnder(folder, stamps = new Map()) {
  for (const name of readdirSync(folder).filter((each) => each !== '.git' && !each.startsWith('dev.'))) {
    const stats = lstatSync(join(folder, name));
    if (stats.isDirectory()) stampsUnder(join(folder, name), stamps);
    else stamps.set(join(folder, name), stats.ctimeMs);
  }
  return stamps;
}

async function repair(project, { folder, parent, root, env }, round) {
  const agent = join(folder, `agent-${round}`);
  const text = readFileSync(join(root, project.source), 'utf8');
  const turn = (sign, run) => ({ write: { [project.source]: text.replace('a - b', `a ${sign} b`) }, run });
  const waits = `touch ${agent}/working; until [ -e ${agent}/go ]; do sleep 0.05; done`;
  mkdirSync(agent);
  const first = [project.agentRuns ?? 'true', READS_DATABASE, waits]
    .map((step) => `{ ${step}; }`)
    .join(' && ');
  writeFileSync(join(agent, 'turns.json'), JSON.stringify([turn('*', first), turn('+', 'true')]));
  const cogs = [{ id: 'agent', command: `node ${resolve('test/support/scripted-agent.cjs')} ${agent}` }];
  writeFileSync(
    join(root, 'gatehouse.yaml'),
    JSON.stringify({ test: project.test, cogs, limits: { attempts: 2 } }),
  );
  assert.throws(() => sh(project.test, root, env), 'The tests pass before the repair.');
  sh('git add -A; git commit -qm Ready; echo draft >> draft.txt', root, env);
  const branches = () => sh('git for-each-ref; git submodule status', root, env);

  const before = stampsUnder(parent);
  const server = spawn('python3', ['-c', SERVER], { cwd: root, stdio: ['pipe', 'pipe', 'inherit'] });
  const verdict = once(server.stdout, 'data');
  let output = '';
  let committed;
  try {
    while (!existsSync(join(root, 'dev.log'))) await sleep(20);
    const run = spawn(process.execPath, [CLI, 'run'], { cwd: root, env });
    for (const stream of [run.stdout, run.stderr]) stream.on('data', (chunk) => (output += chunk));
    const ended = once(run, 'close');
    while (!existsSync(join(agent, 'working')) && run.exitCode === null) await sleep(20);
    sh('echo committed >> notes.txt; git add notes.txt; git commit -qm Mine', root, env);
    appendFileSync(join(root, 'notes.txt'), 'unsaved\n');
    committed = branches();
    writeFileSync(join(agent, 'go'), '');
    assert.equal((await ended)[0], 0, output);
  } finally {
    server.stdin.end();
  }
  assert.equal(String(await verdict).trim(), 'ok', "The server's rows are not all there.");
  const after = stampsUnder(parent);
  const touched = [...new Set([...before.keys(), ...after.keys()])].filter(
    (path) => before.get(path) !== after.get(path),
  );
  assert.deepEqual(new Set(touched), new Set([project.source, 'notes.txt'].map((path) => join(root, path))));
  assert.equal(branches(), committed);
  const status = sh('git status --porcelain', root, env).trimEnd().split('\n');
  assert.deepEqual(
    new Set(status.map((line) => line.slice(3))),
    new Set([project.source, 'draft.txt', 'notes.txt']),
  );
  assert.ok(readFileSync(join(root, 'notes.txt'), 'utf8').endsWith('committed\nunsaved\n'));
  assert.ok(existsSync(join(agent, 'prompt-1')), `The wrong attempt passed.\n${output}`);
  for (const prompt of ['prompt-0', 'prompt-1']) {
    assert.ok(
      !readFileSync(join(agent, prompt), 'utf8').includes(root),
      "A prompt holds the project's path.",
    );
  }
  if (process.env.VERBOSE) console.log(output);
  // The user builds what was handed over, and breaks it again.
  sh(project.test, root, env);
  await sleep(1100);
  writeFileSync(join(root, project.source), text);
  rmSync(join(root, 'dev.log'));
}

async function trial(name, project) {
  const folder = join(scratch, name);
  const parent = join(folder, 'work');
  const root = join(parent, 'project');
  const ignored = `${project.files['.gitignore'] ?? ''}dev.*\n*.out\n`;
  for (const [path, text] of Object.entries<string>({ ...project.files, '.gitignore': ignored })) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  const path = pathWith(project, join(folder, 'tools'));
  const own = project.env?.({ root, parent, path });
  const env = { ...process.env, ...GIT_USER, GATEHOUSE_HOME: join(folder, 'home'), PATH: path, ...own };
  sh(`git init -q -b main; git add -A; git commit -qm Start; ${project.warm ?? ''}`, root, env);
  for (const round of [1, 2]) await repair(project, { folder, parent, root, env }, round);
  rmSync(folder, { recursive: true });
}

async function main() {
  const chosen = process.argv.slice(2);
  for (const name of chosen.length > 0 ? chosen : Object.keys(PROJECTS)) {
    const missing = PROJECTS[name].needs?.find((tool) => !which.sync(tool, { nothrow: true }));
    const outcome = missing
      ? `skipped: there is no ${missing}`
      : await trial(name, PROJECTS[name]).then(
          () => 'ok',
          (error) => (
            (process.exitCode = 1),
            `FAILED, and kept in ${join(scratch, name)}\n${error.message}${error.stdout ?? ''}`
          ),
        );
    console.log(`${name}: ${outcome}`);
  }
  if (!process.exitCode) rmSync(scratch, { recursive: true });
}

void main();
