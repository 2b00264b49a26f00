// An edit that leaves the failure as it was may never have reached the tests: they may load the project's own
// files, through a server, a container or a path written into a file. Spoiling the copy's files tells.
import { fromRoot } from '../change/change';
import { isCode, roleOf } from '../change/role';
import { SETTINGS_FILE } from '../spec/root';
import { oneLine } from '../text';
import { entriesOf } from '../track/view';
import type { Run } from './run';
import { ending, type Ending } from './steps';
import { testCopy, type Tested } from './testing';

/** A syntax error in every programming language. */
const SPOILED = ')]} spoiled by Gatehouse, to see whether the tests read this file {[(\n';

const isSource = (path: string) => isCode(path) && roleOf(path) === 'source';

async function changesResult(run: Run, paths: string[], { fingerprint, only }: Tested): Promise<boolean> {
  const spoiled = new Map(paths.map((path) => [path, SPOILED]));
  const tests = await run.site.withFiles(spoiled, () =>
    testCopy(run, 'reach', run.attempt.attempt, { only: only ?? 'all' }),
  );
  return tests.fingerprint !== fingerprint;
}

/** The ending for a run whose tests provably do not run the copy's code. It is looked into once in a run. */
export async function unreached(run: Run, tests: Tested): Promise<Ending | undefined> {
  const isAlike = ({ selected }: { selected?: boolean }) => !selected === !tests.selected;
  const shown = entriesOf(run.state).some(
    (entry) =>
      entry.type === 'tests' &&
      (entry.purpose === 'reach' ||
        (entry.purpose === 'confirm' && entry.status === 'passed') ||
        (isAlike(entry) && entry.fingerprint !== tests.fingerprint)),
  );
  // Tests that hang, or fail before they load, would fail alike whatever the source holds.
  const ranTests = !tests.timedOut && !tests.failures.some(({ kind }) => kind === 'load');
  if (shown || !ranTests || run.inputs.settings.test_in_place) return undefined;
  const edited = (run.attempt.patch?.files ?? [])
    .filter(({ path, kind }) => kind === 'modified' && isSource(path))
    .map(({ path }) => path);
  if (edited.length === 0 || (await changesResult(run, edited, tests))) return undefined;

  // The tests may just not load the edited files, so all sources are spoiled, except scripts that start the tests.
  const sources = (await run.workspace.files(run.latest)).map((path) => fromRoot(run.prefix, path));
  const all = sources.filter(
    (path) => isSource(path) && !path.endsWith('.sh') && !run.inputs.test.includes(path),
  );
  if (all.length > edited.length && (await changesResult(run, all, tests))) return undefined;
  return ending(
    'unresolved',
    `The tests do not run the code of the private copy: with every source file spoiled, they fail in the same way. If they need the project's own folder, set \`test_in_place: true\` in ${SETTINGS_FILE}. The failure: ${oneLine(tests.failures[0]?.assertion ?? '')}`,
    'environment',
  );
}
