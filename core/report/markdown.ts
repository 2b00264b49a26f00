import { flatten, joined, listText, type Parts } from '../text';
import type { EventOf, Wait } from '../track/events';
import { readView } from '../track/runs';
import { isKeptAsStep } from '../track/standing';
import { chaptersOf, entriesOf, type AttemptView, type RunView } from '../track/view';
import type { ChangedFile } from '../workspace/types';
import { concernsOf, gateConcerns } from './concerns';
import { endingOf, requestFacts } from './ending';
import { excerptsOf, type Excerpt, type Excerpts } from './excerpts';
import { decisionRows, setupOf, nowPassing } from './facts';
import { escaped, fenced } from './markdown-text';
import { decisionLabel, describeAttempt, describeEntry, reportedText, testsText, type Line } from './entries';
import {
  GLYPHS,
  STAGE_WORDS,
  TASK_WORDS,
  goalText,
  linesText,
  truthText,
  reasonsOf,
  type Fact,
} from './words';

const TESTS_NAMED = 10;

function table(head: string[], rows: string[][]): Parts {
  const lines = [head, head.map(() => '---'), ...rows.map((row) => row.map(escaped))];
  return rows.length > 0 && lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

const list = (items: string[]) => items.map((item) => `- ${item}`).join('\n');
const factList = (facts: Fact[]) => list(facts.map(([name, value]) => `**${name}:** ${escaped(value)}`));
const quote = (text = '') => text.trim() && `> ${escaped(text)}`;
const section = (title: string, blocks: Parts) => flatten(blocks).some(Boolean) && [`## ${title}`, blocks];
const diffBlocks = (diff?: Excerpt) => [
  diff?.text && fenced(diff.text, 'diff'),
  diff?.cut && escaped(diff.cut),
];

function item({ mark, title, detail, notes }: Line): string {
  const under = notes.map((note) => `\n  - ${note.mark ? `${GLYPHS[note.mark]} ` : ''}${escaped(note.text)}`);
  return `${GLYPHS[mark]} ${escaped(title)}${detail && `: ${escaped(detail)}`}${under.join('')}`;
}

const attemptLine = (attempt: AttemptView) => item({ ...describeAttempt(attempt), notes: [] });

function changeBlocks(files: ChangedFile[], diff: Excerpt | undefined): Parts {
  const rows = files.map((file) => [file.path, file.kind, linesText([file])]);
  return [table(['File', 'Change', 'Lines'], rows), diffBlocks(diff)];
}

function requestBlocks(view: RunView, wait: Wait, excerpts: Excerpts): Parts {
  return [
    `**${escaped(concernsOf(view, wait).join(' · '))}**`,
    reasonsOf(wait).map(escaped),
    factList(requestFacts(wait)),
    wait.findings.trim() && fenced(wait.findings),
    changeBlocks(wait.held?.files ?? [], excerpts(wait.held?.diff, 'diff')),
  ];
}

function storyBlocks(view: RunView, excerpts: Excerpts): Parts {
  return chaptersOf(view).map((chapter) => {
    if (Array.isArray(chapter)) return list(chapter.map(describeEntry).map(item));
    return [
      `### ${attemptLine(chapter)}`,
      quote(chapter.patch?.summary),
      list(chapter.entries.map(describeEntry).map(item)),
      diffBlocks(excerpts(chapter.patch?.diff, 'diff')),
    ];
  });
}

function gateTable(view: RunView): Parts {
  const rows = decisionRows(view).map(({ decision, attempts }) => {
    const { mark, word } = decisionLabel(decision);
    const condition = `${decision.when} → ${truthText(decision.holds)}`;
    const action = `${GLYPHS[mark]} ${word}`;
    return [decision.gate, STAGE_WORDS[decision.stage], attempts, condition, reportedText(decision), action];
  });
  return table(['Gate', 'Stage', 'Attempts', 'Condition', 'Signals', 'Action'], rows);
}

/** What the tests said before and after, and which of them the change made pass. */
function testFacts(view: RunView): Fact[] {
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
function judgementFacts(view: RunView): Fact[] {
  const decisions = [...new Map(entriesOf(view, 'gate').map((one) => [one.gate, one])).values()];
  const acted = decisions.filter((decision) => decisionLabel(decision).mark !== 'passed');
  const proceeded = decisions.filter((decision) => !acted.includes(decision)).map(({ gate }) => gate);
  const told = (one: EventOf<'gate'>) => joined(one.gate, ...gateConcerns(one), decisionLabel(one).word);
  const answers = entriesOf(view, 'review').map(describeEntry);
  return [
    ['Gates passed', proceeded.join(', ')],
    ...acted.map((decision): Fact => ['Gate', told(decision)]),
    ...answers.map(({ title, detail }): Fact => [title, detail]),
  ];
}

/** What the Cogs said of the attempts that make up the change. */
function summaryBlocks({ attempts, end, wait }: RunView): Parts {
  if (!end?.files.length && !wait?.held) return [];
  const parts = attempts.filter((attempt) => attempt === attempts.at(-1) || isKeptAsStep(attempt));
  return [...new Set(parts.map(({ patch }) => quote(patch?.summary)))];
}

/** For a pull request: what changed, why it can be trusted, and who agreed. `diffs` adds every step of the way. */
export function markdownReport(root: string, run: string, { diffs = false } = {}): string {
  const view = readView(root, run);
  const { mark, word, reason, lastWords, caveats, files, next, totals } = endingOf(view);
  const excerpts = excerptsOf(root, run);
  const tasks = view.tasks.map((task) => [
    task.id,
    task.description,
    task.depends_on.join(', '),
    TASK_WORDS[task.state].word,
  ]);
  const isDone = view.status === 'resolved' && files.length > 0;
  const commands = next.map(([purpose, command]) => `# ${purpose}\n${command}`).join('\n');
  const blocks = flatten([
    `# ${GLYPHS[mark]} ${word}: ${escaped(goalText(view.start?.goal))}`,
    !isDone && escaped(reason),
    lastWords && `> **${escaped(lastWords.title)}:** ${escaped(lastWords.text)}`,
    summaryBlocks(view),
    list(caveats.map((caveat) => `${GLYPHS.warning} ${escaped(caveat)}`)),
    factList([...testFacts(view), ...judgementFacts(view)].filter(([, value]) => value)),
    section('Why it needs you', view.wait && requestBlocks(view, view.wait, excerpts)),
    (!isDone || diffs) && commands && fenced(commands, 'sh'),
    section('The change', changeBlocks(files, excerpts(view.end?.diff, 'diff'))),
    section('Plan', table(['Task', 'Description', 'After', 'State'], tasks)),
    !diffs && section('Attempts', list(view.attempts.map(attemptLine))),
    diffs && section('Gates', gateTable(view)),
    diffs && section('What happened', storyBlocks(view, excerpts)),
    diffs && section('Setup', factList(setupOf(view))),
    escaped(`Gatehouse run ${run} · ${totals}`),
  ]);
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
