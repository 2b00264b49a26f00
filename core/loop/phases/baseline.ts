import { loadFrames } from '../../prompt/frames';
import type { Run } from '../run';
import { ending, type Step } from '../steps';
import { testCopy } from '../testing';

const OUTPUT_SHOWN = 600;

/** Tests the project as the run found it, before any Cog is called. */
export async function baseline(run: Run): Promise<Step> {
  const { goal, plan, test, settings } = run.inputs;
  const tests = await testCopy(run, 'baseline');
  if (tests.status === 'broken') {
    const output = tests.output.trim().slice(0, OUTPUT_SHOWN);
    return ending(
      'unresolved',
      `The test command \`${test}\` cannot start. Mend it, or set \`test:\`.\n${output}`,
      'environment',
    );
  }
  if (goal === undefined && tests.status === 'passed') {
    return ending('resolved', 'The tests already pass, so there is nothing to repair. Nothing was spent.');
  }
  if (goal === undefined && tests.status === 'empty') {
    return ending(
      'unresolved',
      `\`${test}\` ran no test, so there is nothing to repair. Add a failing test, or give a goal.`,
    );
  }
  for (const { path, text } of await loadFrames(run.site.copy.root, settings.frames)) {
    if (text === undefined)
      await run.notice(
        'warning',
        `The Frame ${path} is left out of prompts: it is missing, ignored or a file of secrets.`,
      );
  }
  await run.remember(`tests-${run.marks.step}`, tests);
  await run.remember('baseline', tests);
  return { to: goal === undefined || plan === 'skip' ? 'attempt' : 'plan' };
}
