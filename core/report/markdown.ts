import { joined, listText } from '../text';
import type { AttemptView } from '../track/attempt-view';
import type { EventOf } from '../track/events';
import { readView } from '../track/runs';
import { isKeptAsStep } from '../track/standing';
import { chaptersOf, entriesOf, type RunView, type Entry } from '../track/view';
import type { ChangedFile } from '../workspace/types';
import { concernsOf, gateConcerns } from './concerns';
import { endingOf, requestFacts, type NextCommand } from './ending';
import { excerptsOf, type Excerpt, type Excerpts } from './excerpts';
import { decisionRows, setupOf, nowPassing } from './facts';
import { escaped, fenced } from './markdown-text';
import { decisionLabel, describeAttempt, describeEntry, reportedText, testsText } from './entries';
import { GLYPHS, STAGE_WORDS, TASK_WORDS, goalText, linesText, truthText, reasonsOf } from './words';

const TESTS_NAMED = 10;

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

function commandBlocks(commands: NextCommand[]): string[] {
  if (commands.length === 0) return [];
  return [fenced(commands.map(({ purpose, command }) => `# ${purpose}\n${command}`).join('\n'), 'sh')];
}

function requestBlocks(view: RunView, wait: EventOf<'wait'>, excerpts: Excerpts): string[] {
  return [
    `**${escaped(concernsOf(view, wait).join(' · '))}**`,
    ...reasonsOf(wait).map(escaped),
    ...factList(requestFacts(wait)),
    ...(wait.findings.trim() ? [fenced(wait.findings)] : []),
    ...changeBlocks(wait.held?.files ?? [], excerpts(wait.held?.diff, 'diff')),
  ];
}

function entryItem(entry: Entry): string {
  const { mark, title, detail, notes } = describeEntry(entry);
  const under = notes.map((note) => `\n  - ${note.mark ? `${GLYPHS[note.mark]} ` : ''}${escaped(note.text)}`);
  return `${GLYPHS[mark]} ${escaped(title)}${detail && `: ${escaped(detail)}`}${under.join('')}`;
}

function attemptLine(attempt: AttemptView): string {
  const { mark, title, detail } = describeAttempt(attempt);
  return `${GLYPHS[mark]} ${title}: ${escaped(detail)}`;
}

function storyBlocks(view: RunView, excerpts: Excerpts): string[] {
  return chaptersOf(view).flatMap((chapter) => {
    if (Array.isArray(chapter)) return list(chapter.map(entryItem));
    return [
      `### ${attemptLine(chapter)}`,
      ...(chapter.patch?.summary.trim() ? [`> ${escaped(chapter.patch.summary)}`] : []),
      ...list(chapter.entries.map(entryItem)),
      ...diffBlocks(excerpts(chapter.patch?.diff, 'diff')),
    ];
  });
}

function gateTable(view: RunView): string[] {
  const rows = decisionRows(view).map(({ decision, attempts }) => {
    const { mark, word } = decisionLabel(decision);
    const condition = `${decision.when} → ${truthText(decision.holds)}`;
    const action = `${GLYPHS[mark]} ${word}`;
    return [decision.gate, STAGE_WORDS[decision.stage], attempts, condition, reportedText(decision), action];
  });
  return table(['Gate', 'Stage', 'Attempts', 'Condition', 'Signals', 'Action'], rows);
}

/** What the tests said before and after, and which of them the change made pass. */
function testFacts(view: RunView): [string, string][] {
  const { baseline, tests, start, end } = view;
  if (!baseline || !tests || !start || start.subject) return [];
  if (!end?.files.length && end?.outcome !== 'waiting') return [['Tests at the start', testsText(baseline)]];
  const after = tests === baseline ? 'not run on the change' : testsText(tests);
  return [
    ['Tests', `${start.test}: ${after} (before: ${testsText(baseline)})`],
    ['Now passing', listText(nowPassing(view, tests), TESTS_NAMED)],
  ];
}

/** The latest decision of each Gate, and every answer of a person. */
function judgementFacts(view: RunView): [string, string][] {
  const decisions = [...new Map(entriesOf(view, 'gate').map((one) => [one.gate, one])).values()];
  const acted = decisions.filter((decision) => decisionLabel(decision).mark !== 'passed');
  const proceeded = decisions.filter((decision) => !acted.includes(decision)).map(({ gate }) => gate);
  return [
    ['Gates passed', proceeded.join(', ')],
    ...acted.map((decision): [string, string] => [
      'Gate',
      joined(decision.gate, ...gateConcerns(decision), decisionLabel(decision).word),
    ]),
    ...entriesOf(view, 'review')
      .map(describeEntry)
      .map(({ title, detail }): [string, string] => [title, detail]),
  ];
}

/** What the Cogs said of the attempts that make up the change. */
function summaryBlocks({ attempts, end, wait }: RunView): string[] {
  if (!end?.files.length && !wait?.held) return [];
  const parts = attempts.filter((attempt) => attempt === attempts.at(-1) || isKeptAsStep(attempt));
  const said = new Set(parts.map(({ patch }) => patch?.summary.trim() ?? '').filter(Boolean));
  return [...said].map((summary) => `> ${escaped(summary)}`);
}

/** For a pull request: what changed, why it can be trusted, and who agreed. `diffs` adds every step of the way. */
export function markdownReport(root: string, run: string, { diffs = false } = {}): string {
  const view = readView(root, run);
  const ending = endingOf(view);
  const excerpts = excerptsOf(root, run);
  const tasks = view.tasks.map(({ id, description, depends_on, state }) => [
    id,
    description,
    depends_on.join(', '),
    TASK_WORDS[state].word,
  ]);
  const isDone = view.status === 'resolved' && ending.files.length > 0;
  const blocks = [
    `# ${GLYPHS[ending.mark]} ${ending.word}: ${escaped(goalText(view.start?.goal))}`,
    !isDone && escaped(ending.reason),
    ending.lastWords !== undefined &&
      `> **${escaped(ending.lastWords.title)}:** ${escaped(ending.lastWords.text)}`,
    ...summaryBlocks(view),
    ...list(ending.caveats.map((caveat) => `${GLYPHS.warning} ${escaped(caveat)}`)),
    ...factList([...testFacts(view), ...judgementFacts(view)].filter(([, value]) => value)),
    ...section('Why it needs you', view.wait ? requestBlocks(view, view.wait, excerpts) : []),
    ...commandBlocks(isDone && !diffs ? [] : ending.next),
    ...section('The change', changeBlocks(ending.files, excerpts(view.end?.diff, 'diff'))),
    ...section('Plan', table(['Task', 'Description', 'After', 'State'], tasks)),
    ...(diffs
      ? [
          ...section('Gates', gateTable(view)),
          ...section('What happened', storyBlocks(view, excerpts)),
          ...section('Setup', factList(setupOf(view))),
        ]
      : section('Attempts', list(view.attempts.map(attemptLine)))),
    escaped(`Gatehouse run ${run} · ${ending.totals}`),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
