/** 1-based and inclusive. */
export interface Span {
  firstLine: number;
  lastLine: number;
}

/** Room for the two lines that mark the gaps around a stretch. */
const GAP_MARKS = 70;

/** As much of the spans as fits the budget, earlier ones first, shown in the order of the file with gaps marked. */
export function excerpt(text: string, spans: Span[], budget: number): string {
  const lines = text.replace(/\n$/, '').split('\n');
  const shown = new Set<number>();
  let left = budget;
  for (const { firstLine, lastLine } of spans) {
    for (let line = Math.max(firstLine, 1); line <= Math.min(lastLine, lines.length); line++) {
      if (shown.has(line)) continue;
      const cost = (lines[line - 1]?.length ?? 0) + 1 + (shown.has(line - 1) ? 0 : GAP_MARKS);
      if (cost > left) break;
      shown.add(line);
      left -= cost;
    }
  }
  if (shown.size === 0) return '';
  const parts: string[] = [];
  let next = 1;
  for (const line of [...[...shown].sort((a, b) => a - b), lines.length + 1]) {
    if (line > next) parts.push(`⋯ lines ${next}-${line - 1} not shown`);
    parts.push(lines[line - 1] ?? '');
    next = line + 1;
  }
  return parts.join('\n');
}
