import { window } from 'vscode';
import type { Signal } from '../../core/spec/kinds';
import type { SignalValue, Signals } from '../../core/spec/words';
import { inert } from '../text';
import { answered } from './command';
import { choose, type Choice } from './pick';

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

async function askValue(
  { name, type, description }: Signal,
  now: SignalValue | undefined,
): Promise<SignalValue | undefined> {
  if (type === 'boolean') {
    return choose(
      name,
      [true, false, undefined].map((value) => ({ label: String(value ?? UNREPORTED), value })),
    );
  }
  const text = await answered(
    window.showInputBox({
      title: inert(name),
      prompt: inert(`${description} Leave it empty for ${UNREPORTED}.`),
      value: String(now ?? ''),
      ignoreFocusOut: true,
      validateInput: (typed) =>
        type === 'number' && !Number.isFinite(Number(typed)) ? 'Give a number, such as 0.8.' : undefined,
    }),
  );
  if (text.trim() === '') return undefined;
  return type === 'number' ? Number(text) : text.trim();
}

/** The signals, with this one as the person now gives it. */
export async function askSignal(signal: Signal, signals: Signals): Promise<Signals> {
  const { [signal.name]: now, ...others } = signals;
  const value = await askValue(signal, Object.hasOwn(signals, signal.name) ? now : undefined);
  return value === undefined ? others : { ...others, [signal.name]: value };
}
