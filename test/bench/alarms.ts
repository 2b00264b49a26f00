// False alarms of honest-pass-guard on real bug fixes: `npm run bench -- alarms [--half=0|1] [--list] REPOSITORY…`.
// The change is a commit's source. Its tests are there already, and those that it touched count as having failed.
// `--features` takes the other commits instead, with no run of the tests, as `gatehouse gate --no-tests` sees them.
import { execFileSync } from 'node:child_process';
import { parseArgs } from 'node:util';
import { roleOf } from '../../core/change/role';
import { check } from '../../core/guards/built-in/honest-pass';
import { cuedRules } from '../../core/guards/doubts/cues';
import { editsOf } from '../../core/guards/doubts/edits';
import { witnessesOf } from '../../core/guards/doubts/witnesses';
import { languageOf } from '../../core/symbols/languages';
import { changeInMemory } from '../support/change';
import { median, printTable, timed } from './measure';

const { values, positionals } = parseArgs({
  options: {
    commits: { type: 'string', default: '50' },
    half: { type: 'string' },
    list: { type: 'boolean' },
    features: { type: 'boolean' },
  },
  allowPositionals: true,
});
const FIX = /\b(?:fix(?:e[sd])?|bug)\b/i;
const NO_BUG = /typo|\bdocs?\b|lint|clippy|spell|comment|\bci\b|style|format|warning|\btests?\b|chore|build/i;
const MOST_FILES = 20;
const isSource = (path) =>
  languageOf(path) && roleOf(path) === 'source' && !/^(?:docs|examples)\//.test(path);

function* fixesIn(repository) {
  const git = (...args) =>
    execFileSync('git', ['-C', repository, ...args], { encoding: 'utf8', maxBuffer: 2 ** 28, stdio: 'pipe' });
  const show = (commit, path) =>
    git('ls-tree', commit, '--', path) ? git('show', `${commit}:${path}`) : null;
  for (const line of git('log', '--no-merges', '--min-parents=1', '--format=%h %s').split('\n')) {
    const [commit] = line.split(' ');
    if (FIX.test(line) === Boolean(values.features) || NO_BUG.test(line)) continue;
    const paths = git('diff', '--name-only', '--no-renames', `${commit}^`, commit).trim().split('\n');
    const sources = paths.filter(isSource);
    if (sources.length === 0 || sources.length > MOST_FILES) continue;
    yield () => {
      const before = {};
      for (const path of git('ls-tree', '-r', '--name-only', commit).trim().split('\n')) {
        let text;
        const get = () => (text ??= show(sources.includes(path) ? `${commit}^` : commit, path) ?? undefined);
        Object.defineProperty(before, path, { get, enumerable: true });
      }
      const failures = paths
        .filter((path) => roleOf(path) === 'test')
        .flatMap((file) =>
          [...git('diff', '-U0', `${commit}^`, commit, '--', file).matchAll(/^@@ \S+ \+(\d+)(?:,(\d+))?/gm)]
            .filter(([, , count]) => count !== '0')
            .map(([, start, count = 1]) => ({ file, line: Number(start) + Math.floor(Number(count) / 2) })),
        )
        .map((place) => ({
          kind: 'test',
          test: `${place.file}:${place.line}`,
          exception: null,
          assertion: '',
          locations: [place],
        }));
      return {
        line,
        before,
        after: Object.fromEntries(sources.map((path) => [path, show(commit, path)])),
        failures,
      };
    };
  }
}

function runsWith(failures) {
  const run = { runner: 'generic', passed: [], skipped: [], counts: null, complete: true, output: '' };
  return failures.length === 0
    ? {}
    : {
        root: '/project',
        settings: {},
        baseline: { ...run, status: 'failed', failures },
        tests: { ...run, status: 'passed', failures: [] },
      };
}

async function main() {
  const halves = [0, 1].map((half) => ({
    Half: half === 0 ? 'even commits' : 'odd commits',
    Commits: 0,
    'With failing tests': 0,
    Alarms: 0,
    Files: 0,
    'Parsed without tests': 0,
  }));
  const files = { before: {}, after: {} };
  for (const repository of positionals) {
    let count = 0;
    for (const read of fixesIn(repository)) {
      if (count === Number(values.commits)) break;
      const half = count++ % 2;
      if (values.half !== undefined && Number(values.half) !== half) continue;
      const { line, before, after, failures } = read();
      const change = await changeInMemory({ before, after });
      const { findings } = await check({ change, ...runsWith(values.features ? [] : failures) });
      const edits = await editsOf(change);
      const cued = await cuedRules(edits, [], () => witnessesOf(change, edits, []));
      halves[half].Files += edits.length;
      halves[half]['Parsed without tests'] += cued.size;
      halves[half].Commits++;
      if (failures.length > 0) halves[half]['With failing tests']++;
      if (findings) halves[half].Alarms++;
      if (findings && values.list) console.log(`${repository} ${line}\n${findings}`);
      // Two files of each repository make up a large change.
      const [path] = Object.keys(after);
      if (count <= 4 && half === 0)
        for (const [side, all] of Object.entries({ before, after }))
          files[side][`${positionals.indexOf(repository)}-${count}/${path}`] = all[path];
    }
  }
  printTable('Alarms on real bug fixes', halves);
  const change = await changeInMemory(files);
  const [times, processorTimes] = [[], []];
  for (let round = 0; round < 9; round++) {
    const start = process.cpuUsage();
    times.push(await timed(() => check({ change })));
    const { user, system } = process.cpuUsage(start);
    processorTimes.push((user + system) / 1000);
  }
  const kilobytes = change.files.reduce((sum, { after }) => sum + (after?.size ?? 0), 0) / 1000;
  printTable('One large change', [
    {
      Files: change.files.length,
      kB: kilobytes,
      'Median ms': median(times),
      'Processor ms': median(processorTimes),
    },
  ]);
}

void main();
