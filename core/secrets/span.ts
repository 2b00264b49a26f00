/** A stretch of a text, from `start` up to but not including `end`. */
export interface Span {
  start: number;
  end: number;
}

export interface Shaped extends Span {
  /** The kind of secret, such as `github` or `private-key`. */
  rule: string;
}

export interface SecretSpan extends Shaped {
  /** All are hidden. A certain one stops a change. So does a likely one, but in tests and docs a person decides. */
  certainty: 'possible' | 'likely' | 'certain';
}

/** In order, with spans that overlap joined into the first of them. */
export function merged<Kind extends Span>(spans: Kind[]): Kind[] {
  const result: Kind[] = [];
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    const last = result.at(-1);
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end);
    else result.push({ ...span });
  }
  return result;
}

export function replaced(text: string, spans: Span[], by: (span: Span) => string): string {
  let result = '';
  let at = 0;
  for (const span of merged(spans)) {
    result += text.slice(at, span.start) + by(span);
    at = span.end;
  }
  return result + text.slice(at);
}
