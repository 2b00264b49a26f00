import { Argument, InvalidArgumentError, type Command } from 'commander';
import { Refusal } from '../../core/faults';
import { refuseAgentsAnswer } from '../../core/hooks/own-shell';
import { reviewRun } from '../../core/loop/start';
import type { Signals } from '../../core/spec/words';
import type { Decision, RunEvent } from '../../core/track/events';
import { findRun, readEvents } from '../../core/track/runs';
import { viewOf } from '../../core/track/view';
import { gatedHere, subcommand, type JsonOption } from '../command';
import { driveInTerminal } from '../drive';

interface Options extends JsonOption {
  note?: string;
  role?: string;
  signal?: Signals;
  test?: string;
}

const DECISIONS: Decision[] = ['approve', 'decline', 'revise', 'edit', 'stop'];

const HELP = `
Examples:
  gatehouse review 3f9a                                  see the change, and why it waits
  gatehouse review 3f9a approve                          hand the change over
  gatehouse review 3f9a revise "Leave the tests alone"   send it back to the Cog
  gatehouse review 3f9a edit                             put it in your project; then \`gatehouse resume 3f9a\`
  gatehouse review 3f9a stop                             end the run

The record names you by your git identity. Roles are recorded, not authenticated.`;

function withSignal(assignment: string, signals: Signals = {}): Signals {
  const [name, ...value] = assignment.split('=');
  if (!name || value.length === 0) throw new InvalidArgumentError('Write it as name=value.');
  return { ...signals, [name]: value.join('=') };
}

/** Shows what the run waits for. In a terminal, the person can answer there. */
async function askAgain(terminal: Options & { root: string; past: RunEvent[] }) {
  const { root, past } = terminal;
  const { run, status, end } = viewOf(past);
  const asked = past.findLastIndex(({ type }) => type === 'wait');
  if (status !== 'waiting' || !end)
    throw new Refusal(`Run ${run} waits for no answer. \`gatehouse report ${run}\` tells where it stands.`);
  if (process.stdin.isTTY) await refuseAgentsAnswer(root);
  await driveInTerminal({ ...terminal, past: past.slice(0, asked) }, async (host) => {
    for (const event of past.slice(asked)) host.onEvent?.(event);
    return end;
  });
}

export function register(program: Command): void {
  subcommand(program, 'review', 'answer a run that waits for a person', HELP)
    .argument('<run>', 'a run, or the start of its id')
    .addArgument(new Argument('[decision]', 'without it, the question is shown').choices(DECISIONS))
    .argument('[note]', 'for `revise`, what the Cog should change; otherwise a remark for the record')
    .option('--note <text>', 'the note, as an option')
    .option('--role <role>', 'the role in which you answer; by default the first that the Gate names')
    .option('--signal <name=value>', 'a signal of a Guard that asks a person; may be repeated', withSignal)
    .option('--test <command>', "the run's own `--test` again, if it holds a credential")
    .action(review);
}

async function review(
  named: string,
  decision: Decision | undefined,
  note: string | undefined,
  options: Options,
) {
  const root = await gatedHere();
  const run = findRun(root, named);
  const terminal = { root, ...options, past: readEvents(root, run) };
  if (!decision) return askAgain(terminal);
  // Both of these close a finding and keep the change.
  if (decision === 'approve' || decision === 'stop') await refuseAgentsAnswer(root);
  const answer = { decision, note: note ?? options.note, role: options.role, signals: options.signal };
  await driveInTerminal(terminal, (host) => reviewRun(root, run, answer, host));
}
