import { wayFrom } from '../places';
import type { Problem, Severity, SpecFile } from './file';
import { positionsIn } from './lines';
import { READING_RULES } from './read';
import { type Lookup, type Rule, addProblems, type MeaningRule, byCode } from './rule';
import * as meaningRules from './rules/meaning/all';

export const MEANING_RULES = Object.values<MeaningRule>(meaningRules).sort(byCode);
export const RULES: readonly Rule[] = [...READING_RULES, ...MEANING_RULES];

/** Everything that is wrong with a file, in the order of its text. The editor and the CLI both call this. */
export function checkFile(file: SpecFile, lookup: Lookup): Problem[] {
  const problems = [...file.problems];
  for (const rule of MEANING_RULES) {
    if (rule.kinds.includes(file.kind)) addProblems(problems, rule, rule.check(file, lookup));
  }
  return problems.sort((a, b) => a.start - b.start);
}

/** Lines and columns count from 1, columns in UTF-16 units; the end is just past the last character. */
export interface FileDiagnostic {
  file: string;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
  severity: Severity;
  code: string;
  message: string;
}

/** `checkFile` with lines and columns, and the file's path relative to `base`. */
export function diagnose(file: SpecFile, lookup: Lookup, base: string): FileDiagnostic[] {
  const problems = checkFile(file, lookup);
  if (problems.length === 0) return [];
  const positionOf = positionsIn(file.text);
  return problems.map(({ start, end, severity, code, message }) => {
    const [from, to] = [positionOf(start), positionOf(end)];
    return {
      file: wayFrom(base, file.path),
      line: from.line + 1,
      column: from.character + 1,
      endLine: to.line + 1,
      endColumn: to.character + 1,
      severity,
      code,
      message,
    };
  });
}

/** Of a whole catalogue, which may have thousands. */
export const ERRORS_SHOWN = 20;

/** The errors, a line each, under a heading. */
export function errorsText(heading: string, errors: FileDiagnostic[]): string {
  const lines = errors.map(({ file, line, column, message }) => `  ${file}:${line}:${column}: ${message}`);
  return [heading, ...lines].join('\n');
}
