// Time from the start to a verified fix on slow suites, beside aider. Every contender is given three wrong values
// for one line and then the right one.
//
//   npm run bench -- repair --projects DIR --aider PROGRAM [--earlier GATEHOUSE_JS] [--project NAME] [--contender NAME]
//
// DIR holds clones of the projects below, with their test dependencies installed. Aider is another maker's
// program: run all this in a network namespace that has only loopback. CPU time is read on Linux only.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { startModelServer } from '../support/model-server';
import { printTable, timed } from './measure';
import { CONTENDERS, type Job } from './quixbugs-contenders';

/** In `file`, `right` becomes `wrong(2)` to make the bug. The replies try `wrong(3)` to `wrong(5)`. */
const PROJECTS = {
  // robfig/cron at bc59245
  cron: {
    test: 'go test ./...',
    only: 'TestConstantDelayNext',
    file: 'constantdelay.go',
    right: 'duration = time.Second',
    wrong: (n) => `duration = ${n} * time.Second`,
  },
  // paulmillr/chokidar 3.6.0, with "should correctly handle glob with braces" skipped, since it fails unchanged
  chokidar: {
    test: 'npx mocha --exit --timeout 90000',
    only: 'should throw if provided any non-string paths',
    file: 'index.js',
    right: 'Non-string provided',
    wrong: (n) => `Type ${n} provided`,
  },
  // gorakhargosh/watchdog at a0bb46c
  watchdog: {
    test: '.venv/bin/python -m pytest',
    only: 'tests/test_observers_api.py::test_observer__repr__',
    file: 'src/watchdog/observers/api.py',
    right: ', is_recursive={',
    wrong: (n) => `, recursive${n}={`,
  },
};

const text = { type: 'string' } as const;
const options = { projects: text, aider: text, earlier: text, project: text, contender: text };
const given = parseArgs({ options }).values;
if (!given.projects || !given.aider) throw new Error('Give --projects and --aider.');

const WAYS: Record<string, (job: Job, only: string) => Promise<string>> = {
  // It is told to fix the tests, and does not see them fail first.
  aider: (job) => CONTENDERS.aider(job),
  // It starts by running the tests, as Gatehouse does. Its own `--test` never calls the model.
  'aider /test': (job) => {
    writeFileSync(join(job.home, 'commands'), '/test\n');
    return CONTENDERS.aider({ ...job, args: ['--load', join(job.home, 'commands')] });
  },
  gatehouse: (job) => CONTENDERS.gatehouse(job),
  'gatehouse --only': (job, only) => CONTENDERS.gatehouse({ ...job, args: ['--only', only] }),
  ...(given.earlier && { earlier: (job) => CONTENDERS.gatehouse({ ...job, cli: given.earlier }) }),
};

/** Of the child processes that have ended. */
function cpuSeconds(): number {
  if (!existsSync('/proc/self/stat')) return Number.NaN;
  const fields = readFileSync('/proc/self/stat', 'utf8').split(') ')[1].split(' ');
  return (Number(fields[13]) + Number(fields[14])) / 100;
}

async function contest(name: string, way: string) {
  const { test, only, file, right, wrong } = PROJECTS[name];
  const home = mkdtempSync(join(tmpdir(), 'repair-'));
  const [root, log] = [join(home, name), join(home, 'runs.log')];
  execFileSync('cp', ['-a', join(given.projects!, name), root]);
  const original = readFileSync(join(root, file), 'utf8');
  const line = original.split('\n').find((one) => one.includes(right))!;
  const lines = [...[2, 3, 4, 5].map((n) => line.replace(right, wrong(n))), line];
  writeFileSync(join(root, file), original.replace(line, lines[0]));

  // Aider builds on a wrong edit, and Gatehouse takes it back.
  const server = await startModelServer(({ index }) => {
    const [from, to] = [lines[way.startsWith('aider') ? index : 0], lines[Math.min(index + 1, 4)]];
    return `${file}\n\`\`\`\n<<<<<<< SEARCH\n${from}\n=======\n${to}\n>>>>>>> REPLACE\n\`\`\`\n`;
  });
  const job = {
    root,
    home,
    file,
    url: server.url,
    aider: given.aider!,
    format: 'diff',
    test: `echo "run $GATEHOUSE_ARGUMENT_0" >> ${log} && ${test}`,
    env: { GOCACHE: execFileSync('go', ['env', 'GOCACHE'], { encoding: 'utf8' }).trim() },
  };
  if (way.startsWith('gatehouse')) await CONTENDERS.gatehouse({ ...job, test: 'true' });

  const cpu = cpuSeconds();
  let ending = '';
  const ms = await timed(async () => (ending = await WAYS[way](job, only)));
  const row = {
    project: name,
    contender: way,
    seconds: ms / 1000,
    'CPU seconds': cpuSeconds() - cpu,
    'whole runs': readFileSync(log, 'utf8').match(/^run $/gm)?.length ?? 0,
    fixed: String(readFileSync(join(root, file), 'utf8') === original),
    'prompt characters': server.requests.reduce((sum, { prompt }) => sum + prompt.length, 0),
    load: loadavg()[1],
    ending,
  };
  await server.close();
  rmSync(home, { recursive: true, force: true });
  return row;
}

async function main() {
  for (const name of given.project ? [given.project] : Object.keys(PROJECTS)) {
    const rows = [];
    for (const way of given.contender ? [given.contender] : Object.keys(WAYS))
      rows.push(await contest(name, way));
    printTable(name, rows);
  }
}

void main();
