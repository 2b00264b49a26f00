// Follows code from where a failure or a task points, through what it imports and calls.
import { posix } from 'node:path';
import { isTestFile } from '../testing/paths';
import type { Span } from './excerpt';
import type { Modules } from './modules';
import { lastName } from './nearest-name';
import { type Definition, type Outline, outlineOf } from './outline';
import { readShareable, readSource } from './shareable';
import { declaredNames, identifiersOf, moduleName } from './words';

/** A reason to show a file: lines in it, or names that it may define. */
export interface Lead {
  path: string;
  weight: number;
  lines: number[];
  names: Set<string>;
}

export interface Visit {
  path: string;
  text: string;
  /** What matters most in it, first. */
  spans: Span[];
}

const AROUND = 12;
/** Leads weaken with each step. Under this weight they are dropped. */
const MIN_WEIGHT = 0.15;
const MAX_NEIGHBOURS = 300;

/** Visits the files that a Cog may see, strongest lead first. Each visit adds leads of its own. */
export async function* follow(root: string, modules: Modules, start: Lead[]): AsyncGenerator<Visit> {
  const waiting = new Map<string, Lead>();
  const visited = new Set<string>();
  const declared = new Map<string, string[]>();
  const declaredIn = (path: string) => {
    const names = declared.get(path) ?? declaredNames(readSource(root, path) ?? '');
    declared.set(path, names);
    return names;
  };
  const add = (lead: Lead) => {
    if (visited.has(lead.path) || lead.weight < MIN_WEIGHT) return;
    const known = waiting.get(lead.path);
    waiting.set(lead.path, known ? merged(known, lead) : lead);
  };
  start.forEach(add);

  while (waiting.size > 0) {
    const lead = [...waiting.values()].reduce((best, next) => (next.weight > best.weight ? next : best));
    waiting.delete(lead.path);
    visited.add(lead.path);
    const text = readShareable(root, lead.path);
    if (text === undefined) continue;
    const outline = await outlineOf(lead.path, text);
    const spans = spansOf(lead, outline?.definitions ?? []);
    yield { path: lead.path, text, spans };
    if (outline) neighbours(lead, outline, namesUsed(text, spans), modules, declaredIn).forEach(add);
  }
}

function merged(a: Lead, b: Lead): Lead {
  return {
    path: a.path,
    weight: Math.max(a.weight, b.weight),
    lines: [...a.lines, ...b.lines],
    names: new Set([...a.names, ...b.names]),
  };
}

function spansOf({ lines, names }: Lead, definitions: Definition[]): Span[] {
  const size = (span: Span) => span.lastLine - span.firstLine;
  const smallestFirst = definitions.toSorted((a, b) => size(a) - size(b));
  const near = lines.map((line) => ({ firstLine: line - AROUND, lastLine: line + AROUND }));
  const enclosing = lines.flatMap(
    (line) =>
      smallestFirst.find((span) => size(span) > 0 && span.firstLine <= line && line <= span.lastLine) ?? [],
  );
  return [
    ...near,
    ...enclosing,
    ...smallestFirst.filter(({ name, local }) => !local && names.has(lastName(name))),
  ];
}

function namesUsed(text: string, spans: Span[]): Set<string> {
  if (spans.length === 0) return identifiersOf(text);
  const lines = text.split('\n');
  const stretches = spans
    .slice(0, 50)
    .map((span) => lines.slice(Math.max(span.firstLine - 1, 0), span.lastLine));
  return identifiersOf(stretches.flat().join('\n'));
}

function neighbours(
  lead: Lead,
  outline: Outline,
  used: Set<string>,
  modules: Modules,
  declaredIn: (path: string) => string[],
): Lead[] {
  const found = new Map<string, { alone: boolean; passesOn: boolean }>();
  for (const path of modules.packageOf(lead.path)) found.set(path, { alone: false, passesOn: false });
  for (const { module, exportedAs } of outline.imports) {
    const paths = modules.imported(module, lead.path);
    for (const path of paths) {
      const passesOn = exportedAs !== undefined || found.get(path)?.passesOn === true;
      found.set(path, { alone: paths.length === 1, passesOn });
    }
  }
  const testedName = isTestFile(lead.path)
    ? posix.basename(lead.path).replace(/^test_|[._](?:test|spec)(?=\.)|Tests?(?=\.)/, '')
    : '';
  return [...found].slice(0, MAX_NEIGHBOURS).map(([path, { alone, passesOn }]) => {
    // Behind a re-export, what counts is what the importer wanted, not what this file mentions.
    const names = passesOn && lead.names.size > 0 ? lead.names : used;
    const hits =
      declaredIn(path).filter((name) => names.has(name)).length +
      (alone && names.has(moduleName(path)) ? 1 : 0);
    const share = shareOf({ hits, alone, passesOn, name: posix.basename(path), testedName });
    return { path, weight: lead.weight * share * (isTestFile(path) ? 0.7 : 1), lines: [], names };
  });
}

interface Tie {
  /** How many of the names in use the file defines. */
  hits: number;
  /** It is imported by itself, and not as one of a package's files. */
  alone: boolean;
  passesOn: boolean;
  name: string;
  /** The name that the file under test would have, going by the test's. */
  testedName: string;
}

/** How much of a lead's weight passes to a neighbour. */
function shareOf({ hits, alone, passesOn, name, testedName }: Tie): number {
  if (name === testedName) return 0.85;
  if (hits > 0) return passesOn ? 0.95 : 0.8 - 0.2 / hits;
  if (!alone || passesOn) return 0;
  // A package's front file defines little itself, but leads to what does.
  return /^(?:index|__init__|lib|mod)\./.test(name) ? 0.65 : 0.4;
}
