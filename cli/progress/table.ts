import { stripVTControlCharacters } from 'node:util';
import { colour } from '../output';

/** Columns that line up. The last is not padded, so it may hold text of any width. Cells are safe already. */
export function tableLines(head: string[], rows: string[][]): string[] {
  const all = [head.map((name) => colour.dim(name)), ...rows];
  const lengths = all.map((row) => row.map((cell) => stripVTControlCharacters(cell).length));
  const widths = head.map((_, column) => lengths.reduce((most, row) => Math.max(most, row[column] ?? 0), 0));
  return all.map((row, index) =>
    row
      .map((cell, column) => cell + ' '.repeat((widths[column] ?? 0) - (lengths[index]?.[column] ?? 0)))
      .join('  ')
      .trimEnd(),
  );
}
