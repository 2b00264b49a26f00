import { describeEntry, type Line } from '../../core/report/entries';
import { STAGE_WORDS, type Mark } from '../../core/report/words';
import { joined, stacked } from '../../core/text';
import { type Check, type EventOf, isCheck } from '../../core/track/events';
import type { AttemptView, Entry } from '../../core/track/view';
import type { Target } from '../target';
import { COUNTDOWN_ICON, MARK_ICONS } from './icons';
import { type Row, andMore, changeRow, opensSpec } from './row';

export type RunTarget = Target & { root: string; run: string };
type Patch = AttemptView['patch'];

const MOST_FAILURES = 50;
/** The worst first. */
const CHECK_WORDS: [Mark, string][] = [
  ['failed', 'failed'],
  ['waiting', 'for a person'],
  ['warning', 'to validate'],
  ['skipped', 'skipped'],
  ['passed', 'passed'],
];

export function lineRow(key: string, { mark, title, detail, notes }: Line): Row {
  const noteRows = () => notes.map(({ text, mark }) => ({ label: text, icon: mark && MARK_ICONS[mark] }));
  return {
    key,
    label: title,
    description: detail,
    tooltip: stacked(title, detail, ...notes.map(({ text }) => text)),
    icon: MARK_ICONS[mark],
    children: notes.length > 0 ? noteRows : undefined,
  };
}

/** The stored texts of an entry, as far as the run's Track kept them. */
export function textsOf(entry: EventOf<'reply' | 'tests'> | undefined): NonNullable<Target['texts']> {
  if (!entry) return [];
  const of = entry.attempt === undefined ? '' : ` of attempt ${entry.attempt}`;
  const named =
    entry.type === 'tests' ? { 'Test output': entry.output } : { Prompt: entry.prompt, Reply: entry.text };
  return Object.entries(named).flatMap(([title, name]) =>
    name ? [{ name, title: `${title}${of}.txt` }] : [],
  );
}

/** Where a failure points. In a file that the attempt changed, that is a line of the attempt's version. */
export function failureTarget({ file, line }: { file: string; line: number }, patch: Patch): Target {
  const isChanged = patch?.files.some(({ path }) => path === file);
  return { path: file, line, later: isChanged ? patch?.after : undefined };
}

function failureRows({ failures, failing }: EventOf<'tests'>, target: RunTarget, patch: Patch): Row[] {
  const rows = failures
    .slice(0, MOST_FAILURES)
    .map(({ kind, test, assertion, exception, locations: [at] }): Row => ({
      label: test,
      description: assertion || (exception ?? ''),
      tooltip: stacked(test, exception, assertion, at && `${at.file}:${at.line}`),
      icon: MARK_ICONS.failed,
      flags: [kind === 'test' && 'failingTest'],
      target: { ...target, ...(at && failureTarget(at, patch)), text: test },
      command: at && 'openLine',
    }));
  return andMore(rows, failing, 'failure');
}

export function entryRow(entry: Entry, key: string, target: RunTarget, patch?: Patch): Row {
  const row = lineRow(key, describeEntry(entry));
  switch (entry.type) {
    case 'reply':
    case 'tests': {
      const texts = textsOf(entry);
      const hasFailures = entry.type === 'tests' && entry.failures.length > 0;
      const children = hasFailures ? () => failureRows(entry, target, patch) : undefined;
      return { ...row, target: { ...target, texts }, command: texts[0] && 'openTexts', children };
    }
    case 'patch': {
      if (entry.outcome !== 'applied') return row;
      const between = { ...target, checkpoint: entry.before, later: entry.after };
      const { children } = changeRow(key, entry.files, between);
      return { ...row, tooltip: stacked(row.tooltip, entry.summary), children };
    }
    case 'gate':
      return {
        ...row,
        tooltip: `${row.tooltip}\nwhen: ${entry.when}`,
        ...opensSpec(target, 'gate', entry.gate),
      };
    case 'wait':
      // A past wait gets no bell: that icon is for what needs a person now.
      return { ...row, icon: { id: 'person' } };
    case 'backoff':
      return { ...row, icon: COUNTDOWN_ICON };
    case 'escalation':
      // The side bar is narrow, and the reason matters more than where it came from.
      return { ...row, label: `Escalated to ${entry.to}`, icon: { ...MARK_ICONS.progress, id: 'arrow-up' } };
    default:
      return row;
  }
}

function checksRow(checks: [Check, ...Check[]], key: string, target: RunTarget): Row {
  const marks = checks.map((check) => describeEntry(check).mark);
  const found = CHECK_WORDS.filter(([mark]) => marks.includes(mark));
  const worst = found[0]?.[0] ?? 'info';
  return {
    key,
    label: `${STAGE_WORDS[checks[0].stage]} checks`,
    description: joined(
      ...found.map(([mark, words]) => `${marks.filter((one) => one === mark).length} ${words}`),
    ),
    icon: worst === 'waiting' ? { ...MARK_ICONS.waiting, id: 'person' } : MARK_ICONS[worst],
    children: () => checks.map((check, index) => entryRow(check, String(index), target)),
  };
}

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
