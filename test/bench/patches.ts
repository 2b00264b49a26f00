// Replays commits as patches: `npm run bench -- patches [--commits=100] REPOSITORY…`.
// Each must give the commit's tree, or be refused. Each is also sent as a model might write it, and must then give
// the same edits or be refused. The repositories are only read.
import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { isDeepStrictEqual, parseArgs } from 'node:util';
import { dryRun } from '../../core/patch/dry-run';
import { median, printTable, timed } from './measure';

const { values, positionals } = parseArgs({
  options: { commits: { type: 'string', default: '100' } },
  allowPositionals: true,
});

const gitIn = (cwd) => (args, input?) =>
  execFileSync('git', args, { cwd, input, maxBuffer: 2 ** 28, stdio: 'pipe' });

function write(root, edits) {
  for (const { path, bytes, mode } of edits) {
    const file = join(root, path);
    mkdirSync(dirname(file), { recursive: true });
    if (bytes === null) rmSync(file);
    else writeFileSync(file, bytes);
    if (bytes !== null && mode !== undefined) chmodSync(file, mode);
  }
}

const fenced = (text, info = '') => `\`\`\`\`\`\`${info}\n${text}\`\`\`\`\`\`\n`;

/** The same change in a model's words, or undefined where that form cannot say it. */
const REWORDINGS = {
  'Miscounted, in prose': (diff) =>
    `Here is the fix:\n\n${fenced(diff.replace(/^@@ -(\d+)\S* \+(\d+)\S* @@/gm, '@@ -$1,2 +$2,3 @@'), 'diff')}\n- It is done.\n`,
  'Whole files': (diff, edits) =>
    edits.every(({ bytes }) => bytes?.at(-1) === 10) && !/^(?:new file mode 1007|old mode|copy )/m.test(diff)
      ? edits.map(({ path, bytes }) => `Whole file: ${path}\n${fenced(bytes.toString())}`).join('\n')
      : undefined,
};

async function replay(repository, root) {
  gitIn('.')(['clone', '-q', '--shared', '--no-checkout', repository, root]);
  const git = gitIn(root);
  const line = (...args) => git(args).toString().trim();
  writeFileSync(join(root, '.git/info/attributes'), '* -text -filter -ident\n');
  const outcomes = [];
  const times = { ours: [], git: [] };
  for (const commit of line('rev-list', '--no-merges', '--min-parents=1', 'HEAD').split('\n')) {
    if (times.ours.length === Number(values.commits)) break;
    // A partial clone may lack a commit's files.
    const { stdout: diff, status } = spawnSync('git', ['diff', '--no-ext-diff', '-C', `${commit}^`, commit], {
      cwd: root,
      maxBuffer: 2 ** 28,
    });
    if (status !== 0 || diff.length === 0 || /^Binary files /m.test(diff.toString())) continue;
    if (spawnSync('git', ['checkout', '-qf', '--detach', `${commit}^`], { cwd: root }).stderr.length > 0)
      continue;
    git(['clean', '-qfdx']);
    let result;
    times.ours.push(await timed(async () => (result = await dryRun(root, diff, { complete: false }))));
    times.git.push(await timed(() => git(['apply', '--check'], diff)));
    const note = (form, outcome, reason = '') => {
      outcomes.push({ form, outcome });
      if (outcome !== 'exact')
        console.log(
          `${basename(repository)} ${commit.slice(0, 10)}, ${form}: ${outcome}. ${reason.split('\n')[0]}`,
        );
    };
    if (result.kind !== 'edits') {
      note('As git wrote it', 'refused', result.reason);
      continue;
    }
    for (const [form, reword] of Object.entries(REWORDINGS)) {
      const reply = reword(diff.toString(), result.edits);
      const again = reply && (await dryRun(root, reply, { complete: true }));
      const contents = (edits) => new Map(edits.map(({ path, bytes }) => [path, bytes]));
      if (again?.kind === 'edits')
        note(form, isDeepStrictEqual(contents(again.edits), contents(result.edits)) ? 'exact' : 'wrong');
      else if (again) note(form, 'refused', again.reason);
    }
    write(root, result.edits);
    git(['add', '-Af']);
    note('As git wrote it', line('write-tree') === line('rev-parse', `${commit}^{tree}`) ? 'exact' : 'wrong');
  }
  return { outcomes, times };
}

async function main() {
  const replays = [];
  for (const repository of positionals) {
    const root = mkdtempSync(join(tmpdir(), 'gatehouse-replay-'));
    replays.push(await replay(repository, root).finally(() => rmSync(root, { recursive: true })));
  }
  const outcomes = replays.flatMap((done) => done.outcomes);
  const count = (form, outcome) =>
    outcomes.filter((seen) => seen.form === form && seen.outcome === outcome).length;
  printTable(
    'Commits replayed',
    ['As git wrote it', ...Object.keys(REWORDINGS)].map((form) => ({
      Form: form,
      Exact: count(form, 'exact'),
      Refused: count(form, 'refused'),
      Wrong: count(form, 'wrong'),
    })),
  );
  const [ours, git] = ['ours', 'git'].map((name) => median(replays.flatMap(({ times }) => times[name])));
  printTable('Median dry run, ms', [
    { 'In process': ours, 'Spawning git apply --check': git, Ratio: git / ours },
  ]);
  if (outcomes.some(({ outcome }) => outcome === 'wrong')) process.exitCode = 1;
}

void main();
