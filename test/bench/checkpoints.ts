// Checkpoints beside replays of four peers' git commands: `npm run bench -- checkpoints [FILES…]`.
// Three files are edited each time.
import { execFileSync } from 'node:child_process';
import { appendFileSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

import { openWorkspace } from '../../core/workspace/workspace';
import { PEERS } from './checkpoint-peers';
import { makeRepository, pathOf } from './large-repository';
import { interleaved, printTable, timed } from './measure';
import { CLI } from '../support/built';

/** Roo Code's first snapshot copies every file: it is taken once, and not at all past this size. */
const ROO_LIMIT = 50_000;

function gatehouse(root, store) {
  let opened;
  const open = () => {
    process.env.GATEHOUSE_HOME = store;
    return (opened ??= openWorkspace(root));
  };
  return {
    snapshot: async () => (await (await open()).snapshot()).id,
    restore: async (id) => (await open()).restore(id),
  };
}

async function measure(scratch, size) {
  const root = join(scratch, 'project');
  await makeRepository(root, size);
  const makers = Object.entries({ Gatehouse: gatehouse, ...PEERS }).filter(
    ([name]) => name !== 'Roo Code' || size <= ROO_LIMIT,
  );
  let [stores, round] = [0, 0];
  const newStore = () => join(scratch, `store-${stores++}`);
  const nextFiles = () => [1, 2, 3].map(() => pathOf((++round * 7919) % size));
  const edit = (paths = nextFiles()) =>
    paths.forEach((path) => appendFileSync(join(root, path), `// ${round}\n`));
  /** Runs work that must leave the files as it found them. */
  const undoing = async (work) => {
    const paths = nextFiles();
    const read = () => paths.map((path) => readFileSync(join(root, path), 'utf8'));
    const before = read();
    const time = await work(paths);
    if (String(read()) !== String(before)) throw new Error('A restore left a file changed.');
    return time;
  };
  const race = (entries, work, rounds?) =>
    interleaved(Object.fromEntries(entries.map(([name, tool]) => [name, () => work(tool)])), rounds);

  edit();
  const rounds = size > ROO_LIMIT ? 3 : 7;
  const first = await race(
    makers.filter(([name]) => name !== 'Roo Code'),
    (make) => timed(make(root, newStore()).snapshot),
    rounds,
  );
  const tools = makers.map(([name, make]) => [name, make(root, newStore())]);
  for (const [name, tool] of tools) {
    const time = await timed(tool.snapshot);
    first[name] ??= time;
  }
  const snapshot = await race(tools, (tool) => (edit(), timed(tool.snapshot)), rounds);
  const restore = await race(
    tools,
    (tool) =>
      undoing(async (paths) => {
        const id = await tool.snapshot();
        edit(paths);
        return timed(() => tool.restore(id));
      }),
    rounds,
  );

  const rows = {
    'First snapshot': first,
    'Next snapshot': snapshot,
    Restore: restore,
  };
  printTable(
    `${size.toLocaleString('en')} files, median ms. `,
    Object.entries(rows).map(([Job, { Gatehouse, ...peers }]) => ({
      Job,
      Gatehouse,
      ...peers,
      'Fastest peer / Gatehouse': Math.min(...Object.values(peers)) / Gatehouse,
    })),
  );
  if (existsSync(CLI)) await measureCli(root, edit, newStore());
}

async function measureCli(root, edit, home) {
  const report = join(dirname(home), 'peak');
  const preload = join(dirname(home), 'peak.cjs');
  writeFileSync(
    preload,
    `process.on('exit', () => require('fs').writeFileSync(${JSON.stringify(report)}, '' + process.resourceUsage().maxRSS))`,
  );
  const env = { ...process.env, GATEHOUSE_HOME: home };
  const node = (...args) =>
    execFileSync(process.execPath, ['-r', preload, ...args], { cwd: root, env, encoding: 'utf8' });
  const cli = (...args) => JSON.parse(node(CLI, 'checkpoint', ...args, '--json'));
  const peaks = {};
  const job = (name, work) => async () => {
    edit();
    const time = await timed(work);
    peaks[name] = Number(readFileSync(report, 'utf8')) / 1024;
    return time;
  };
  let id;
  const first = await job('First create', () => ({ id } = cli('create')))();
  const jobs = {
    create: () => cli('create'),
    restore: () => cli('restore', id),
    'Node alone': () => node('-e', ''),
  };
  const times = await interleaved(
    Object.fromEntries(Object.entries(jobs).map(([name, work]) => [name, job(name, work)])),
    5,
  );
  const rows = Object.entries({ 'First create': first, ...times });
  printTable(
    'The CLI, in a new process each time',
    rows.map(([Job, ms]) => ({ Job, ms, 'Peak MB': peaks[Job] })),
  );
}

async function main() {
  for (const size of process.argv.length > 2 ? process.argv.slice(2).map(Number) : [1000, 50_000]) {
    const scratch = mkdtempSync(join(tmpdir(), 'gatehouse-bench-'));
    try {
      await measure(scratch, size);
    } finally {
      rmSync(scratch, { recursive: true, force: true });
    }
  }
}

void main();
