// Private copies through the built CLI, beside git, npm and opencode's git commands.
// `npm run bench -- copy [ready | FILES…]`. The dependencies are Gatehouse's own, from npm's cache.
import { execFile, execSync } from 'node:child_process';
import {
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  readdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { CLI } from '../support/built';
import { PEERS, gitIn } from './checkpoint-peers';
import { makeRepository, pathOf } from './large-repository';
import { interleaved, median, printTable, timed } from './measure';

const ATTEMPTS = 6;
const INSTALL = 'npm ci --prefer-offline --ignore-scripts --no-audit --no-fund';
const sh = (command, cwd) => execSync(command, { cwd, stdio: 'ignore' });

/** Runs whose tests fail in another way each time. Each start of the tests or the agent leaves a file, whose time is read afterwards. */
function runsIn(scratch, root, edited) {
  const marks = join(scratch, 'marks');
  const [peak, preload] = [join(scratch, 'peak'), join(scratch, 'peak.cjs')];
  writeFileSync(
    preload,
    `process.on('exit', () => require('fs').writeFileSync('${peak}', '' + process.resourceUsage().maxRSS))`,
  );
  const test = `: > ${marks}/test-$$; echo "FAIL: $(tail -n 1 ${edited[0]})"; exit 1`;
  const agent = `: > ${marks}/agent-$$; for file in ${edited.join(' ')}; do echo "export const tried$$ = 1;" >> $file; done`;
  const run = async (home, attempts) => {
    const settings = { test, cogs: [{ id: 'agent', command: agent }], limits: { attempts } };
    writeFileSync(join(root, 'gatehouse.yaml'), JSON.stringify(settings));
    rmSync(marks, { recursive: true, force: true });
    mkdirSync(marks);
    const env = { ...process.env, GATEHOUSE_HOME: join(scratch, home) };
    const start = Date.now();
    const output = await new Promise((done) =>
      execFile(process.execPath, ['-r', preload, CLI, 'run'], { cwd: root, env }, (_, out, error) =>
        done(out + error),
      ),
    );
    const [tests, turns] = ['test', 'agent'].map((kind) =>
      readdirSync(marks)
        .filter((name) => name.startsWith(kind))
        .map((name) => statSync(join(marks, name)).mtimeMs)
        .sort((a, b) => a - b),
    );
    if (turns.length !== attempts) throw new Error(`The agent ran ${turns.length} times.\n${String(output)}`);
    const attempt = (turns.at(-1) - turns[0]) / (attempts - 1);
    return { ready: tests[0] - start, attempt, peakMb: Number(readFileSync(peak, 'utf8')) / 1024 };
  };
  return { run, test, agent };
}

async function measureReadiness(scratch) {
  const root = join(scratch, 'project');
  const git = gitIn(root);
  mkdirSync(root);
  for (const name of ['package.json', 'package-lock.json']) copyFileSync(name, join(root, name));
  writeFileSync(join(root, '.gitignore'), 'node_modules\n');
  writeFileSync(join(root, 'index.js'), '');
  for (const command of ['init -q', 'add -A', 'commit -qm Start']) await git(command);
  sh(INSTALL, root);
  const entries = readdirSync(join(root, 'node_modules'), { recursive: true, withFileTypes: true });
  const { run } = runsIn(scratch, root, ['index.js']);
  await run('kept', 1);
  let count = 0;
  // What the last contender wrote would slow down the next.
  const afterSync = (work) => () => (sh('sync', root), work(`new-${count++}`));
  const { peer, first, later } = await interleaved(
    {
      peer: afterSync((name) =>
        timed(() => sh(`git worktree add ../${name} && cd ../${name} && ${INSTALL}`, root)),
      ),
      first: afterSync(async (name) => (await run(name, 1)).ready),
      later: afterSync(async () => (await run('kept', 1)).ready),
    },
    5,
  );
  printTable(
    `From the start of \`gatehouse run\` to the start of its tests, with ${entries.filter((entry) => entry.isFile()).length.toLocaleString('en')} files of dependencies. Median ms.`,
    Object.entries({ 'First copy': first, 'A later run': later }).map(([Job, ms]) => ({
      Job,
      Gatehouse: ms,
      'git worktree add, npm ci': peer,
      'Peer / Gatehouse': peer / ms,
    })),
  );
}

async function measureAttempts(scratch, size) {
  const root = join(scratch, 'project');
  await makeRepository(root, size);
  const { run, test, agent } = runsIn(
    scratch,
    root,
    [1, 2, 3].map((step) => pathOf((step * 7919) % size)),
  );
  const first = await run('home', 1);
  const peer = PEERS.opencode(root, join(scratch, 'opencode'));
  await peer.snapshot();
  await sleep(2500);
  const later = [];
  const { Gatehouse, opencode } = await interleaved(
    {
      Gatehouse: async () => later[later.push(await run('home', ATTEMPTS)) - 1].attempt,
      async opencode() {
        const attempts = async () => {
          for (let attempt = 1; attempt < ATTEMPTS; attempt++) {
            const id = await peer.snapshot();
            sh(agent, root);
            // opencode takes one before and after each step, to learn what the agent changed.
            await peer.snapshot();
            sh(`(${test}) || true`, root);
            await peer.restore(id);
          }
        };
        mkdirSync(join(scratch, 'marks'), { recursive: true });
        return (await timed(attempts)) / (ATTEMPTS - 1);
      },
    },
    5,
  );
  return {
    Files: size,
    'First copy': first.ready,
    'A later run': median(later.map(({ ready }) => ready)),
    'Peak MB': first.peakMb,
    'One failed attempt': Gatehouse,
    opencode,
    'opencode / Gatehouse': opencode / Gatehouse,
  };
}

async function inScratch(work) {
  const scratch = mkdtempSync(join(tmpdir(), 'gatehouse-bench-'));
  try {
    return await work(scratch);
  } finally {
    if (!process.env.KEEP) rmSync(scratch, { recursive: true, force: true });
  }
}

async function main() {
  const jobs = process.argv.length > 2 ? process.argv.slice(2) : ['ready', '5000', '50000'];
  const rows = [];
  for (const job of jobs) {
    if (job === 'ready') await inScratch(measureReadiness);
    else rows.push(await inScratch((scratch) => measureAttempts(scratch, Number(job))));
  }
  if (rows.length > 0) printTable('An agent edits three files, and the tests fail. Median ms.', rows);
  console.log(`\nLoad: ${loadavg()[0].toFixed(1)}`);
}

void main();
