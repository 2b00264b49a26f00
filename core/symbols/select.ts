import { isAbsolute, posix, relative } from 'node:path';
import { listFiles } from '../git/files';
import type { Redactor } from '../secrets/redact';
import { isTestFile } from '../testing/paths';
import { excerpt } from './excerpt';
import { modulesIn } from './modules';
import { isAside, rankFiles } from './rank';
import { readSource } from './shareable';
import { Digests } from './digests';
import { type Lead, type Visit, follow } from './trail';
import { identifiersOf } from './words';

export interface CodeQuery {
  locations: { file: string; line: number }[];
  /** A failure's output, a task or a goal. */
  text: string;
  files: string[];
  /** In characters. */
  budget: number;
  mask: Redactor['mask'];
}

export interface SelectedCode {
  path: string;
  text: string;
  whole: boolean;
}

const MAX_FILES = 20;
const MAX_TEXT = 50_000;
const BEST_FITS = 4;
/** Enough to show a file's imports. */
const HEAD_LINES = 30;
const LINES_ABOVE = 20;
/** In a larger project, all files are searched by words only when imports lead to nothing but tests. */
const MANY_FILES = 10_000;
/** Less room than this shows nothing of use. */
const MIN_ROOM = 500;

/** The code that a failure or a task points to, best first. Secrets are masked, and no ignored file is among it. */
export async function selectCode(root: string, query: CodeQuery): Promise<SelectedCode[]> {
  const files = await listFiles(root);
  const text = query.text.slice(0, MAX_TEXT);
  const modules = modulesIn(files);
  const visit = async (leads: Lead[]) => {
    const visits: Visit[] = [];
    const limit = Math.max(MAX_FILES, query.files.length);
    for await (const found of follow(root, modules, leads)) if (visits.push(found) === limit) break;
    return query.mask(visits);
  };
  const leads = leadsOf(root, files, { ...query, text });
  if (files.length > MANY_FILES) {
    const visits = await visit(leads);
    if (visits.some(({ path }) => !isTestFile(path))) return fitted(visits, query);
  }
  return fitted(await visit([...leads, ...bestFits(root, files, text, leads)]), query);
}

function leadsOf(root: string, files: string[], query: CodeQuery): Lead[] {
  const listed = new Set(files);
  const names = identifiersOf(query.text);
  const known = (file: string): string | undefined => {
    const path = posix.normalize((isAbsolute(file) ? relative(root, file) : file).replaceAll('\\', '/'));
    if (listed.has(path)) return path;
    // Go and Java name a file without its folders.
    const matches = files.filter((candidate) => candidate.endsWith(`/${path}`));
    return matches.length === 1 ? matches[0] : undefined;
  };
  const lead = (file: string, weight: number, line?: number): Lead[] => {
    const path = known(file);
    return path === undefined ? [] : [{ path, weight, lines: line ? [line] : [], names }];
  };
  const mentions = [
    ...new Set(query.text.match(/(?<![\w./@-])[\w./@-]{1,200}\.[a-z]\w{0,5}\b(?::\d+)?/g)),
  ].slice(0, 100);
  return [
    ...query.files.flatMap((file) => lead(file, 1.2)),
    ...query.locations
      .slice(0, 100)
      .flatMap(({ file, line }, at) => lead(file, Math.max(1 - at / 25, 0.6), line)),
    ...mentions
      .map((mention) => mention.split(':'))
      .flatMap(([file = '', line]) => lead(file, 0.6, Number(line))),
  ];
}

/** Imports say little when a test goes through a facade or runs a program. Its words still point to the code. */
function bestFits(root: string, files: string[], text: string, leads: Lead[]): Lead[] {
  const located = leads.filter(({ lines }) => lines.length > 0).slice(0, 3);
  const words = [...located.map((lead) => surroundings(root, lead)), text].join('\n');
  if (words.trim() === '') return [];
  const digests = new Digests(root, files);
  digests.save();
  const names = identifiersOf(words);
  const isCandidate = (path: string) => located.length === 0 || !(isTestFile(path) || isAside(path));
  return rankFiles(digests, words)
    .filter(({ path, fit }) => fit > 0 && isCandidate(path))
    .slice(0, BEST_FITS)
    .map(({ path }, at) => ({ path, weight: 0.8 - at / 20, lines: [], names }));
}

function surroundings(root: string, { path, lines: [line = 1] }: Lead): string {
  const above = (readSource(root, path) ?? '').split('\n').slice(Math.max(line - LINES_ABOVE, 0), line);
  return [posix.parse(path).name, ...above.toReversed()].join('\n').slice(0, MAX_TEXT);
}

/**
 * Each file leaves room for the next few, so that a long test file cannot crowd out the code that it tests. A file
 * that was asked for by name gives way only to others that were.
 */
function fitted(visits: Visit[], { files, budget }: CodeQuery): SelectedCode[] {
  const asked = new Set(files.map((file) => posix.normalize(file)));
  const selected: SelectedCode[] = [];
  let left = budget;
  for (const [at, { path, text, spans }] of visits.entries()) {
    const rivals = visits.slice(at + 1).filter((next) => asked.has(next.path) || !asked.has(path));
    const wanted = rivals.slice(0, 5).reduce((sum, next) => sum + next.text.length, 0);
    const room = left - Math.min(wanted, Math.floor(left * (isTestFile(path) ? 0.8 : 0.65)));
    const whole = text.length <= room;
    if (!whole && at > 0 && room < MIN_ROOM) continue;
    const rest = { firstLine: 1, lastLine: asked.has(path) || spans.length === 0 ? Infinity : HEAD_LINES };
    const shown = whole ? text : excerpt(text, [...spans, rest], room);
    if (whole || shown !== '') selected.push({ path, text: shown, whole });
    left -= shown.length;
  }
  return selected;
}
