import { decide } from '../../core/gates/decide';
import { ACTION_WORDS, truthText } from '../../core/report/words';
import type { Signal } from '../../core/spec/kinds';
import type { SignalValue, Signals } from '../../core/spec/words';
import type { GateOnTrial } from '../host/gates';
import { inert } from '../text';
import { MARK_ICONS } from '../views/icons';
import { choose, type Choice, askText } from './pick';

const UNREPORTED = 'not reported';

export function signalChoices(declared: Signal[], signals: Signals): Choice<Signal>[] {
  return declared.map((signal) => ({
    label: signal.name,
    description: Object.hasOwn(signals, signal.name) ? `= ${String(signals[signal.name])}` : UNREPORTED,
    detail: signal.description,
    icon: `symbol-${signal.type === 'number' ? 'numeric' : signal.type}`,
    value: signal,
  }));
}

async function askValue({ name, type, description }: Signal, now: SignalValue | undefined) {
  const truths = [true, false, undefined].map((value) => ({ label: String(value ?? UNREPORTED), value }));
  if (type === 'boolean') return choose(name, truths);
  const text = await askText(inert(name), inert(`${description} Leave it empty for ${UNREPORTED}.`), {
    value: String(now ?? ''),
    validateInput: (typed) =>
      type === 'number' && !Number.isFinite(Number(typed)) ? 'Give a number, such as 0.8.' : undefined,
  });
  if (text === '') return undefined;
  return type === 'number' ? Number(text) : text;
}

/** Asks for one signal's value, and returns the signals with that value. */
export async function askSignal(signal: Signal, signals: Signals): Promise<Signals> {
  const { [signal.name]: now, ...others } = signals;
  const value = await askValue(signal, Object.hasOwn(signals, signal.name) ? now : undefined);
  return value === undefined ? others : { ...others, [signal.name]: value };
}

const CONDITION = {
  true: 'the condition holds',
  false: 'the condition does not hold',
  null: 'the condition is undecided',
};

/** Shows the Gate's decision, and decides again each time that the person gives a signal another value. */
export async function tryGate(gate: GateOnTrial): Promise<void> {
  for (let signals: Signals = {}; ;) {
    const { holds, action, clauses } = decide(gate, signals);
    const { word, mark } = ACTION_WORDS[action];
    const decision = {
      label: `Decision: ${word}`,
      description: CONDITION[`${holds}`],
      detail: clauses.map((clause) => `${clause.text} is ${truthText(clause.holds)}`).join('; '),
      icon: MARK_ICONS[mark].id,
      value: undefined,
    };
    const choices = [...signalChoices(gate.signals, signals), decision];
    const hint = 'Choose a signal to give it a value';
    const signal = await choose<Signal | undefined>(`Try ${gate.id}`, choices, hint);
    if (!signal) return;
    signals = await askSignal(signal, signals);
  }
}
