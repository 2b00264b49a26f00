// A detected test command is that of one folder. The change may reach other languages and packages, and their users.
import { Fault } from '../faults';
import { GateRecord } from '../gating/record';
import { withFurtherTests, type Rules } from '../gating/rules';
import { subjectBetween } from '../gating/subject';
import { weigh } from '../gating/weigh';
import { buildsFirst } from '../testing/steps';
import { oneLine } from '../text';
import type { EventBody } from '../track/events';
import type { AttachmentKind } from '../track/include';
import type { Run } from './run';
import { redacted, type Tested } from './testing';

/** Tells the tests of a judgement in the run's own record. */
class WithinRun extends GateRecord {
  constructor(private readonly outer: Run) {
    super(outer.id, { root: outer.inputs.root, rules: outer.inputs, host: outer.host }, outer.redactor);
  }

  override emit<Body extends EventBody>(body: Body) {
    const { attempt } = this.outer.attempt;
    if (body.type !== 'tests') return this.outer.emit({ ...body, attempt });
    const isOfChange = body.purpose === 'attempt' || body.purpose === 'rerun';
    const purpose = isOfChange ? 'further' : body.purpose === 'baseline' ? 'verify' : body.purpose;
    return this.outer.emit({ ...body, purpose, attempt });
  }

  override attach(kind: AttachmentKind, text: string) {
    return this.outer.attach(kind, text);
  }
}

/** What the rules add to the run's own command. That stays in front if it builds, since the others may use its build. */
function commandOf({ inputs, site }: Run, { settings: { test = '' } }: Rules): string | undefined {
  const added = test.slice(`${inputs.test} && `.length);
  if (!added) return undefined;
  return site.leftovers.hasBuilt || buildsFirst(site.copy.root, inputs.test) ? test : added;
}

/** The run of the tests with only the failures that are the change's doing, or else why a pass proves too little. */
type Further = { broken: Tested; note: string } | { doubts: string[] };

/** Tests the run's change as `gate` would, if that takes more than the run's own command. */
export async function testFurther(run: Run): Promise<Further> {
  const { inputs, site, workspace, prefix, env, signal } = run;
  if (!inputs.isDetected) return { doubts: [] };
  const span = { from: run.marks.start, to: run.latest };
  const change = await run.change(span.from, span.to);
  const own = {
    settings: { ...inputs.settings, test: inputs.test },
    active: { ...inputs.active, gates: [], guards: [], further: {} },
  };
  const rules = await withFurtherTests(own, change, { top: site.copy.top, prefix });
  const test = commandOf(run, rules);
  if (!test && !rules.unrun?.length && !rules.unrunDependents?.length) return { doubts: [] };

  const weighed = await weigh({
    root: inputs.root,
    subject: await subjectBetween(workspace, span, { kind: 'tree', prefix }),
    change,
    rules: { ...rules, settings: { ...rules.settings, test } },
    tests: true,
    lent: { worksite: site, present: run.inProject },
    isBeside: test !== rules.settings.test,
    env,
    host: { ...run.host, signal },
    record: new WithinRun(run),
  }).catch((error: unknown) => {
    if (error instanceof Fault && !signal.aborted) return error;
    throw error;
  });
  if (weighed instanceof Fault)
    return { doubts: [`\`${test}\` was not run. ${oneLine(weighed.message, 400)}`] };
  const { verdict, examined } = weighed;
  const after = examined.tried?.whole.after;
  const failures = [...(verdict.tests?.broken ?? []), ...(verdict.tests?.added ?? [])];
  if (after && failures.length > 0) {
    const note = `The change fails tests of other code that it reaches. They run with \`${test}\`.`;
    return { broken: await redacted(run, { ...after, failures }), note };
  }
  for (const text of verdict.unchecked) await run.warn(text);
  return {
    doubts: verdict.holds.flatMap(({ findings }) => findings.slice(0, 1).map(({ message }) => message)),
  };
}
