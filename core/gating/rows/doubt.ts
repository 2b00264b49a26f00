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

/** The call that a message starts with, or the value that it expects. Unlike the result, these come from the test. */
const ASKED =
  /^[\w.]+\(.*?\)(?= =|:)|(?:\bwant(?:ed)?\b|^expected ?:|\bto (?:\w+ )?(?:be|equal) ).*?(?=\bgot\b|$)|\bexpected .*(?=\bgot\b)/gim;
const askedIn = ({ assertion }: Failure) => steady(assertion.match(ASKED)?.join('\n') ?? '', 'prose');

/** A check that asks for something else than before is repeated, even if no loop is seen: a library may have it. */
function asksAnew(failure: Failure, earlier: Failure): boolean {
  const [asked, asks] = [askedIn(earlier), askedIn(failure)];
  return asked !== '' && asks !== '' && asked !== asks;
}

/**
 * The first old failure that may be of another row of its table than before, so that one row was mended and one that
 * passed is broken. `partners` gives each failure's like from before the change, and `repeat` its like from a
 * second run of the change. Rows in a random order differ there too.
 */
export async function rowInDoubt(
  partners: Map<Failure, Failure>,
  change: Change,
  repeat?: (failure: Failure) => Promise<Failure | undefined>,
) {
  const [before, after] = [syntaxOf(change.before), syntaxOf(change.after)];
  const [reachBefore, reachAfter] = [reachIn(before), reachIn(after)];
  for (const [failure, earlier] of partners) {
    if (failure.kind !== 'test') continue;
    const [said, says] = [steady(earlier.assertion), steady(failure.assertion)];
    const [place, old] = [failure.locations.at(-1), earlier.locations.at(-1)];
    const again = async () => (await repeat?.(failure)) ?? failure;
    const now = await loopsAround(failure, after);
    if (now.loops.length === 0) {
      if (!place || place.line !== old?.line) continue;
      // Without a grammar, any check may be in a loop.
      const isOther = languageOf(place.file) ? asksAnew(failure, earlier) : said !== says;
      if (isOther && !asksAnew(await again(), failure)) return { failure };
      continue;
    }
    const was = await loopsAround(earlier, before);
    const loops = now.loops.filter(({ id }) => was.loops.some((loop) => loop.id === id));
    const source = (await Promise.all(now.places.map(({ file }) => after.read(file)))).join('\n');
    const comparedTo = (other: string) =>
      loops.map((loop) => compareRows(unquoted(other, source), unquoted(says, source), loop));
    const answers = comparedTo(said);
    const loop = loops.find((_, at) => answers[at] !== 'same');
    if (!loop) continue;
    if (answers.includes('other') && !comparedTo(steady((await again()).assertion)).includes('other'))
      return { failure };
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
