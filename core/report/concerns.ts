// What held a change back, in plain words that need no knowledge of ids or conditions.
import { decide } from '../gates/decide';
import type { GuardFinding } from '../guards/result';
import { type SignalValue, isStop } from '../spec/words';
import { countText } from '../text';
import { PERSON, type EventOf, type Wait } from '../track/events';
import { entriesOf, type RunView } from '../track/view';
import { dollarText, percentText } from './words';

type Words = (value: SignalValue) => string | false;

const when = (wanted: boolean, words: string) => (value: SignalValue) => value === wanted && words;
const ofNumber = (words: (value: number) => string) => (value: SignalValue) =>
  typeof value === 'number' && words(value);

const ALWAYS = 'Every change needs approval';

/** The signals of the built-in Guards. */
const SIGNALS = new Map<string, Words>(
  Object.entries({
    tests_changed: when(true, 'A test was weakened'),
    doubtful_pass: when(true, 'The pass may not be a real fix'),
    sensitive_data_detected: when(true, 'A secret was added'),
    possible_secret: when(true, 'A test or doc may hold a real secret'),
    tool_violation: when(true, 'A protected file was changed'),
    frames_missing: when(true, 'A Frame is missing'),
    permission_denied: when(true, 'A permission is missing'),
    unauthorized_source: when(true, 'A source is not authorised'),
    schema_valid: when(false, 'A file is malformed'),
    outcome_met: when(false, 'The goal is not met'),
    dependency_changed: when(true, 'A dependency changed'),
    review_path_changed: when(true, 'A file under review changed'),
    high_risk: when(true, 'The change is high risk'),
    confidence: ofNumber((share) => `The Cog is ${percentText(share)} sure`),
    consensus_disagreement: ofNumber((share) => `The judges differ by ${percentText(share)}`),
    regression_rate: ofNumber((share) => `Resolved runs are down by ${percentText(share)}`),
    unsupported_claims: ofNumber((count) => countText(count, 'unsupported claim')),
    lines_changed: ofNumber((count) => `${countText(count, 'line')} changed`),
    files_changed: ofNumber((count) => `${countText(count, 'file')} changed`),
    cost_usd: ofNumber((usd) => `${dollarText(usd)} spent`),
  }),
);

const capitalised = (text: string) => text.replace(/^./, (first) => first.toUpperCase());

/** `licence_ok` and `lint-guard` as words. */
const spelt = (id: string) => capitalised(id.replace(/[-_]+/g, ' '));

function signalWords(name: string, value: SignalValue | undefined): string {
  if (value === undefined) return `${spelt(name)} was not reported`;
  const ours = SIGNALS.get(name)?.(value);
  return ours || (value === true ? spelt(name) : `${spelt(name)}: ${value === false ? 'no' : value}`);
}

/** A few words for each clause that made the Gate act. */
export function gateConcerns(decision: Omit<EventOf<'gate'>, 'type' | 'at' | 'stage'>): string[] {
  const { when: condition, holds, action, signals, skipped } = decision;
  if (condition.trim() === 'always') return [ALWAYS];
  if (holds === null && skipped.length > 0) return ['A check could not run'];
  try {
    return decide({ when: condition, then: action, otherwise: action }, signals)
      .clauses.filter((clause) => clause.holds === holds)
      .map(({ text }) => /^\w*/.exec(text)?.[0] ?? text)
      .map((name) => signalWords(name, Object.hasOwn(signals, name) ? signals[name] : undefined));
  } catch {
    // The condition may not parse if a secret was redacted from it.
    return [spelt(decision.gate)];
  }
}

function concernsOfGates(view: RunView, gates: string[]): string[] {
  const decisions = entriesOf(view, 'gate');
  return gates.flatMap((id) => {
    const decision = decisions.findLast(({ gate }) => gate === id);
    return decision ? gateConcerns(decision) : spelt(id);
  });
}

/** Why a person is asked, a few words for each reason. There is at least one. */
export function concernsOf(view: RunView, wait: Wait): [string, ...string[]] {
  if (wait.stage === 'plan')
    return [view.plan?.outcome === 'ok' ? 'The plan is ready' : 'The plan was refused'];
  if (wait.stage === 'hand_over') return ['Passed, but not handed over'];
  if (wait.editing && view.attempts.at(-1)?.cog !== PERSON) return ['The change is yours to edit'];
  const [first = wait.reasons[0]?.replace(/\.(?:\s.*)?$/s, '') ?? 'A person is needed', ...others] = new Set([
    ...concernsOfGates(view, wait.gates).sort((a, b) => Number(a === ALWAYS) - Number(b === ALWAYS)),
    ...wait.guards.map((guard) => `${spelt(guard)} asks you`),
    ...(wait.unverified ? ['The pass proves too little'] : []),
  ]);
  return [first, ...others];
}

/** A finding on a file. Its message is a sentence. */
export interface Finding extends GuardFinding {
  concern: string;
  /** The Guard or Gate that it comes from. */
  by: string;
}

function concernOfCheck(view: RunView, id: string): string {
  const check = entriesOf(view).findLast(
    (entry) => (entry.type === 'gate' && entry.gate === id) || (entry.type === 'guard' && entry.guard === id),
  );
  if (check?.type === 'gate') return gateConcerns(check)[0] ?? spelt(id);
  const signals = check && 'signals' in check ? Object.entries(check.signals ?? {}) : [];
  return signals.map(([name, value]) => SIGNALS.get(name)?.(value)).find(Boolean) || `${spelt(id)} failed`;
}

/** What the run's wait, or its verdict on a change that no run made, has found on files. */
export function findingsOf(view: RunView): Finding[] {
  const found =
    view.wait?.located?.map(({ guard, ...finding }) => ({ ...finding, by: guard })) ??
    view.end?.judged?.holds.flatMap(({ by, findings }) => findings.map((finding) => ({ ...finding, by }))) ??
    [];
  const concerns = new Map(
    [...new Set(found.map(({ by }) => by))].map((by) => [by, concernOfCheck(view, by)]),
  );
  return found.map((one) => ({
    ...one,
    message: one.by === 'tests' ? one.message : capitalised(one.message),
    concern: concerns.get(one.by) ?? '',
  }));
}

/** Why a Gate stopped the run, if one did. */
export function stopConcerns(view: RunView): string[] {
  const stops = entriesOf(view, 'gate').filter(({ action }) => isStop(action));
  return view.status === 'stopped' ? [...new Set(stops.flatMap(gateConcerns))] : [];
}
