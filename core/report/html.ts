// A run as one page. It has no script and makes no request, and its policy forbids both.
import { createHash } from 'node:crypto';
import { joined, numberText, oneLine } from '../text';
import type { Wait } from '../track/events';
import { readRun } from '../track/runs';
import type { RunView } from '../track/view';
import { concernsOf } from './concerns';
import { endingOf, requestFacts, type Ending } from './ending';
import { excerptsOf, type Excerpts } from './excerpts';
import { setupOf } from './facts';
import { changeBlock } from './html/changes';
import { Markup, badge, glyph, markup, section, sentence, type Content } from './html/markup';
import { planGraph } from './html/plan-graph';
import { gateTable, story } from './html/story';
import { STYLE } from './html/style';
import { timeline, seriesOf, type Series } from './html/timeline';
import { costText, durationText, goalText, timeText, reasonsOf, type Fact } from './words';

const LONGEST_HEADING = 160;

function factList(facts: [string, Content][]): Content {
  const rows = facts.map(([name, value]) => markup`<dt>${name}</dt><dd>${value}</dd>`);
  return rows.length > 0 && markup`<dl class="facts">${rows}</dl>`;
}

function commandList(steps: Fact[]): Content {
  return factList(steps.map(([purpose, command]) => [purpose, markup`<code>${command}</code>`]));
}

function header(view: RunView, ending: Ending): Markup {
  const goal = goalText(view.start?.goal);
  const heading = oneLine(goal, LONGEST_HEADING);
  return markup`<header>${badge(ending)}<span class="quiet">${joined(`Run ${view.run}`, view.start && timeText(view.start.at))}</span>
<h1>${heading}</h1>${goal.length > LONGEST_HEADING && markup`<details class="more"><summary>The whole goal</summary><pre>${goal}</pre></details>`}
${ending.reason && markup`<p class="quiet">${sentence(ending.reason)}</p>`}
${ending.lastWords && markup`<blockquote><b>${ending.lastWords.title}:</b> ${ending.lastWords.text}</blockquote>`}
${ending.caveats.map((caveat) => markup`<p>${glyph('warning')} ${sentence(caveat)}</p>`)}</header>`;
}

function totals({ status, attempts, cost, ms, baseline, tests }: RunView, { failing }: Series): Markup {
  // Only these endings have a change to show. For any other, the last attempt's count would mislead.
  const stands = (status === 'resolved' || status === 'waiting') && failing.length > 1;
  const ends = stands ? [failing[0], failing.at(-1)] : failing.slice(0, 1);
  const isGreen = stands && ends.every((point) => point?.value === 0) && tests?.counts;
  const counts = isGreen
    ? [baseline, tests].map((run) => run?.counts?.passed)
    : ends.map((point) => point?.value);
  const figures = {
    Attempts: numberText(attempts.length),
    [isGreen ? 'Passing tests' : stands ? 'Failing tests' : 'Failing at the start']:
      counts.map((count) => numberText(count ?? 0)).join(' → ') || 'not run',
    Cost: costText(cost).replace('cost ', ''),
    'Working time': durationText(ms),
  };
  const tiles = Object.entries(figures).map(
    ([name, value]) => markup`<div><dt>${name}</dt><dd>${value}</dd></div>`,
  );
  return markup`<dl class="totals">${tiles}</dl>`;
}

function request(view: RunView, wait: Wait, next: Fact[], excerpts: Excerpts): Markup {
  return markup`<section class="request"><h2>Why it needs you</h2><p><b>${concernsOf(view, wait).join(' · ')}</b></p>${reasonsOf(wait).map((reason) => markup`<p>${sentence(reason)}</p>`)}
${factList(requestFacts(wait))}${wait.findings.trim() && markup`<pre tabindex="0">${wait.findings}</pre>`}
${changeBlock(wait.held?.files ?? [], excerpts(wait.held?.diff, 'diff'))}${commandList(next)}</section>`;
}

export function htmlReport(root: string, run: string): string {
  const { view, events } = readRun(root, run);
  const ending = endingOf(view);
  const series = seriesOf(events);
  const excerpts = excerptsOf(root, run);
  const style = createHash('sha256').update(STYLE).digest('base64');
  return markup`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'sha256-${style}'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${ending.word} · Gatehouse run ${run}</title><style>${new Markup(STYLE)}</style></head>
<body><main>${header(view, ending)}${totals(view, series)}
${view.wait ? request(view, view.wait, ending.next, excerpts) : commandList(ending.next)}
${section('Timeline', timeline(view, series))}
${section('Plan', planGraph(view.tasks))}
${section('The change', changeBlock(ending.files, excerpts(view.end?.diff, 'diff')))}
${section('Gates', gateTable(view))}
${section('What happened', story(view, excerpts))}
${section('Setup', factList(setupOf(view)))}
</main></body></html>
`.source;
}
