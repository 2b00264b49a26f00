// Where a failure or a task points, and the files in which the code to change may be.
import { listFiles } from '../git/files';
import { writtenFrom } from '../places';
import { SETTINGS_FILE } from '../spec/root';
import { isTestFile } from '../testing/paths';
import type { Failure } from '../testing/types';
import type { Clues } from './chances';
import { Digests } from './digests';
import { modulesIn } from './modules';
import { rankFiles } from './rank';
import { readShareable } from './shareable';
import { type Piece, type Source, openSource, pathOf, piecesOf, spanAround, decoratedTextOf } from './source';
import { withoutExtension } from './words';

type Lead = Pick<Failure, 'test' | 'assertion' | 'locations'>;

export interface Job {
  failures: Lead[];
  /** With a goal, the failures may have nothing to do with the job. */
  goal?: string;
  /** Of the tests. It counts only if the failures point to no code. */
  output?: string;
  files: string[];
}

type Open = (path: string | undefined) => Promise<Source | undefined>;

const FAILURES = 4;
const NAMES = 40;
const FRAMES = 5;
const IMPORTED = 15;
const BEST_FITS = 20;
/** In characters. */
const MAX_NAME = 500;
const MAX_TEXT = 50_000;
/** In a larger project, all files are searched by words only when imports lead to nothing but tests. */
const MANY_FILES = 10_000;
/** The file or package with which a runner starts a test's name. */
const PLACE_OF_TEST = /^[\w-]*[./][\w./-]*(?:::| > |\.(?=Test))/;

function listedAs(root: string, files: string[], file: string): string | undefined {
  const path = writtenFrom(root, file);
  if (files.includes(path)) return path;
  // Go and Java name a file without its folders.
  const matches = files.filter((candidate) => candidate.endsWith(`/${path}`));
  return matches.length === 1 ? matches[0] : undefined;
}

/** The functions that a failure passed through. Go reports only the helper that failed, so its test is found by name. */
async function pointedBy({ test, locations }: Lead, root: string, files: string[], open: Open) {
  const pointed: Piece[] = [];
  // A deep trace still leads to its test.
  const outermost = locations.slice(FRAMES).findLast(({ file }) => isTestFile(file));
  for (const { file, line } of locations.slice(0, FRAMES).concat(outermost ?? [])) {
    const source = await open(listedAs(root, files, file));
    if (source) pointed.push({ source, name: '', ...spanAround(source, line) });
  }
  const name = /\.(Test\w*)/.exec(test)?.[1];
  const declares = (path: string) =>
    path.endsWith('_test.go') && readShareable(root, path)?.includes(`func ${name}(`);
  const source = name && (await open([...pointed.map(pathOf), ...files].find(declares)));
  return [...pointed, ...(source ? piecesOf(source).filter((piece) => piece.name === name) : [])];
}

/** The files that may need the change, and the clues by which to weigh their code. */
export async function leadsOf(root: string, job: Job): Promise<{ suspects: Source[]; clues: Clues }> {
  const files = await listFiles(root);
  const failures = job.failures.slice(0, FAILURES);
  const sources = new Map<string, Source>();
  const open: Open = async (path) => {
    const source = path === undefined ? undefined : (sources.get(path) ?? (await openSource(root, path)));
    if (source) sources.set(source.excerpt.path, source);
    return source;
  };

  for (const file of job.files) await open(listedAs(root, files, file));
  const asked = [...sources.values()];
  const pointed: Piece[] = [];
  for (const failure of failures) pointed.push(...(await pointedBy(failure, root, files, open)));

  const findModule = modulesIn(files);
  const most = sources.size + IMPORTED;
  for (const [path, { imports }] of sources) {
    for (const { module } of imports) {
      const [only, another] = sources.size < most ? findModule(module, path) : [];
      if (!another) await open(only);
    }
  }

  const names = job.failures
    .slice(0, NAMES)
    .map(({ test }) => test.slice(0, MAX_NAME).replace(PLACE_OF_TEST, ''));
  const told = job.goal ?? (pointed.length > 0 ? undefined : [...names, job.output].join('\n'));
  const subjects = told === undefined ? names : [told.slice(0, MAX_TEXT)];
  const inTestFiles = pointed.filter((piece) => isTestFile(pathOf(piece)));
  const tests = inTestFiles.length > 0 ? inTestFiles : pointed;
  const code = [...new Set(tests.map(decoratedTextOf))].join('\n').slice(0, MAX_TEXT);
  const messages = failures.map(({ assertion }) => assertion).join('\n');

  // The settings hold the test command, so a search by words finds them; no attempt may change them.
  const mayChange = (path: string) =>
    path !== SETTINGS_FILE && (pointed.length === 0 || !(isTestFile(path) || /\.(?:md|rst)$/.test(path)));
  const isEnough = files.length > MANY_FILES && [...sources.keys()].some(mayChange);
  const digests = new Digests(root, isEnough ? [] : files);
  digests.save();
  const paths = pointed.map(pathOf).map(withoutExtension);
  const fits = rankFiles(digests, [...subjects.slice(0, FAILURES), ...paths, code].join('\n'));
  for (const { path } of fits.filter((file) => file.fit > 0 && mayChange(file.path)).slice(0, BEST_FITS))
    await open(path);
  return {
    suspects: [...sources.values()].filter((one) => asked.includes(one) || mayChange(one.excerpt.path)),
    clues: { subjects, messages, pointed, tests, code, asked },
  };
}
