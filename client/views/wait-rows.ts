import { posix } from 'node:path';
import { concernsOf, findingsOf, type Finding } from '../../core/report/concerns';
import { requestFacts } from '../../core/report/ending';
import { reasonsOf, signalsText } from '../../core/report/words';
import { countText, listText } from '../../core/text';
import type { Wait } from '../../core/track/events';
import type { RunView } from '../../core/track/view';
import { answersTo } from '../review/answers';
import type { RunTarget } from './entry-rows';
import { MARK_ICONS } from './icons';
import { type Row, paged, changeRow, opensSpec } from './row';

/** A longer list starts folded, so that the answers below it stay in sight. */
const FEW = 4;

/** Each opens its line: in the review while there is one, and otherwise in the project. */
export function findingRows(view: RunView, target: RunTarget): Row[] {
  const findings = findingsOf(view);
  const rowOf = ({ path, line, removed, message, concern, by }: Finding): Row => ({
    label: message.replace(/`([^`]+)`/g, '“$1”'),
    description: `${posix.basename(path)}${line ? `:${line}` : ''}`,
    tooltip: `${concern}\n${path}${line ? `:${line}` : ''}: ${message}\nFound by ${by}`,
    icon: MARK_ICONS.warning,
    target: { ...target, path, line, removed },
    command: view.wait ? 'review' : 'openLine',
  });
  const children = () => paged(findings, 'More findings', rowOf);
  const label = countText(findings.length, 'finding');
  return findings.length <= FEW ? children() : [{ label, icon: MARK_ICONS.warning, children }];
}

/** The reasons as they were recorded, with their ids and conditions. */
function detailRows(wait: Wait, target: RunTarget): Row[] {
  const texts = [...reasonsOf(wait), ...wait.findings.split('\n').filter((line) => line.trim())];
  const signals = Object.entries(wait.signals).map(([name, value]) => signalsText({ [name]: value }));
  return [
    ...wait.gates.map((id) => ({
      label: `Gate ${id}`,
      icon: { id: 'law' },
      ...opensSpec(target, 'gate', id),
    })),
    ...signals.map((label) => ({ label, icon: { id: 'pulse' } })),
    ...paged(texts, 'More', (label) => ({ label })),
  ];
}

/** Lists the findings, the answers that a person can give, the change and the details, in that order. */
export function waitRow(view: RunView, wait: Wait, target: RunTarget): Row {
  const [first, ...others] = concernsOf(view, wait);
  const { held } = wait;
  const isPlan = wait.stage === 'plan';
  const problems = isPlan ? (view.plan?.problems ?? []) : [];
  const facts = requestFacts(wait).map(([name, value]) => `${name}: ${value}`);
  const tooltip = [first, ...(isPlan ? problems : reasonsOf(wait)), ...facts].join('\n');
  const reasonRows = [...others, ...problems].map((label) => ({
    label,
    tooltip: isPlan ? label : tooltip,
    icon: MARK_ICONS.warning,
    target,
    command: 'review',
  }));
  const open = held && !isPlan ? [{ command: 'review', label: 'Open the change', icon: 'eye' }] : [];
  const answerRows = [...open, ...answersTo(wait)].map(({ command, label, icon }) => ({
    // A new wait gets new rows, so a click on its way to an old one cannot answer it.
    key: `${command}:${wait.at}`,
    label,
    icon: { id: icon, colour: 'textLink.foreground' },
    target: { ...target, askedAt: wait.at },
    command,
  }));
  const details = {
    key: 'details',
    label: 'Details',
    icon: { id: 'info' },
    children: () => detailRows(wait, target),
  };
  return {
    key: 'wait',
    label: first,
    description: wait.reviewers.length > 0 ? `for ${listText(wait.reviewers)}` : undefined,
    tooltip,
    icon: { ...MARK_ICONS.waiting, id: 'person' },
    expanded: true,
    children: () => [
      ...findingRows(view, target),
      ...reasonRows,
      ...answerRows,
      ...(held ? [changeRow('held', held.files, { ...target, checkpoint: held.from, later: held.to })] : []),
      ...(isPlan ? [] : [details]),
    ],
  };
}
