// Attempts by Cog, failing tests and spend, on one axis of time.
import { joined, numberText, oneLine } from '../../text';
import type { RunEvent } from '../../track/events';
import type { Spend } from '../../track/spend';
import { type AttemptView, type RunView, applyEvent, emptyView } from '../../track/view';
import { describeAttempt } from '../entries';
import { GLYPHS, STATE_WORDS, dollarText, durationText, tokenText } from '../words';
import { badge, markup, type Content, type Markup } from './markup';

/** Text in a drawing does not wrap, so it is drawn for two widths, and the stylesheet shows one. */
const LAYOUTS = [
  { name: 'wide', width: 900, left: 120, ticks: 7 },
  { name: 'narrow', width: 364, left: 96, ticks: 4 },
];
const LANE = 34;
const PLOT = 64;
const PLOT_GAP = 28;
const MOST_DOTS = 40;
const TICK_STEPS = [
  1, 2, 5, 10, 20, 50, 100, 200, 500, 1e3, 2e3, 5e3, 1e4, 15e3, 3e4, 6e4, 12e4, 3e5, 6e5, 9e5, 18e5,
];
const HOUR_MS = 3_600_000;

interface Scale {
  x(this: void, ms: number): number;
  left: number;
  right: number;
  ticks: number;
}

interface Plot {
  title: string;
  note?: string;
  style: 'failing' | 'spend';
  points: { ms: number; value: number }[];
  text: (value: number) => string;
}

function bar(attempt: AttemptView, from: number, to: number, top: number): Markup {
  const { mark, title, detail } = describeAttempt(attempt);
  const width = Math.max(1.5, to - from - (to - from > 20 ? 3 : 0.6));
  const { word } = STATE_WORDS[attempt.state];
  const labels = [
    `${GLYPHS[mark]} ${attempt.attempt} ${word}`,
    `${GLYPHS[mark]} ${attempt.attempt}`,
    GLYPHS[mark],
  ];
  const label = labels.find(({ length }) => length * 7 + 6 <= width);
  return markup`<a href="#attempt-${attempt.attempt}" class="bar ${mark}${label === undefined && ' thin'}" tabindex="-1">
<title>${joined(title, detail, attempt.reason)}</title>
<rect x="${from}" y="${top + 5}" width="${width}" height="${LANE - 10}" rx="${Math.min(5, width / 4)}"/>
${label && markup`<text x="${from + width / 2}" y="${top + LANE / 2 + 4}" text-anchor="middle">${label}</text>`}</a>`;
}

function lane(cog: string, top: number, view: RunView, series: Series, { x, left, right }: Scale): Markup {
  const bars = view.attempts
    .filter((attempt) => attempt.cog === cog)
    .map((attempt) => {
      const start = series.attemptStarts.get(attempt.attempt) ?? 0;
      return bar(attempt, x(start), x(start + attempt.ms), top);
    });
  return markup`<text class="name" y="${top + LANE / 2 + 4}"><title>${cog}</title>${oneLine(cog, left / 8)}</text>
<line class="rule" x1="${left}" x2="${right}" y1="${top + LANE / 2}" y2="${top + LANE / 2}"/>${bars}`;
}

function plot({ title, note, style, points, text }: Plot, top: number, { x, left, right }: Scale): Markup {
  const base = top + PLOT;
  const most = points.reduce((highest, { value }) => Math.max(highest, value), 0);
  const y = (value: number) => base - (most > 0 ? (value / most) * PLOT : 0);
  const heading = markup`<text class="name" y="${top + 12}">${title}</text><text y="${top + 29}">${note}</text>
<line class="rule" x1="${left}" x2="${right}" y1="${base}" y2="${base}"/>`;
  const start = x(points[0]?.ms ?? 0);
  // Nothing is drawn along a stretch at zero.
  const line = points.map(({ ms, value }, at) => {
    const to = points[at + 1];
    return (
      value > 0 &&
      markup`M${x(ms)} ${y(points[at - 1]?.value === 0 ? 0 : value)}V${y(value)}H${to ? x(to.ms) : right}V${y(to?.value ?? value)}`
    );
  });
  const steps = markup`${points.map(({ ms, value }) => markup`H${x(ms)}V${y(value)}`)}H${right}`;
  const dots =
    points.length > MOST_DOTS
      ? []
      : points.map(
          ({ ms, value }) =>
            markup`<circle class="${value === 0 && 'none'}" cx="${x(ms)}" cy="${y(value)}" r="3"><title>${text(value)} after ${durationText(ms)}</title></circle>`,
        );
  return markup`${heading}<line class="rule faint" x1="${left}" x2="${right}" y1="${top}" y2="${top}"/>
<text x="${left}" y="${top - 6}">${most > 0 && text(most)}</text>
<g class="plot ${style}"><path class="area" d="M${start} ${base}${steps}V${base}Z"/>
<path class="line" d="${line}"/>${dots}</g>`;
}

