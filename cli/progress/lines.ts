// A run's lines as a terminal shows them. Every text from a test, a file or a model goes through `plain`.
import { concernsOf } from '../../core/report/concerns';
import { requestFacts, type Ending } from '../../core/report/ending';
import { classifyDiff, type DiffLineKind } from '../../core/report/excerpts';
import type { Line } from '../../core/report/entries';
import { GLYPHS, goalText, linesText, reasonsOf, type Mark } from '../../core/report/words';
import { countText, joined, oneLine } from '../../core/text';
import type { EventOf } from '../../core/track/events';
import type { RunView } from '../../core/track/view';
import type { ChangedFile } from '../../core/workspace/types';
import { colour, plain } from '../output';

const SHOWN_FILES = 12;

const COLOURS: Record<Mark, (text: string) => string> = {
  passed: colour.green,
  failed: colour.red,
  skipped: colour.yellow,
  warning: colour.yellow,
  waiting: colour.magenta,
  progress: colour.cyan,
  running: colour.cyan,
  info: colour.dim,
};

export function marked(mark: Mark, text = ''): string {
  return COLOURS[mark](text ? `${GLYPHS[mark]} ${text}` : GLYPHS[mark]);
}

/** Outside text that must stay on its line, so that it cannot pass for a line of ours. */
export function inline(text: string): string {
  return plain(text).replaceAll('\n', '\ufffd');
}

export function entryLines({ mark, title, detail, notes }: Line): string[] {
  const quiet = mark === 'passed' || mark === 'info';
  const rest = detail && `  ${quiet ? colour.dim(inline(detail)) : inline(detail)}`;
  return [
    `  ${marked(mark)} ${inline(title)}${rest}`,
    ...notes.map(
      (note) => `      ${note.mark ? marked(note.mark, inline(note.text)) : colour.dim(inline(note.text))}`,
    ),
  ];
}

export function runHeading({ run, start }: RunView): string {
  return `${colour.bold(inline(oneLine(goalText(start?.goal))))}  ${colour.dim(`run ${run}`)}`;
}

export function attemptHeading({
  attempt,
  cog,
  task,
}: Pick<EventOf<'attempt'>, 'attempt' | 'cog' | 'task'>): string {
  return `${colour.bold(`Attempt ${attempt}`)}  ${colour.dim(inline(joined(cog, task && `task ${task}`)))}`;
}

export function taskHeading({ tasks }: RunView, id: string): string {
  const index = tasks.findIndex((task) => task.id === id);
  const description = oneLine(tasks[index]?.description ?? id);
  return `${colour.bold(`Task ${index + 1} of ${tasks.length}`)}  ${inline(description)}`;
}

function indented(text: string, indent: string): string[] {
  return plain(text)
    .trimEnd()
    .split('\n')
    .map((line) => `${indent}${line}`);
}

const DIFF_COLOURS: Record<DiffLineKind, (text: string) => string> = {
  file: colour.bold,
  header: colour.dim,
  hunk: colour.cyan,
  added: colour.green,
  removed: colour.red,
  context: String,
};

export function diffLines(diff: string): string[] {
  return classifyDiff(plain(diff).trimEnd()).map(({ kind, text }) => `    ${DIFF_COLOURS[kind](text)}`);
}

export function factLines(facts: [string, string][]): string[] {
  const width = facts.reduce((most, [name]) => Math.max(most, name.length), 0);
  return facts.map(([name, value]) => `  ${colour.dim(name.padEnd(width))}  ${inline(value)}`);
}

export function fileLines(files: ChangedFile[]): string[] {
  const shown = files.slice(0, SHOWN_FILES).map((file) => {
    const kind = file.kind === 'modified' ? undefined : file.kind;
    return `    ${inline(file.path)}  ${colour.dim(joined(linesText([file]), kind))}`;
  });
  const more = files.length - shown.length;
  return more > 0 ? [...shown, colour.dim(`    and ${countText(more, 'more file')}`)] : shown;
}

/** What a person needs in order to answer: the change, the Gates, the signals and the findings. */
export function requestLines(view: RunView, wait: EventOf<'wait'>, diff: string[]): string[] {
  const { held, findings } = wait;
  const heading = (text: string) => ['', `  ${colour.bold(text)}`];
  return [
    ...(held
      ? [...heading(`The held change: ${countText(held.files.length, 'file')}`), ...fileLines(held.files)]
      : []),
    ...(diff.length > 0 ? ['', ...diff] : []),
    ...heading(`Why it needs you: ${inline(concernsOf(view, wait).join(' · '))}`),
    ...reasonsOf(wait).flatMap((reason) => indented(reason, '  ')),
    ...factLines(requestFacts(wait)),
    ...(findings.trim() ? [`  ${colour.dim('Findings')}`, ...indented(findings, '    ')] : []),
  ];
}

export function endingLines(ending: Ending, view: RunView): string[] {
  const { files, next, where, lastWords } = ending;
  const unchanged = view.end && !view.end.resumable && !view.subject ? ['  No files changed.'] : [];
  return [
    `${colour.bold(marked(ending.mark, ending.word))}  ${colour.dim(ending.totals)}`,
    ...(ending.reason ? indented(ending.reason, '  ') : []),
    ...(lastWords ? [`  ${inline(lastWords.title)}:`, ...indented(lastWords.text, '  │ ')] : []),
    ...ending.caveats.map((caveat) => `  ${marked('warning', inline(oneLine(caveat, 400)))}`),
    ...(files.length > 0
      ? [`  ${countText(files.length, 'file')} changed, ${inline(where)}:`, ...fileLines(files)]
      : unchanged),
    ...(next.length > 0 ? [''] : []),
    ...factLines(next.map(({ purpose, command }) => [purpose, command])),
  ];
}
