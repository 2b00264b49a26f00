import type { ChangedFile, EventOf } from '../track/events';
import { readView } from '../track/runs';
import { chaptersOf, type RunView, type Entry } from '../track/view';
import { endingOf, requestFacts, type NextCommand } from './ending';
import { excerptsOf, type Excerpt, type Excerpts } from './excerpts';
import { decisionRows, setupOf } from './facts';
import { escaped, fenced } from './markdown-text';
import { decisionLabel, describeAttempt, describeEntry, reportedText } from './entries';
import { GLYPHS, STAGE_WORDS, TASK_WORDS, goalText, linesText, truthText, reasonsOf } from './words';

function table(head: string[], rows: string[][]): string[] {
  if (rows.length === 0) return [];
  const lines = [head, head.map(() => '---'), ...rows.map((row) => row.map(escaped))];
  return [lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n')];
}

function list(items: string[]): string[] {
  return items.length > 0 ? [items.map((item) => `- ${item}`).join('\n')] : [];
}

function factList(facts: [string, string][]): string[] {
  return list(facts.map(([name, value]) => `**${name}:** ${escaped(value)}`));
}

function section(title: string, blocks: string[]): string[] {
  return blocks.length > 0 ? [`## ${title}`, ...blocks] : [];
}

function diffBlocks(diff: Excerpt | undefined): string[] {
  return [diff?.text && fenced(diff.text, 'diff'), diff?.cut && escaped(diff.cut)].filter(
    (block): block is string => Boolean(block),
  );
}

function changeBlocks(files: ChangedFile[], diff: Excerpt | undefined): string[] {
  const rows = files.map((file) => [file.path, file.kind, linesText([file])]);
  return [...table(['File', 'Change', 'Lines'], rows), ...diffBlocks(diff)];
}

function commandBlocks(entries: NextCommand[]): string[] {
  if (entries.length === 0) return [];
  return [fenced(entries.map(({ purpose, command }) => `# ${purpose}\n${command}`).join('\n'), 'sh')];
}

function requestBlocks(wait: EventOf<'wait'>, excerpts: Excerpts): string[] {
  return [
    ...reasonsOf(wait).map(escaped),
    ...factList(requestFacts(wait)),
    ...(wait.findings.trim() ? [fenced(wait.findings)] : []),
    ...changeBlocks(wait.held?.files ?? [], excerpts(wait.held?.diff, 'diff')),
  ];
}

function stepItem(step: Entry): string {
  const { mark, title, detail, notes } = describeEntry(step);
  const under = notes.map((note) => `\n  - ${note.mark ? `${GLYPHS[note.mark]} ` : ''}${escaped(note.text)}`);
  return `${GLYPHS[mark]} ${escaped(title)}${detail && `: ${escaped(detail)}`}${under.join('')}`;
}

function storyBlocks(view: RunView, excerpts: Excerpts): string[] {
  return chaptersOf(view).flatMap((chapter) => {
    if (Array.isArray(chapter)) return list(chapter.map(stepItem));
    const { mark, title, detail } = describeAttempt(chapter);
    return [
      `### ${GLYPHS[mark]} ${title}: ${escaped(detail)}`,
      ...(chapter.patch?.summary.trim() ? [`> ${escaped(chapter.patch.summary)}`] : []),
      ...list(chapter.entries.map(stepItem)),
      ...diffBlocks(excerpts(chapter.patch?.diff, 'diff')),
    ];
  });
}

function gateTable(view: RunView): string[] {
  const rows = decisionRows(view).map(({ decision, attempts }) => {
    const { mark, word } = decisionLabel(decision);
    const condition = `${decision.when} → ${truthText(decision.holds)}`;
    return [
      decision.gate,
      STAGE_WORDS[decision.stage],
      attempts,
      condition,
      reportedText(decision),
      `${GLYPHS[mark]} ${word}`,
    ];
  });
  return table(['Gate', 'Stage', 'Attempts', 'Condition', 'Signals', 'Action'], rows);
}

export function markdownReport(root: string, run: string): string {
  const view = readView(root, run);
  const ending = endingOf(view);
  const excerpts = excerptsOf(root, run);
  const tasks = view.tasks.map(({ id, description, depends_on, state }) => [
    id,
    description,
    depends_on.join(', '),
    TASK_WORDS[state].word,
  ]);
  const blocks = [
    `# ${GLYPHS[ending.mark]} ${ending.word}: ${escaped(goalText(view.start?.goal))}`,
    escaped(`Run ${run} · ${ending.totals}`),
    escaped(ending.reason),
    ...list(ending.caveats.map((caveat) => `${GLYPHS.warning} ${escaped(caveat)}`)),
    ...section('Why it needs you', view.wait ? requestBlocks(view.wait, excerpts) : []),
    ...commandBlocks(ending.next),
    ...section('The change', changeBlocks(ending.files, excerpts(view.end?.diff, 'diff'))),
    ...section('Plan', table(['Task', 'Description', 'After', 'State'], tasks)),
    ...section('Gates', gateTable(view)),
    ...section('What happened', storyBlocks(view, excerpts)),
    ...section('Setup', factList(setupOf(view))),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
