import { numberText, oneLine } from '../../core/text';
import type { GateVerdict } from '../../core/track/judged';
import { sectionsOf, type Section } from '../../core/report/judged';
import { colour, plain } from '../output';
import { inline, marked } from '../progress/lines';

const MOST_FINDINGS = { refuses: 30, asks: 30, answered: 5, noted: 5 };
const MOST_LINES = 20;

function sectionLines({ mark, title, detail, weight, findings }: Section): string[] {
  const shown = findings.slice(0, MOST_FINDINGS[weight]).flatMap(({ path, line, message }) => {
    const [first, ...rest] = plain(message).split('\n').slice(0, MOST_LINES);
    return [`    ${inline(path)}:${line} ${first}`, ...rest.map((more) => `      ${more}`)];
  });
  const more = findings.length - MOST_FINDINGS[weight];
  return [
    `  ${marked(mark, inline(title))}${detail && `  ${colour.dim(inline(detail))}`}`,
    ...shown,
    ...(more > 0 ? [colour.dim(`    and ${numberText(more)} more; --json lists them`)] : []),
  ];
}

/** Everything that was found, and the checks that did not run. */
export function findingLines(verdict: GateVerdict): string[] {
  return [
    ...sectionsOf(verdict).flatMap(sectionLines),
    ...verdict.unchecked.map((why) => `  ${marked('skipped', inline(oneLine(why, 400)))}`),
  ];
}
