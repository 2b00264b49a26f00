import type { Redactor } from '../secrets/redact';

/** 1-based and inclusive. */
export interface Span {
  firstLine: number;
  lastLine: number;
}

export const holds = (outer: Span, inner: Span) =>
  outer.firstLine <= inner.firstLine && inner.lastLine <= outer.lastLine;

export interface ShownCode {
  path: string;
  text: string;
  whole: boolean;
}

export const linesOf = (text: string) => text.replace(/\r?\n$/, '').split(/\r?\n/);

/** Room for the line that marks a gap. */
const GAP_MARK = 30;

/** Some of a file's lines. Spans are taken whole or not at all. */
export class Excerpt {
  readonly lines: string[];
  private readonly shown = new Set<number>();

  constructor(
    readonly path: string,
    readonly text: string,
  ) {
    this.lines = linesOf(text);
  }

  get all(): Span {
    return { firstLine: 1, lastLine: this.lines.length };
  }

  get isEmpty(): boolean {
    return this.shown.size === 0;
  }

  textOf({ firstLine, lastLine }: Span): string {
    return this.lines.slice(firstLine - 1, lastLine).join('\n');
  }

  /** The characters that these spans would add, at most. */
  costOf(spans: Span[]): number {
    const added = this.missing(spans);
    let cost = this.isEmpty ? this.path.length + 2 * GAP_MARK : 0;
    for (const line of added) {
      const joins = added.has(line - 1) || this.shown.has(line - 1);
      cost += (this.lines[line - 1]?.length ?? 0) + 1 + (joins ? 0 : GAP_MARK);
    }
    return cost;
  }

  add(spans: Span[]): void {
    for (const line of this.missing(spans)) this.shown.add(line);
  }

  /** Cuts the same lines from the file's masked text, in the order of the file, with the gaps marked. */
  cutFrom(masked: string): ShownCode {
    const lines = linesOf(masked);
    const parts: string[] = [];
    let [next, whole] = [1, true];
    for (const line of [...[...this.shown].sort((a, b) => a - b), lines.length + 1]) {
      const gap = lines.slice(next - 1, line - 1);
      const isBlank = gap.length <= 2 && gap.join('').trim() === '';
      parts.push(
        ...(isBlank ? gap : [`⋯ lines ${next}-${line - 1} not shown`]),
        ...lines.slice(line - 1, line),
      );
      whole &&= isBlank;
      next = line + 1;
    }
    return { path: this.path, text: parts.join('\n'), whole };
  }

  private missing(spans: Span[]): Set<number> {
    const lines = new Set<number>();
    for (const { firstLine, lastLine } of spans) {
      for (let line = Math.max(firstLine, 1); line <= Math.min(lastLine, this.lines.length); line++)
        if (!this.shown.has(line)) lines.add(line);
    }
    return lines;
  }
}

/** Files are masked whole and together: a secret may be known by a line that is not shown, or by another file. */
export async function showExcerpts(excerpts: Excerpt[], mask: Redactor['mask']): Promise<ShownCode[]> {
  const files = excerpts
    .filter(({ isEmpty }) => !isEmpty)
    .map((excerpt) => ({ path: excerpt.path, text: excerpt.text, excerpt }));
  return (await mask(files)).map(({ excerpt, text }) => excerpt.cutFrom(text));
}
