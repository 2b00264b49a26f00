import { RECORD_FORMAT } from '../track/events';
import { readRun } from '../track/runs';
import { spendJson } from '../track/spend';
import { summaryOf } from '../track/summary';
import { entriesOf } from '../track/view';
import { endingOf } from './ending';

/** The run's summary, its parts, and the events that they were folded from. */
export function jsonReport(root: string, run: string) {
  const { view, events } = readRun(root, run);
  const { caveats, files, lastWords } = endingOf(view);
  const entries = entriesOf(view);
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
    attempts: view.attempts.map(({ attempt, cog, task, state, reason, kept, cost, ms, tests, patch }) => {
      return {
        attempt,
        cog,
        task,
        state,
        reason,
        kept,
        cost: spendJson(cost),
        ms,
        failing: tests?.failing,
        files: patch?.files ?? [],
      };
    }),
    guards: entries.filter(({ type }) => type === 'guard'),
    gates: entries.filter(({ type }) => type === 'gate'),
    reviews: entries.filter(({ type }) => type === 'review'),
    events,
  };
}
