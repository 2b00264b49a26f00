import { SETTINGS_FILE } from '../settings/root';
import { languageOf } from '../symbols/languages';
import { compareTests } from '../testing/compare';
import { isManifest, isRunnerConfig, isTestFile } from '../testing/paths';
import type { Run } from './run';
import { testTree } from './testing';

/** Whether some test, old or added, fails on the starting code and passes now. */
async function isShownByTest(run: Run): Promise<boolean> {
  const { tree, workspace } = run;
  const passing = run.known('passingTests');
  if (compareTests(run.known('baseline'), passing).fixedAny) return true;

  const changes = await workspace.changes(tree.marks.start, tree.latest);
  const tests = changes.filter(({ path, after }) => after && isTestFile(path)).map(({ path }) => path);
  if (tests.length === 0) return false;
  // The manifests go along: a missing package shows nothing, and `setup` would leave the old ones installed.
  const taken = [...tests, ...changes.map(({ path }) => path).filter(isManifest)];
  const { number } = run.attempt;
  await tree.restore(({ start }) => tree.compose(start, tree.latest, taken), { holding: true });
  const onStartingCode = await testTree(run, 'verify', number);
  await tree.reinstate();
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
  const rewritten = (await run.tree.strays()).filter(
    ({ path, before, ignored }) => before && !ignored && decidesResults(path),
  );
  if (rewritten.length > 0) {
    const names = rewritten.map(({ path }) => path).join(', ');
    doubts.push(
      `Unverified: ${names} changed while the tests ran, where no Guard saw it. That is no part of the held change.`,
    );
  }
  if (run.progress.manifestRestored && run.inputs.settings.setup === undefined) {
    doubts.push(
      "Unverified: an earlier attempt's manifest or lockfile was restored, and there is no `setup` to put the installed packages right.",
    );
  }
  if (run.inputs.goal !== undefined && !(await isShownByTest(run))) {
    doubts.push(
      'Unverified: no test fails on the starting code and passes now, so nothing shows that the goal is met.',
    );
  }
  return doubts;
}
