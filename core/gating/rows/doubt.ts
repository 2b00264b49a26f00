import type { Change } from '../../change/change';
import { languageOf } from '../../symbols/languages';
import { steady } from '../../testing/output/volatile';
import type { Failure } from '../../testing/types';
import { oneLine } from '../../text';
import { loopsAround, syntaxOf } from './loops';
import { isReached, reachIn } from './reach';
import { compareRows } from './same-row';

/** A message without the lines that quote the check, whose values are those of no one row. */
const unquoted = (message: string, source: string) =>
  message.replace(/^(?:assertion failed: )?(\S.*\(.*)\n?/gm, (line, code: string) =>
    source.includes(code) ? '' : line,
  );

/**
 * The first old failure that may be of another row of its table than before, so that one row was mended and one that
 * passed is broken. `partners` gives each failure's like from before the change.
 */
export async function rowInDoubt(partners: Map<Failure, Failure>, change: Change) {
  const [before, after] = [syntaxOf(change.before), syntaxOf(change.after)];
  const [reachBefore, reachAfter] = [reachIn(before), reachIn(after)];
  for (const [failure, earlier] of partners) {
    if (failure.kind !== 'test') continue;
    const [said, says] = [steady(earlier.assertion), steady(failure.assertion)];
    const [place, old] = [failure.locations.at(-1), earlier.locations.at(-1)];
    // Without a grammar, any check may be in a loop.
    if (place && !languageOf(place.file) && place.line === old?.line && said !== says) return { failure };
    const now = await loopsAround(failure, after);
    if (now.loops.length === 0) continue;
    const was = await loopsAround(earlier, before);
    const loops = now.loops.filter(({ id }) => was.loops.some((loop) => loop.id === id));
    const source = (await Promise.all(now.places.map(({ file }) => after.read(file)))).join('\n');
    const answers = loops.map((loop) => compareRows(unquoted(said, source), unquoted(says, source), loop));
    const loop = loops.find((_, at) => answers[at] !== 'same');
    if (!loop) continue;
    if (answers.includes('other')) return { failure };
    if (isReached(change, await reachBefore(was.places), await reachAfter(now.places))) {
      const name = oneLine(failure.test, 200);
      return {
        failure,
        doubt: `${name} failed before too, but its loop at ${loop.file}:${loop.line} does not say for which row, and the change touches code that it runs. A row that passed may fail now.`,
      };
    }
  }
  return undefined;
}
