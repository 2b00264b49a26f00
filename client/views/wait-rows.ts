import { decisionsFor } from '../../core/track/decisions';
import { countText, linesText, listText, signalsText, reasonsOf } from '../../core/report/words';
import type { Decision, EventOf } from '../../core/track/events';
import { fileRows } from './file-rows';
import { MARK_ICONS } from './icons';
import { paged } from './pages';
import type { Row } from './row';
import type { RunTarget } from './entry-rows';

/** A longer list starts folded, so that the answers below it stay in sight. */
const FEW = 5;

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

type Plan = EventOf<'plan'> | undefined;

/** The reasons for reading a plan are worded for a terminal. Here only a refusal of the person's edit needs saying. */
export function editorReasons(wait: EventOf<'wait'>, plan: Plan): string[] {
  if (wait.stage !== 'plan') return reasonsOf(wait);
  return plan && plan.outcome !== 'ok' ? [`The plan was refused: ${plan.problems.join(' ')}`] : [];
}

function reasonRows(reasons: string[]): Row[] {
  return reasons.map((label, index) => ({ key: `reason:${index}`, label, icon: { id: 'info' } }));
}

function gateRows({ gates }: EventOf<'wait'>, target: RunTarget): Row[] {
  return gates.map((id) => ({
    key: `gate:${id}`,
    label: `Open Gate ${id}`,
    icon: { id: 'law' },
    target: { ...target, spec: { kind: 'gate', id } },
    command: 'gatehouse.openSpec',
  }));
}

function signalRows({ signals }: EventOf<'wait'>): Row[] {
  return Object.entries(signals).map(([name, value]) => ({
    key: `signal:${name}`,
    label: signalsText({ [name]: value }),
    icon: { id: 'pulse' },
  }));
}

function findingRows({ findings }: EventOf<'wait'>): Row[] {
  const lines = findings.split('\n').filter((line) => line.trim());
  if (lines.length === 0) return [];
  const children = () =>
    paged([...lines.entries()], 'More findings', ([index, label]) => ({ key: String(index), label }));
  return [
    {
      key: 'findings',
      label: 'Findings',
      tooltip: findings,
      icon: { id: 'search' },
      expanded: lines.length <= FEW,
      children,
    },
  ];
}

function heldRows({ held }: EventOf<'wait'>, target: RunTarget): Row[] {
  if (!held) return [];
  const between = { ...target, checkpoint: held.from, later: held.to };
  return [
    {
      key: 'held',
      label: 'Held change',
      description: `${countText(held.files.length, 'file')} ${linesText(held.files)}`,
      icon: { id: 'diff-multiple' },
      expanded: held.files.length <= FEW,
      children: () => fileRows(held.files, { target: between, detail: (file) => linesText([file]) }),
    },
  ];
}

/** Why the run waits, the change that it holds, and the answers, each of which Enter gives. */
export function waitRow(wait: EventOf<'wait'>, plan: Plan, target: RunTarget): Row {
  const answerRows = answersTo(wait).map(({ command, label, icon }) => ({
    // A new wait gets new rows, so a click on its way to an old one cannot answer it.
    key: `${command}:${wait.at}`,
    label,
    icon: { id: icon, colour: 'textLink.foreground' },
    target: { ...target, askedAt: wait.at },
    command,
  }));
  return {
    key: 'wait',
    label: 'Your decision',
    description: listText(wait.reviewers),
    icon: { ...MARK_ICONS.waiting, id: 'person' },
    expanded: true,
    children: () => [
      ...reasonRows(editorReasons(wait, plan)),
      ...gateRows(wait, target),
      ...signalRows(wait),
      ...findingRows(wait),
      ...heldRows(wait, target),
      ...answerRows,
    ],
  };
}
