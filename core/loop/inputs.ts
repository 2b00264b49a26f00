import { Fault, Refusal } from '../faults';
import { activeGates, type ActiveGates } from '../gates/active';
import type { Redact } from '../secrets/redact';
import { incompleteIn, withCredentialsFrom, withCredentialsHidden } from '../secrets/stored';
import { loadProject } from '../settings/load';
import { SETTINGS_FILE } from '../spec/root';
import type { Settings } from '../spec/settings';
import { ERRORS_SHOWN, errorsText } from '../spec/check';
import { detectTestCommand } from '../testing/detect';
import type { RunHost } from './host';

export interface RunRequest {
  root: string;
  goal?: string;
  /** For a goal: no plan, a plan that waits to be read, or the text of one to use. By default a Cog plans. */
  plan?: 'skip' | 'only' | { text: string };
  /** The tests to make pass: files, or tests as their runner names them. Others must only not break. */
  only?: string[];
  /** The test command, in place of the project's own. */
  test?: string;
  /** Hands the change over as a commit on this new branch. */
  branch?: string;
  /** The runs of the race that this one is part of, and its own Cog. */
  race?: { runs: string[]; cog: string };
}

/** Everything that a run reads from the project's specs and settings. It is read once, and kept for resuming. */
export interface RunInputs extends RunRequest {
  settings: Settings;
  test: string;
  /** Nobody named the test command, so a change also meets the tests of other code that it reaches. */
  isDetected?: boolean;
  active: ActiveGates;
}

export function readInputs(request: RunRequest, host: Pick<RunHost, 'editorModel'>): RunInputs {
  const { settings, catalogue, diagnostics } = loadProject(request.root);
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  if (errors.length > 0) {
    throw new Refusal(
      errorsText(
        'A run does not start on specs or settings with errors (see `gatehouse check`):',
        errors.slice(0, ERRORS_SHOWN),
      ),
    );
  }

  const named = request.test ?? settings.test;
  const test = named ?? detectTestCommand(request.root);
  if (!test)
    throw new Fault(`No test command was detected in ${request.root}. Set \`test:\` in ${SETTINGS_FILE}.`);

  const cogs =
    settings.cogs.length === 0 && host.editorModel
      ? [{ id: 'editor', api: 'vscode' as const }]
      : settings.cogs;
  if (cogs.length === 0) {
    throw new Fault(
      `There is no Cog to do the work. List one under \`cogs:\` in ${SETTINGS_FILE}; \`gatehouse init\` finds those at hand.`,
    );
  }
  // The tests that were named say when the job is done, so it needs no plan.
  const plan = request.plan ?? (request.only && 'skip');
  return {
    ...request,
    plan,
    test,
    isDetected: named === undefined,
    settings: { ...settings, cogs },
    active: activeGates(settings, catalogue),
  };
}

/** What a person wrote is kept on disk and sent to Cogs, so a credential pasted into it is taken out first. */
export async function withoutCredentials(inputs: RunInputs, hide: Redact): Promise<RunInputs> {
  const { goal, plan } = inputs;
  return {
    ...inputs,
    goal: goal && (await hide(goal)),
    plan: typeof plan === 'object' ? { text: await hide(plan.text) } : plan,
  };
}

/** Commands run with their credentials, and are kept without. */
export async function toKeep(inputs: RunInputs, hide: Redact): Promise<RunInputs> {
  return {
    ...inputs,
    ...(await withCredentialsHidden({ test: inputs.test, settings: inputs.settings }, hide)),
  };
}

/** Takes the commands' credentials from the project's settings again, or from the test command that the host has. */
export function fromKept(kept: RunInputs, { test }: RunHost): RunInputs {
  const commands = { test: kept.test, settings: kept.settings };
  if (incompleteIn(commands) === undefined) return kept;
  const { settings } = loadProject(kept.root);
  const restored = withCredentialsFrom(commands, { test: test ?? settings.test, settings });
  const incomplete = incompleteIn(restored);
  if (incomplete === undefined) return { ...kept, ...restored };
  const advice =
    incomplete === kept.test ? 'Give the command again with `--test`' : `Put it back in ${SETTINGS_FILE}`;
  throw new Refusal(`The credential in \`${incomplete}\` was not stored. ${advice}, or stop the run.`);
}
