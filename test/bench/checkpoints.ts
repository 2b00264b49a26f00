// Checkpoints beside replays of four peers' git commands: `npm run bench -- checkpoints [FILES…]`.
// The repository has files of 4 KB, 100 to a folder, packed as a clone is. Three files are edited each time.
import { execFileSync } from 'node:child_process';
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { RunTree } from '../../core/loop/tree';
import { describeChanges, patchFingerprint } from '../../core/workspace/diff';
import { openWorkspace } from '../../core/workspace/workspace';
import { PEERS, gitIn } from './checkpoint-peers';
import { interleaved, printTable, timed } from './measure';
import { CLI } from '../support/built';

/** Roo Code's first snapshot copies every file: it is taken once, and not at all past this size. */
const ROO_LIMIT = 50_000;
const pathOf = (file) => `p${Math.floor(file / 5000)}/m${Math.floor(file / 100)}/f${file}.ts`;

async function makeRepository(root, size) {
  const commit = [`commit refs/heads/main\ncommitter b <b@example.com> 0 +0000\ndata 0\n`];
  const git = gitIn(root);
  mkdirSync(root);
  await git('init -q -b main');
  for (let start = 0; start < size; start += 50_000) {
    const parts = [...commit, start > 0 ? 'from refs/heads/main^0\n' : ''];
    for (let file = start; file < Math.min(size, start + 50_000); file++) {
      const text = `export const value${file} = ${(file * 2654435761) % 1e9};\n`.repeat(200).slice(0, 4096);
      parts.push(`M 644 inline ${pathOf(file)}\ndata 4096\n${text}\n`);
    }
    await git('fast-import --quiet --depth=0', parts.join(''));
  }
  await git('reset -q --hard');
  // An index as new as its files would make every tool read them again.
  await sleep(2500);
  await git('status --porcelain');
}

function gatehouse(root, store) {
  let opened;
  const open = () => {
    process.env.GATEHOUSE_HOME = store;
    return (opened ??= openWorkspace(root));
  };
  return {
    open,
    snapshot: async () => (await (await open()).snapshot()).id,
    restore: async (id) => (await open()).restore(id),
  };
}

/** One attempt of a model that fails, through the loop's own account of the tree and in the order of its phases. */
async function attempt(workspace, step, edits) {
  const tree = new RunTree(workspace, 'bench', () => Promise.resolve(), { start: step, step });
  const describe = async () => describeChanges(workspace, await workspace.changes(step, tree.latest));
  await tree.openTo('user');
  await tree.write(edits);
  patchFingerprint(await workspace.changes(step, tree.latest));
  // For the record, for the Guards, and after the tests for the next prompt.
  await describe();
  await describe();
  await tree.openTo('commands');
  await describe();
  await tree.discard(1);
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
    const time = await work(paths, before);
    if (String(read()) !== String(before)) throw new Error('A restore left a file changed.');
    return time;
  };
  const race = (entries, work, rounds?) =>
    interleaved(Object.fromEntries(entries.map(([name, tool]) => [name, () => work(tool, name)])), rounds);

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
  const failed = await race(
    tools,
    (tool, name) =>
      undoing(async (paths, texts) => {
        const step = await tool.snapshot();
        if (name !== 'Gatehouse') {
          return timed(async () => {
            const id = await tool.snapshot();
            edit(paths);
            await tool.restore(id);
          });
        }
        const edits = paths.map((path, at) => ({
          path,
          expected: Buffer.from(texts[at]),
          bytes: Buffer.from(`${texts[at]}// ${round}\n`),
        }));
        return timed(async () => attempt(await tool.open(), step, edits));
      }),
    rounds,
  );

  const rows = {
    'First snapshot': first,
    'Next snapshot': snapshot,
    Restore: restore,
    'One failed attempt': failed,
  };
  printTable(
    `${size.toLocaleString('en')} files, median ms. For a peer, an attempt is one snapshot and one restore.`,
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