function spendPlot({ cost }: RunView, { spend }: Series): Plot {
  const points = (of: 'usd' | 'tokens') => spend.map(({ ms, total }) => ({ ms, value: total[of] }));
  if (cost.usd > 0 || cost.unpriced === 0) {
    const note = cost.unpriced > 0 ? 'some unknown' : undefined;
    return { title: 'Spend', note, style: 'spend', points: points('usd'), text: dollarText };
  }
  return { title: 'Spend', note: 'in tokens', style: 'spend', points: points('tokens'), text: tokenText };
}

function axis(total: number, top: number, { x, right, ticks }: Scale): Markup[] {
  const step =
    TICK_STEPS.find((candidate) => total / candidate <= ticks) ??
    Math.ceil(total / ticks / HOUR_MS) * HOUR_MS;
  return Array.from({ length: Math.floor(total / step) + 1 }, (_, index) => {
    const at = x(index * step);
    const anchor = index === 0 ? 'start' : at > right - 24 ? 'end' : 'middle';
    const label = index === 0 ? '0' : durationText(index * step).replace(/\.0(?=s)| 0[sm]$/, '');
    return markup`<text x="${at}" y="${top}" text-anchor="${anchor}">${label}</text>`;
  });
}

function legend({ attempts }: RunView): Markup[] {
  return [...new Set(attempts.map(({ state }) => state))].map((state) => {
    const { mark, word } = STATE_WORDS[state];
    return badge({ mark, word: `${word} × ${attempts.filter((attempt) => attempt.state === state).length}` });
  });
}

export function timeline(view: RunView, series: Series): Content {
  if (view.attempts.length === 0) return undefined;
  const total = Math.max(1, view.ms);
  const cogs = [...new Set(view.attempts.map(({ cog }) => cog))];
  const failing: Plot = {
    title: 'Failing tests',
    style: 'failing',
    points: series.failing,
    text: (value) => `${numberText(value)} failing`,
  };
  const plots = [failing, spendPlot(view, series)].filter(({ points }) =>
    points.some(({ value }) => value > 0),
  );
  const plotTop = (index: number) => cogs.length * LANE + PLOT_GAP + index * (PLOT + PLOT_GAP);
  const height = plotTop(plots.length) - 4;
  const drawings = LAYOUTS.map(({ name, width, left, ticks }) => {
    const right = width - 8;
    const scale: Scale = {
      left,
      right,
      ticks,
      x: (ms) => left + (Math.min(ms, total) / total) * (right - left),
    };
    return markup`<svg class="timeline ${name}" viewBox="0 0 ${width} ${height}" role="img"
aria-label="Attempts by Cog, failing tests and spend over time. Each attempt is also listed below.">
${cogs.map((cog, index) => lane(cog, index * LANE, view, series, scale))}
${plots.map((each, index) => plot(each, plotTop(index), scale))}
${axis(total, height - 5, scale)}</svg>`;
  });
  return markup`<figure>${drawings}<figcaption>${legend(view)}</figcaption></figure>`;
}

/** A run against its working time, in milliseconds, so that a night's wait for a person does not flatten it. */
export interface Series {
  attemptStarts: Map<number, number>;
  failing: { ms: number; value: number }[];
  spend: { ms: number; total: Spend }[];
}

export function seriesOf(events: RunEvent[]): Series {
  const series: Series = { attemptStarts: new Map(), failing: [], spend: [] };
  const view = emptyView();
  for (const event of events) {
    const { ms, cost } = applyEvent(view, event);
    if (event.type === 'attempt' && !series.attemptStarts.has(event.attempt))
      series.attemptStarts.set(event.attempt, ms);
    if (event.type === 'reply') series.spend.push({ ms, total: cost });
    if (event.type !== 'tests' || event !== view.tests) continue;
    // A failed run that names no test, such as a plain script, is one failure and not none.
    if (event.status === 'failed') series.failing.push({ ms, value: Math.max(1, event.failing) });
    if (event.status === 'passed') series.failing.push({ ms, value: 0 });
  }
  return series;
}
