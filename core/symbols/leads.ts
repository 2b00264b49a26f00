// Where a failure or a task points, and the files in which the code to change may be.
import { isAbsolute, posix, relative } from 'node:path';
import { listFiles } from '../git/files';
import { isTestFile } from '../testing/paths';
import type { Failure } from '../testing/types';
import { Digests } from './digests';
import { modulesIn } from './modules';
import { lastName } from './nearest-name';
import { rankFiles } from './rank';
import type { Clues } from './rank-pieces';
import { type Piece, type Source, openSource, piecesOf, spanAround } from './source';
import { identifiersOf } from './words';

export interface Job {
  failures: Pick<Failure, 'test' | 'assertion' | 'locations'>[];
  /** With a goal, the failures may have nothing to do with the job. */
  goal?: string;
  /** Of the tests. It counts only if the failures point to no code. */
  output?: string;
  files: string[];
}

export interface Leads {
  /** The functions that the failures point to. */
  pointed: Piece[];
  /** The files of those and of the task, and what they import. */
  near: Source[];
  /** The near files, and those whose words fit best. */
  sources: Source[];
  clues: Clues;
}

const FAILURES = 4;
const FRAMES = 5;
const IMPORTED = 15;
const BEST_FITS = 10;
/** In characters. */
const MESSAGE = 500;
const MAX_TEXT = 50_000;
/** In a larger project, all files are searched by words only when imports lead to nothing but tests. */
const MANY_FILES = 10_000;

function pathOf(root: string, files: string[], file: string): string | undefined {
  const path = posix.normalize((isAbsolute(file) ? relative(root, file) : file).replaceAll('\\', '/'));
  if (files.includes(path)) return path;
  // Go and Java name a file without its folders.
  const matches = files.filter((candidate) => candidate.endsWith(`/${path}`));
  return matches.length === 1 ? matches[0] : undefined;
}

export async function leadsOf(root: string, job: Job): Promise<Leads> {
  const files = await listFiles(root);
  const failures = job.failures.slice(0, FAILURES);
  const sources = new Map<string, Source>();
  const open = async (path: string | undefined) => {
    const source = path === undefined ? undefined : (sources.get(path) ?? (await openSource(root, path)));
    if (source) sources.set(source.excerpt.path, source);
    return source;
  };

  for (const file of job.files) await open(pathOf(root, files, file));
  const pointed: Piece[] = [];
  for (const { file, line } of failures.flatMap(({ locations }) => locations.slice(0, FRAMES))) {
    const source = await open(pathOf(root, files, file));
    if (source) pointed.push({ source, name: '', ...spanAround(source, line) });
  }

  const modules = modulesIn(files);
  const most = sources.size + IMPORTED;
  for (const [path, { imports }] of sources) {
    for (const { module } of imports) {
      const [only, another] = sources.size < most ? modules.imported(module, path) : [];
      if (!another) await open(only);
    }
  }

  const near = [...sources.values()];
  const isEnough = files.length > MANY_FILES && [...sources.keys()].some((path) => !isTestFile(path));
  const digests = new Digests(root, isEnough ? [] : files);
  digests.save();
  // A failure may point to a helper, or nowhere.
  for (const name of identifiersOf(failures.map(({ test }) => test).join())) {
    const declares = (path: string) =>
      digests.digestOf(path)?.declared.includes(` ${name} `) && isTestFile(path);
    const source = /^test./i.test(name)
      ? await open([...sources.keys(), ...files].find(declares))
      : undefined;
    pointed.push(...(source ? piecesOf(source).filter((piece) => lastName(piece.name) === name) : []));
  }

  const output = pointed.length > 0 ? '' : (job.output ?? '').slice(0, MAX_TEXT);
  const clues = {
    subject: job.goal?.slice(0, MAX_TEXT) ?? failures.map(({ test }) => test.slice(0, MESSAGE)).join('\n'),
    messages: [...failures.map(({ assertion }) => assertion.slice(0, MESSAGE)), output].join('\n'),
    code: pointed
      .map((piece) => piece.source.excerpt.textOf(piece))
      .join('\n')
      .slice(0, MAX_TEXT),
  };
  const paths = pointed.map(({ source }) => source.excerpt.path);
  const fits = rankFiles(digests, [clues.subject, ...paths, clues.code, clues.messages].join('\n')).filter(
    ({ path, fit }) => fit > 0 && (pointed.length === 0 || !(isTestFile(path) || /\.(?:md|rst)$/.test(path))),
  );
  for (const { path } of fits.slice(0, BEST_FITS)) await open(path);
  return { pointed, near, sources: [...sources.values()], clues };
}
