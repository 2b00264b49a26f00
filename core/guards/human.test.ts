import { expect, test } from 'vitest';
import { Fault } from '../faults';
import { loadCatalogue } from '../spec/catalogue';
import { answerOf } from './human';

const { guards } = loadCatalogue();
const expert = guards.get('expert-sampling-guard');

test("a person's yes or no is the built-in Guard's verdict signal, and nothing else is made up", () => {
  expect(answerOf(expert, { approved: true })).toEqual({
    status: 'passed',
    signals: { expert_approved: true },
    findings: '',
  });
  expect(answerOf(guards.get('outcome-guard'), { approved: false, note: 'Too slow.' })).toEqual({
    status: 'failed',
    signals: { outcome_met: false },
    findings: 'Too slow.',
  });
  expect(answerOf({ ...expert, id: 'mine' }, { approved: true }).signals).toEqual({});
});

test('signals that the person gives are checked against the declared ones', () => {
  expect(answerOf(expert, { approved: true, signals: { high_risk: true } }).signals.high_risk).toBe(true);
  expect(() => answerOf(expert, { approved: true, signals: { high_rsk: true } })).toThrow(/`high_risk`/);
  expect(() => answerOf(expert, { approved: true, signals: { high_risk: 3 } })).toThrow(Fault);
});
