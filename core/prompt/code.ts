import { posix } from 'node:path';
import { MASK } from '../secrets/mask';
import { SETTINGS_FILE } from '../settings/root';
import { repositoryMap } from '../symbols/map';
import { selectCode, type SelectedCode } from '../symbols/select';
import { isTestFile } from '../testing/paths';
import type { Brief } from './brief';
import { codeSection } from './sections';

/** In characters, however large the budget: a Cog that needs more can ask. */
const MOST_CODE = 14_000;
const MOST_MAP = 2500;
/** A folder such as `unit_tests` or `testcases`, where what lies beside a test serves it. */
const TESTS_ONLY = /(?:^|[/_.-])test(?:s|cases)$/i;
const ABOUT_MASKS =
  'Each [redacted:…] masks a secret. Copy it as it is, within its own file, and the value is kept.';

export function taskFiles({ task }: Brief): string[] {
  if (!task) return [];
  const inSymbols = [...task.symbols, ...task.creates.symbols].map(({ file }) => file);
  return [...new Set([...task.files, ...inSymbols])];
}

/** The parts of a prompt that show code: what the job points to, what the Cog asked for, and what else there is. */
export async function codeFor(brief: Brief, requested: string[], room: number): Promise<string[]> {
  const { root, goal, task, failure, redactor } = brief;
  const asked = await requestedCode(brief, requested, room * 0.8);
  const left = room - codeSection(asked).length;
  const found = await selectCode(root, {
    locations: failure?.failures.flatMap(({ locations }) => locations) ?? [],
    text: subjectOf(brief),
    files: taskFiles(brief),
    budget: Math.floor(Math.min(MOST_CODE, left * 0.85)),
    mask: redactor.mask,
  });
  // The settings hold the test command, so a search by words finds them; no attempt may change them.
  const unasked = found.filter(
    ({ path }) => path !== SETTINGS_FILE && !asked.some((one) => one.path === path && one.whole),
  );
  const aside = scaffolding(unasked, brief);
  const shown = [...unasked.filter(({ path }) => !aside.includes(path)), ...asked];
  const refused = requested.filter(
    (request) => !shown.some(({ path }) => path.endsWith(placeOf(request).file)),
  );
  const lost = shown.length === 0 || refused.length > 0 || (goal !== undefined && !task);
  const map =
    lost && (await repositoryMap(root, subjectOf(brief), Math.floor(Math.min(MOST_MAP, left * 0.1))));
  return [
    codeSection(shown),
    shown.some(({ text }) => text.search(MASK) >= 0) ? ABOUT_MASKS : '',
    map ? `Files in the project:\n${await redactor.redact(map)}` : listed('Not shown', aside),
    listed('Not available', refused),
  ];
}

export function listed(title: string, paths: string[]): string {
  return paths.length > 0 ? `${title}: ${paths.join(', ')}` : '';
}

/** The failing tests of a run with a goal may have nothing to do with it. */
function subjectOf({ goal, task, failure }: Brief): string {
  if (!goal) return failure?.output ?? '';
  return [task?.description ?? goal, ...(task?.symbols ?? []).map(({ name }) => name)].join('\n');
}

/** Test files that neither a failure nor the task names: fixtures and loaders, which are seldom at fault. */
function scaffolding(code: SelectedCode[], brief: Brief): string[] {
  const failures = brief.failure?.failures ?? [];
  const named = (path: string) =>
    taskFiles(brief).includes(path) ||
    failures.some(
      ({ test, locations }) => test.includes(path) || locations.some(({ file }) => path.endsWith(file)),
    );
  const paths = code.map(({ path }) => path);
  const testFolders = paths
    .filter(isTestFile)
    .map((path) => posix.dirname(path))
    .filter((folder) => TESTS_ONLY.test(folder));
  const tests = paths.filter((path) => isTestFile(path) || testFolders.includes(posix.dirname(path)));
  return tests.some(named) ? tests.filter((path) => !named(path)) : [];
}

function placeOf(request: string): { file: string; line: number } {
  const [, file = request, line = 0] = /^(.+):(\d+)(?:-\d+)?$/.exec(request) ?? [];
  return { file: file.replaceAll('\\', '/').replace(/^\.\//, ''), line: Number(line) };
}

async function requestedCode(
  { root, redactor }: Brief,
  requested: string[],
  room: number,
): Promise<SelectedCode[]> {
  if (requested.length === 0) return [];
  const places = requested.map(placeOf);
  const code = await selectCode(root, {
    files: places.filter(({ line }) => line === 0).map(({ file }) => file),
    locations: places.filter(({ line }) => line > 0),
    text: '',
    budget: Math.floor(room),
    mask: redactor.mask,
  });
  return code.filter(({ path }) => places.some(({ file }) => path === file || path.endsWith(`/${file}`)));
}
