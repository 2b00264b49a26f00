/** By run: the latest thing that this window asked of it. */
const latest = new Map<string, { askedAt?: string; act: string; done: boolean; outcome: Promise<unknown> }>();

/** Does a thing to a run once, however often it is clicked: a repeat shares the outcome of the first. */
export function once(run: string, askedAt: string | undefined, act: string, work: () => Promise<unknown>) {
  const last = latest.get(run);
  if (last?.act === act && last.askedAt === askedAt && (!last.done || askedAt !== undefined))
    return last.outcome;
  const entry = { askedAt, act, done: false, outcome: work() };
  latest.set(run, entry);
  entry.outcome.then(
    () => (entry.done = true),
    () => latest.get(run) === entry && latest.delete(run),
  );
  return entry.outcome;
}
