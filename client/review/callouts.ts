// What a review says on the lines of a change, as plain data.
import { concernsOf, findingsOf, type Finding } from '../../core/report/concerns';
import { escaped, fenced } from '../../core/report/markdown-text';
import { reasonsOf } from '../../core/report/words';
import type { Wait } from '../../core/track/events';
import type { RunView } from '../../core/track/view';

const MOST_CALLOUTS = 100;
const MOST_OUTPUT_LINES = 12;

export type Place = Pick<Finding, 'path' | 'line' | 'removed'>;

export interface Callout extends Place {
  heading: string;
  /** Holds no link. */
  markdown: string;
}

/** A sentence as Markdown in which only its `quoted` parts are markup. */
function prose(text: string): string {
  return text
    .split(/(`[^`\n]+`)/)
    .map((part, index) => (index % 2 === 1 ? part : part.replace(/\S(?:.*\S)?/s, escaped)))
    .join('');
}

/** One for each line with findings, after one for the reasons that are about the change as a whole. */
export function calloutsOf(view: RunView, wait: Wait): Callout[] {
  const findings = findingsOf(view);
  const byLine = new Map<string, Callout>();
  for (const { path, line, removed, concern, message } of findings) {
    const key = `${path}:${line}:${removed}`;
    const markdown = [byLine.get(key)?.markdown, prose(message)].filter(Boolean).join('\n\n');
    byLine.set(key, { path, line, removed, heading: concern, ...byLine.get(key), markdown });
  }
  const onLines = [...byLine.values()].slice(0, MOST_CALLOUTS);
  const others = concernsOf(view, wait).filter((one) => !findings.some(({ concern }) => concern === one));
  const path = onLines[0]?.path ?? wait.held?.files[0]?.path;
  const isSaid =
    others.length === 0 ||
    (wait.editing && view.attempts.at(-1)?.state === 'taken_over' && onLines.length > 0);
  if (isSaid || path === undefined) return onLines;
  const output =
    findings.length === 0 && wait.findings.trim().split('\n').slice(0, MOST_OUTPUT_LINES).join('\n');
  const markdown = [...reasonsOf(wait).map(prose), output && fenced(output)].filter(Boolean).join('\n\n');
  return [{ path, heading: others.join(' · '), markdown }, ...onLines];
}
