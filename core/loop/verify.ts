import { filesLosingWork } from '../change/dropped-work';
import { SETTINGS_FILE } from '../spec/root';
import { languageOf } from '../symbols/languages';
import { compareTests } from '../testing/compare';
import { isRunnerConfig, isTestFile } from '../testing/paths';
import { listText } from '../text';
import { tookBackManifest } from '../track/standing';
import type { Run } from './run';
import { testCopy } from './testing';

/** Whether some test, old or added, fails on the starting code and passes now. */
async function isShownByTest(run: Run): Promise<boolean> {
  const { workspace, site, latest, marks } = run;
  const passing = run.known(`tests-${latest}`);
  if (compareTests(run.known('baseline'), passing).fixedAny) return true;

  const { files } = await run.change(marks.start, latest);
  const tests = files.filter(({ path, role, after }) => after && role !== 'source' && isTestFile(path));
  if (tests.length === 0) return false;
  // The manifests go along: a missing package shows nothing, and `setup` would leave the old ones installed.
  const paths = [...tests, ...files.filter(({ role }) => role === 'manifest')].map(({ fromTop }) => fromTop);
  const { id } = await workspace.compose(
    marks.start,
    { from: latest, paths },
    { origin: 'run', run: run.id },
  );
  const onStartingCode = await site.whileAt(id, () => testCopy(run, 'verify', run.attempt.attempt));
  return compareTests(onStartingCode, passing).fixedAny;
}

/** Fixtures are left out: many tests rewrite their own. */
function decidesResults(path: string): boolean {
  return (
    path === SETTINGS_FILE || isRunnerConfig(path) || (isTestFile(path) && languageOf(path) !== undefined)
  );
}

/** Why the pass proves too little to be handed over without a person. */
export async function doubtsOf(run: Run): Promise<string[]> {
  const doubts: string[] = [];
  const rewritten = (await run.site.rewritten()).filter(decidesResults);
  if (rewritten.length > 0) {
    const names = rewritten.join(', ');
    doubts.push(
      `${names} changed while the tests ran, where no Guard saw it. That is no part of the held change.`,
    );
  }
  if (tookBackManifest(run.state) && run.inputs.settings.setup === undefined) {
    doubts.push(
      "An earlier attempt's manifest or lockfile was taken back, and there is no `setup` to put the installed packages right.",
    );
  }
  const { workspace, marks, latest, inputs } = run;
  const losing = inputs.branch
    ? []
    : await filesLosingWork(workspace, marks.start, await run.change(marks.start, latest));
  if (losing.length > 0)
    doubts.push(
      `The change takes out all your uncommitted work in ${listText(losing.map(({ path }) => path))}.`,
    );
  if (run.inputs.goal !== undefined && !(await isShownByTest(run))) {
    doubts.push('No test fails on the starting code and passes now, so nothing shows that the goal is met.');
  }
  return doubts;
}
