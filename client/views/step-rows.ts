import { describeStep, type Line } from '../../core/report/steps';
import { STAGE_WORDS, countText, joined, linesText, type Mark } from '../../core/report/words';
import type { EventOf } from '../../core/track/events';
import type { Step } from '../../core/track/view';
import type { Target } from '../target';
import { fileRows } from './file-rows';
import { COUNTDOWN_ICON, MARK_ICONS } from './icons';
import type { Row } from './row';

export type RunTarget = Target & { root: string; run: string };
type Check = EventOf<'guard' | 'gate'>;

const MOST_FAILURES = 50;
const WORST_FIRST: Mark[] = ['failed', 'waiting', 'warning', 'skipped', 'passed'];

export function lineRow(key: string, { mark, title, detail, notes }: Line): Row {
  const noteRows = () =>
    notes.map((note, index) => ({
      key: String(index),
      label: note.text,
      icon: note.mark && MARK_ICONS[note.mark],
    }));
  return {
    key,
    label: title,
    description: detail,
    tooltip: [title, detail, ...notes.map(({ text }) => text)].filter(Boolean).join('\n'),
    icon: MARK_ICONS[mark],
    children: notes.length > 0 ? noteRows : undefined,
  };
}

/** The stored texts of a step, as far as the run's Track kept them. */
export function textsOf(step: EventOf<'reply' | 'tests'> | undefined): NonNullable<Target['texts']> {
  if (!step) return [];
  const of = step.attempt === undefined ? '' : ` of attempt ${step.attempt}`;
  const named =
    step.type === 'tests' ? { 'Test output': step.output } : { Prompt: step.prompt, Reply: step.text };
  return Object.entries(named).flatMap(([title, name]) =>
    name ? [{ name, title: `${title}${of}.txt` }] : [],
  );
}

function failureRows({ failures, failing }: EventOf<'tests'>, target: RunTarget): Row[] {
  const rows = failures
    .slice(0, MOST_FAILURES)
    .map(({ test, assertion, exception, locations: [at] }, index): Row => ({
      key: String(index),
      label: test,
      description: assertion || (exception ?? ''),
      tooltip: [test, exception, assertion, at && `${at.file}:${at.line}`].filter(Boolean).join('\n'),
      icon: MARK_ICONS.failed,
      target: { ...target, path: at?.file, line: at?.line },
      command: at && 'gatehouse.openLine',
    }));
  const more = failing - rows.length;
  return more > 0 ? [...rows, { key: 'more', label: `and ${countText(more, 'more failure')}` }] : rows;
}

export function stepRow(step: Step, key: string, target: RunTarget): Row {
  const row = lineRow(key, describeStep(step));
  const opening = (texts: NonNullable<Target['texts']>): Row =>
    texts.length > 0 ? { ...row, target: { ...target, texts }, command: 'gatehouse.openTexts' } : row;
  switch (step.type) {
    case 'reply':
      return opening(textsOf(step));
    case 'tests':
      return {
        ...opening(textsOf(step)),
        children: step.failures.length > 0 ? () => failureRows(step, target) : undefined,
      };
    case 'patch': {
      if (step.outcome !== 'applied') return row;
      const between = { ...target, checkpoint: step.before, later: step.after };
      const tooltip = [row.tooltip, step.summary].filter(Boolean).join('\n');
      return {
        ...row,
        tooltip,
        children: () => fileRows(step.files, { target: between, detail: (file) => linesText([file]) }),
      };
    }
    case 'gate':
      return {
        ...row,
        tooltip: `${row.tooltip}\nwhen: ${step.when}`,
        target: { ...target, spec: { kind: 'gate', id: step.gate } },
        command: 'gatehouse.openSpec',
      };
    case 'wait':
      // The bell is kept for what needs a person now.
      return { ...row, icon: { id: 'person' } };
    case 'backoff':
      return { ...row, icon: COUNTDOWN_ICON };
    case 'escalation':
      // The side bar is narrow, and the reason matters more than where it came from.
      return { ...row, label: `Escalated to ${step.to}`, icon: { ...MARK_ICONS.progress, id: 'arrow-up' } };
    default:
      return row;
  }
}

function checksRow(checks: [Check, ...Check[]], key: string, target: RunTarget): Row {
  const marks = checks.map((check) => describeStep(check).mark);
  const counted = (wanted: Mark, words: string) => {
    const count = marks.filter((mark) => mark === wanted).length;
    return count > 0 && `${count} ${words}`;
  };
  const worst = WORST_FIRST.find((mark) => marks.includes(mark)) ?? 'info';
  return {
    key,
    label: `${STAGE_WORDS[checks[0].stage]} checks`,
    description: joined(
      counted('failed', 'failed'),
      counted('waiting', 'for a person'),
      counted('warning', 'to validate'),
      counted('skipped', 'skipped'),
      counted('passed', 'passed'),
    ),
    icon: worst === 'waiting' ? { ...MARK_ICONS.waiting, id: 'person' } : MARK_ICONS[worst],
    children: () => checks.map((check, index) => stepRow(check, String(index), target)),
  };
}

const isCheck = (entry: { type: string } | undefined): entry is Check =>
  entry?.type === 'guard' || entry?.type === 'gate';

/** Rows for a sequence, with the Guards and Gates of each stage gathered under one. */
export function sequenceRows<Entry extends { type: string }>(
  entries: Entry[],
  target: RunTarget,
  rowsOf: (entry: Entry, key: string) => Row[],
): Row[] {
  return entries.flatMap((entry, index) => {
    if (!isCheck(entry)) return rowsOf(entry, String(index));
    const sameStage = (other: Entry | undefined): other is Entry & Check =>
      isCheck(other) && other.stage === entry.stage;
    if (sameStage(entries[index - 1])) return [];
    const checks: [Check, ...Check[]] = [entry];
    for (let next = entries[index + 1]; sameStage(next); next = entries[index + checks.length])
      checks.push(next);
    return [checksRow(checks, String(index), target)];
  });
}
