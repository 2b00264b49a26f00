import { decide } from '../../core/gates/decide';
import { ACTION_WORDS, truthText } from '../../core/report/words';
import type { Signal } from '../../core/spec/kinds';
import type { Signals } from '../../core/spec/words';
import type { GateOnTrial } from '../host/gates';
import { MARK_ICONS } from '../views/icons';
import { choose } from './pick';
import { askSignal, signalChoices } from './signals';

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
    const signal = await choose<Signal | undefined>(
      `Try ${gate.id}`,
      choices,
      'Choose a signal to give it a value',
    );
    if (!signal) return;
    signals = await askSignal(signal, signals);
  }
}
