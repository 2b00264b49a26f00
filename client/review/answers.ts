import { type Decision, decisionsFor, type Wait } from '../../core/track/events';

interface Answer {
  /** Without `gatehouse.` */
  command: string;
  label: string;
  icon: string;
}

const ANSWERS: Record<Decision, Answer> = {
  approve: { command: 'approve', label: 'Approve', icon: 'check' },
  revise: { command: 'revise', label: 'Ask for a revision…', icon: 'comment' },
  edit: { command: 'editChange', label: 'Edit it myself', icon: 'edit' },
  decline: { command: 'decline', label: 'Decline', icon: 'circle-slash' },
  stop: { command: 'dropRun', label: 'Stop the run', icon: 'debug-stop' },
};

export function answersTo(wait: Wait): Answer[] {
  if (wait.stage === 'plan') {
    const read = { command: 'review', label: 'Read or edit the plan', icon: 'edit' };
    return [read, { ...ANSWERS.approve, label: 'Run the plan' }, ANSWERS.revise, ANSWERS.stop];
  }
  const resume = { command: 'resumeRun', label: 'Judge my edit', icon: 'debug-continue' };
  const aside = { command: 'takeToBranch', label: 'Put it on a branch…', icon: 'git-branch' };
  return [
    ...(wait.editing ? [resume] : []),
    ...(wait.stage === 'hand_over' ? [aside] : []),
    ...decisionsFor(wait).map((decision) => ANSWERS[decision]),
  ];
}
