import { decisionsFor } from '../../core/loop/review';
import { countText, linesText, listText } from '../../core/report/words';
import type { Decision, EventOf } from '../../core/track/events';
import { fileRows } from './file-rows';
import { MARK_ICONS } from './icons';
import type { Row } from './row';
import type { RunTarget } from './step-rows';

const MOST_FINDINGS = 50;

interface Answer {
  command: string;
  label: string;
  icon: string;
}

const ANSWERS: Record<Decision, Answer> = {
  approve: { command: 'gatehouse.approve', label: 'Approve', icon: 'check' },
  revise: { command: 'gatehouse.revise', label: 'Ask for a revision…', icon: 'comment' },
  edit: { command: 'gatehouse.editChange', label: 'Edit it myself', icon: 'edit' },
  decline: { command: 'gatehouse.decline', label: 'Decline', icon: 'close' },
  stop: { command: 'gatehouse.dropRun', label: 'Stop the run', icon: 'debug-stop' },
};

function answersTo(wait: EventOf<'wait'>): Answer[] {
  if (wait.stage === 'plan') {
    const read = { command: 'gatehouse.review', label: 'Read or edit the plan', icon: 'edit' };
    return [read, { ...ANSWERS.approve, label: 'Run the plan' }, ANSWERS.revise, ANSWERS.stop];
  }
  const resume = { command: 'gatehouse.resumeRun', label: 'Judge my edit', icon: 'debug-continue' };
  return [...(wait.editing ? [resume] : []), ...decisionsFor(wait).map((decision) => ANSWERS[decision])];
}

function groundRows(wait: EventOf<'wait'>, target: RunTarget): Row[] {
  const findings = wait.findings.split('\n').filter((line) => line.trim());
  const findingRows = () =>
    findings.slice(0, MOST_FINDINGS).map((label, index) => ({ key: String(index), label }));
  const signals = Object.entries(wait.signals);
  return [
    ...wait.reasons.map((label, index) => ({ key: `reason:${index}`, label, icon: { id: 'info' } })),
    ...wait.gates.map((id): Row => ({
      key: `gate:${id}`,
      label: `Gate ${id}`,
      icon: { id: 'law' },
      target: { ...target, spec: { kind: 'gate', id } },
      command: 'gatehouse.openSpec',
    })),
    ...signals.map(([name, value]) => ({
      key: `signal:${name}`,
      label: `${name} = ${JSON.stringify(value)}`,
      icon: { id: 'pulse' },
    })),
    ...(findings.length > 0
      ? [
          {
            key: 'findings',
            label: 'Findings',
            tooltip: wait.findings,
            icon: { id: 'search' },
            expanded: true,
            children: findingRows,
          },
        ]
      : []),
  ];
}

/** Why the run waits, the change that it holds, and the answers, each of which Enter gives. */
export function waitRow(wait: EventOf<'wait'>, target: RunTarget): Row {
  const { held } = wait;
  const heldRows = held && [
    {
      key: 'held',
      label: 'Held change',
      description: `${countText(held.files.length, 'file')} ${linesText(held.files)}`,
      icon: { id: 'diff-multiple' },
      expanded: true,
      children: () =>
        fileRows(held.files, {
          target: { ...target, checkpoint: held.from, later: held.to },
          detail: (file) => linesText([file]),
        }),
    },
  ];
  const answerRows = answersTo(wait).map(({ command, label, icon }) => ({
    key: command,
    label,
    icon: { id: icon, colour: 'textLink.foreground' },
    target,
    command,
  }));
  return {
    key: 'wait',
    label: 'Your decision',
    description: listText(wait.reviewers),
    tooltip: wait.reasons.join('\n'),
    icon: { ...MARK_ICONS.waiting, id: 'person' },
    expanded: true,
    children: () => [...groundRows(wait, target), ...(heldRows ?? []), ...answerRows],
  };
}
