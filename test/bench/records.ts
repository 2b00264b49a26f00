// Times the commands that read run records, through the built CLI, at the usual size and at ten times that.
// `npm run bench -- records 1` does only the usual size.
// No other tool reads these records, so the yardstick is a bare Node script that only parses the same logs.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathsOf, runsFolder } from '../../core/track/paths';
import { saveSummary, summaryOf } from '../../core/track/summary';
import { viewOf } from '../../core/track/view';
import { createRedactor } from '../../core/secrets/redact';

import { attemptEvents, events, record, timed as withTimes, writeLog } from '../support/records';
import { interleaved, printTable, timed } from './measure';
import { CLI } from '../support/built';

const ROUNDS = 5;
const STATES = ['progress', 'thrashing', 'stalled', 'progress'];
const PARSE_EVERY_LOG = `const fs = require('fs'), folder = process.argv[1];
for (const name of fs.readdirSync(folder)) if (name.endsWith('.jsonl'))
  for (const line of fs.readFileSync(folder + '/' + name, 'utf8').split('\\n')) if (line) JSON.parse(line);`;

const scratch = mkdtempSync(join(tmpdir(), 'gatehouse-bench-'));
process.env.GATEHOUSE_HOME = join(scratch, 'home');

function newProject(name: string): string {
  const root = join(scratch, name);
  mkdirSync(root);
  return root;
}

function runOf(attempts: number, run = 'run') {
  const each = Array.from({ length: attempts }, (_, index) =>
    attemptEvents(index + 1, STATES[index % STATES.length]),
  );
  return [events.start({ run }), ...each.flat(), events.end({ run })];
}

const node = (cwd: string, args: string[]) => () =>
  timed(() => execFileSync(process.execPath, args, { cwd, maxBuffer: Infinity }));

async function compare(size: string, root: string, commands: string[]) {
  const { start, parse, ...ours } = await interleaved(
    {
      start: node(root, ['-e', '']),
      parse: node(root, ['-e', PARSE_EVERY_LOG, runsFolder(root)]),
      ...Object.fromEntries(commands.map((command) => [command, node(root, [CLI, ...command.split(' ')])])),
    },
    ROUNDS,
  );
  return Object.entries(ours).map(([command, ms]) => ({
    size,
    command,
    ms,
    'empty Node, ms': start,
    'only parsing, ms': parse,
    'parsing ÷ ours': parse / ms,
  }));
}

async function manyRuns(count: number) {
  const root = newProject(`runs-${count}`);
  for (let index = 0; index < count; index++) {
    const run = index.toString(16).padStart(10, '0');
    const log = withTimes(runOf(1 + (index % 12), run), Date.now() - index * 3_600_000);
    const paths = pathsOf(root, writeLog(root, log, run));
    mkdirSync(paths.folder);
    saveSummary(paths, summaryOf(viewOf(log)));
  }
  return compare(`${count} runs`, root, ['runs', 'report', 'stats', 'decide sensitive-data-stop --replay']);
}

async function longRun(attempts: number) {
  const root = newProject(`attempts-${attempts}`);
  const run = runOf(attempts);
  const ms = await timed(() => record(root, run, { redact: createRedactor({}).redact }));
  console.log(`Recording ${run.length} events, with redaction: ${(ms / run.length).toFixed(2)} ms each`);
  return compare(`${attempts} attempts`, root, ['report', 'report --format html']);
}

async function main() {
  const scales = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [1, 10];
  const rows = [];
  for (const scale of scales) rows.push(await manyRuns(1000 * scale), await longRun(200 * scale));
  printTable('Reading run records', rows.flat());
}

void main().finally(() => rmSync(scratch, { recursive: true, force: true }));
