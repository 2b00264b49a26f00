import type { AttemptView } from '../track/attempt-view';
import { RECORD_FORMAT } from '../track/events';
import { readRun } from '../track/runs';
import { spendJson } from '../track/spend';
import { summaryOf } from '../track/summary';
import { entriesOf } from '../track/view';
import { endingOf } from './ending';

function attemptJson({ attempt, cog, task, state, reason, kept, cost, ms, tests, patch }: AttemptView) {
  const outcome = { failing: tests?.failing, files: patch?.files ?? [] };
  return { attempt, cog, task, state, reason, kept, cost: spendJson(cost), ms, ...outcome };
}

/** The run's summary, its parts, and the events that they were folded from. */
export function jsonReport(root: string, run: string) {
  const { view, events } = readRun(root, run);
  const { caveats, files, lastWords } = endingOf(view);

  return {
    format: RECORD_FORMAT,
    ...summaryOf(view),
    cost: spendJson(view.cost),
    outcome: view.end?.outcome ?? null,
    last_words: lastWords?.text,
    caveats,
    files,
    undo: view.end?.undo,
    branch: view.end?.branch,
    wait: view.wait,
    tasks: view.tasks.map((task) => ({ ...task, attempts: task.attempts.map(({ attempt }) => attempt) })),
    attempts: view.attempts.map(attemptJson),
    guards: entriesOf(view, 'guard'),
    gates: entriesOf(view, 'gate'),
    reviews: entriesOf(view, 'review'),
    events,
  };
}
