export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

/** How many milliseconds the work took. */
export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/**
 * The median of each contender's measurements. Contenders take turns, and each round starts with another, so
 * that a busy moment or a warm cache favours none.
 */
export async function interleaved(contenders: Record<string, () => Promise<number>>, rounds = 7) {
  const names = Object.keys(contenders);
  const samples = Object.fromEntries(names.map((name) => [name, [] as number[]]));
  for (let round = 0; round < rounds; round++) {
    for (let turn = 0; turn < names.length; turn++) {
      const name = names[(round + turn) % names.length];
      samples[name].push(await contenders[name]());
    }
  }
  return Object.fromEntries(names.map((name) => [name, median(samples[name])]));
}

/** Prints rows of like-shaped objects as a Markdown table. */
export function printTable(title: string, rows: Record<string, string | number>[]): void {
  const cell = (value: string | number) =>
    typeof value === 'number'
      ? value.toLocaleString('en', { maximumFractionDigits: value < 10 ? 2 : 0 })
      : value;
  const columns = Object.keys(rows[0]);
  const lines = [
    columns,
    columns.map(() => '---'),
    ...rows.map((row) => columns.map((name) => cell(row[name]))),
  ];
  console.log(`\n${title}\n\n${lines.map((line) => `| ${line.join(' | ')} |`).join('\n')}`);
}
