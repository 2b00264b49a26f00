// Whether a prompt shows what a fix changes. It reads the prompt as a model does, and asks Gatehouse nothing.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { git } from './reverted-fixes';

/** The numbers of a file's lines that the prompt has in place and to the letter, apart from masked secrets. */
function shownLines(prompt: string, path: string, lines: string[]): Set<number> {
  const shown = new Set<number>();
  for (const [, name, , body] of prompt.matchAll(/^(\S+)(?: \(in part\))?\n(`{3,})\n([^]*?)\n\2$/gm)) {
    let number = 1;
    for (const line of name === path ? body.split(/\r?\n/) : []) {
      const gap = /^⋯ lines \d+-(\d+) not shown$/.exec(line);
      if (gap) number = Number(gap[1]);
      else if (line === lines[number - 1] || line.includes('[redacted:')) shown.add(number);
      number++;
    }
  }
  return shown;
}

/** The root has the fix reverted, as its only change. Where the fix only adds lines, one next to them will do. */
export function holdsFix(prompt: string, root: string): boolean {
  const paths = git(root, 'diff', '--name-only', '--diff-filter=M').trim().split('\n');
  return paths.every((path) => {
    const lines = readFileSync(join(root, path), 'utf8').split(/\r?\n/);
    const shown = shownLines(prompt, path, lines);
    const hunks = git(root, 'diff', '-U0', '--', path).matchAll(/^@@ \S+ \+(\d+)(?:,(\d+))?/gm);
    return [...hunks].every(([, start, count = '1']) => {
      const first = Number(start);
      if (count !== '0') return Array.from({ length: Number(count) }).every((_, at) => shown.has(first + at));
      const above = lines.findLastIndex((line, at) => at < first && line.trim()) + 1;
      const below = lines.findIndex((line, at) => at >= first && line.trim()) + 1;
      return shown.has(above) || shown.has(below);
    });
  });
}
