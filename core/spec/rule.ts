import type * as z from 'zod/mini';
import type { Fix, Problem, Severity, SpecFile } from './file';
import type { FileKind, Kind } from './layout';
import type { ReadFailure } from './source';
import type { UnknownKey } from './keys-used';
import type { YamlFile } from './yaml/parse';
import type { Mapping, Span } from './yaml/tree';

export interface Finding {
  at: Span;
  message: string;
  /** Where it differs from the rule's. */
  severity?: Severity;
  fixes?: (Fix | undefined)[];
}

export interface Rule {
  /** Stable: people filter and search by it. */
  code: string;
  severity: Severity;
  /** What must hold, for the rule reference. */
  about: string;
}

/** A file in the course of being read. */
export interface ParsedSpec {
  file: SpecFile;
  /** Its name does not end in `.yaml`, so nothing more is read. */
  isIgnored: boolean;
  failure?: ReadFailure;
  yaml?: YamlFile;
  /** Present when the file is a well-formed mapping. */
  root?: Mapping;
  issues: z.core.$ZodIssue[];
  unknownKeys: UnknownKey[];
}

/** A rule about a file's YAML and fields. It runs once for each version of the text. */
export interface ReadingRule extends Rule {
  read(parsed: ParsedSpec): Iterable<Finding>;
}

/** What a rule may know of other files. All of it passes through here, so a caller can tell what it depended on. */
export interface Lookup {
  /** In the file's own catalogue, then in the built-in one. */
  find<K extends Kind>(kind: K, id: string): SpecFile<K> | undefined;
  nearest(kind: Kind, id: string): string | undefined;
  /** The ids of a few Guards that declare a signal. */
  reporters(signal: string): string[];
  hasFile(kind: Kind, name: string): boolean;
  /** Whether the catalogue has no file of its own. */
  isEmpty(): boolean;
}

/** A rule about what a file means. It runs again whenever something that it looked up changes. */
export interface MeaningRule<K extends FileKind = FileKind> extends Rule {
  kinds: readonly K[];
  check(file: SpecFile<K>, lookup: Lookup): Iterable<Finding>;
}

export const MOST_PER_RULE = 200;

export function addProblems(problems: Problem[], rule: Rule, findings: Iterable<Finding>): void {
  const limit = problems.length + MOST_PER_RULE;
  for (const { at, message, severity = rule.severity, fixes = [] } of findings) {
    const possible = fixes.filter((fix) => fix !== undefined);
    problems.push({ code: rule.code, severity, start: at.start, end: at.end, message, fixes: possible });
    if (problems.length === limit) break;
  }
}

export const byCode = (a: Rule, b: Rule) => (a.code < b.code ? -1 : 1);
