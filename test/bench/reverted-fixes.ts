// Makes tasks of a project's own history: a bug fix is taken out of today's code, and its tests stay.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { isTestFile } from '../../core/testing/paths';

export interface Project {
  root: string;
  /** A shell command that runs the test files in `"$@"`. */
  test: string;
  tuned: boolean;
  /** How many fixes to take. */
  tasks: number;
}

export interface RevertedFix {
  commit: string;
  /** The fix without its tests. */
  patch: string;
  /** What its tests print without it, and the folder that they ran in. */
  output: string;
  ranIn: string;
}

const MOST_FILES = 2;
const MOST_LINES = 40;
const SOURCE = /\.(?:py|go|java|rs|[cm]?[jt]sx?)$/;

export const git = (cwd, ...args) => execFileSync('git', args, { cwd, encoding: 'utf8', stdio: 'pipe' });

export const revert = (cwd, patch) => spawnSync('git', ['apply', '-R'], { cwd, input: patch }).status === 0;

/** Newest first: small changes to source and tests together, whose message speaks of a fix or a bug. */
function* candidates(root, after = '') {
  const log = git(
    root,
    'log',
    '--no-merges',
    '--no-renames',
    '-i',
    '-E',
    '--grep=\\b(fix|bug)',
    '--format=%H',
  );
  const commits = log.trim().split('\n');
  for (const commit of commits.slice(commits.indexOf(after) + 1)) {
    const files = git(root, 'show', '--numstat', '--no-renames', '--format=', commit)
      .split('\n')
      .map((line) => line.split('\t'))
      .filter(([, , path]) => SOURCE.test(path));
    const source = files.filter(([, , path]) => !isTestFile(path));
    const tests = files
      .map(([, , path]) => path)
      .filter((path) => isTestFile(path) && existsSync(`${root}/${path}`));
    const lines = source.reduce((sum, [added, removed]) => sum + Number(added) + Number(removed), 0);
    if (tests.length === 0 || lines === 0 || source.length > MOST_FILES || lines > MOST_LINES) continue;
    const paths = source.map(([, , path]) => path);
    yield { commit, tests, patch: git(root, 'show', '--format=', commit, '--', ...paths) };
  }
}

/** Adds to the list the newest fixes that still revert cleanly, and whose tests pass with them and fail without. */
function record({ root, test, tasks }: Project, fixes: RevertedFix[]): void {
  const run = (tests) =>
    spawnSync('sh', ['-c', `exec 2>&1; ${test}`, 'sh', ...tests], {
      cwd: root,
      encoding: 'utf8',
      timeout: 300_000,
    });
  const passes = new Map<string, boolean>();
  for (const { commit, tests, patch } of candidates(root, fixes.at(-1)?.commit)) {
    if (passes.get(tests.join()) === false || !revert(root, patch)) continue;
    const { status, stdout: output } = run(tests);
    git(root, 'checkout', '.');
    if (!status) continue;
    if (!passes.has(tests.join())) passes.set(tests.join(), run(tests).status === 0);
    if (passes.get(tests.join()) && fixes.push({ commit, patch, output, ranIn: root }) === tasks) return;
  }
}

/** The tests run once. What they print is kept beside the project. */
export function revertedFixes(project: Project): RevertedFix[] {
  const kept = `${project.root}.fixes.json`;
  if (git(project.root, 'status', '--porcelain', '-uno') !== '')
    throw new Error(`${project.root} has uncommitted changes.`);
  const fixes = existsSync(kept) ? JSON.parse(readFileSync(kept, 'utf8')) : [];
  if (fixes.length < project.tasks) record(project, fixes);
  writeFileSync(kept, JSON.stringify(fixes));
  return fixes.slice(0, project.tasks);
}
