// The rules come from before the change, so that no change can switch off its own Gates.
import { basename, dirname, join, posix, relative, resolve, sep } from 'node:path';
import { fromRoot, type Change } from '../change/change';
import { followLinks } from '../change/links';
import { isProse } from '../change/role';
import { displacedBy } from '../dependencies/own-name';
import { Fault } from '../faults';
import { activeGates, type ActiveGates } from '../gates/active';
import { projectOf } from '../settings/load';
import { MISNAMED_SETTINGS, SETTINGS_FILE } from '../spec/root';
import type { Settings } from '../spec/settings';
import { ERRORS_SHOWN, errorsText } from '../spec/check';
import { ALL_KINDS, KINDS, isYamlName } from '../spec/layout';
import { readSpec, catalogueFolderOf } from '../spec/read';
import { disk, type Content, type Source } from '../spec/source';
import { detectTestCommand } from '../testing/detect';
import type { Subject } from './subject';
import { undetectedText } from './undetected';

/** Plain data, which may be stored and given back. */
export interface Rules {
  /** With the test command filled in, if one was detected. */
  settings: Settings;
  active: ActiveGates;
  /** Says which tests of the change cannot start, or have no command. */
  unrun?: string[];
  /** The same for the packages that depend on it. */
  unrunDependents?: string[];
}

const NO_SPECS: Source = { list: () => [], read: () => '' };

async function textBefore({ before }: Change, path: string): Promise<string | undefined> {
  const real = await followLinks(before, path);
  return (await before.version(real)) && before.read(real);
}

/** A catalogue as it was before the change. One outside the repository is read from the disk. */
async function catalogueBefore(root: string, folder: string, subject: Subject, change: Change) {
  const { prefix } = subject.source;
  const contents = new Map<string, Content>();
  for (const kind of ALL_KINDS) {
    const shelf = join(folder, KINDS[kind].folder);
    const real = await followLinks(change.before, relative(root, shelf).replaceAll(sep, '/'));
    const fromTop = posix.join(prefix, real);
    const isOutside = posix.isAbsolute(real) || fromTop.startsWith('../');
    const paths = isOutside ? undefined : await subject.filesIn(fromTop);
    const moved = !paths && change.files.find((file) => fromTop.startsWith(`${file.fromTop}/`));
    if (moved && moved.before)
      throw new Fault(
        `The rules come from before the change, and ${moved.path} lacks its commit of then. Fetch all of that submodule.`,
      );
    for (const name of paths ? [] : disk.list(resolve(root, real)))
      contents.set(join(shelf, name), disk.read(resolve(root, real, name)));
    const specs = paths?.filter(isYamlName) ?? [];
    const versions = await Promise.all(specs.map((path) => subject.source.versionBefore(path)));
    await subject.source.fetch(versions.filter((version) => version !== undefined));
    for (const path of specs)
      contents.set(
        join(shelf, posix.basename(path)),
        (await textBefore(change, fromRoot(prefix, path))) ?? '',
      );
  }
  return {
    list: (shelf) =>
      [...contents.keys()].filter((path) => dirname(path) === resolve(shelf)).map((path) => basename(path)),
    read: (path) => contents.get(path) ?? '',
  } satisfies Source;
}

/** A change that takes the tests away is still held to them. One that brings the first tests runs those. */
async function detectedBefore(root: string, change: Change): Promise<string | undefined> {
  const earlier = new Map<string, string | undefined>();
  for (const { path, before } of change.files.filter((file) => !file.path.includes('/')))
    earlier.set(path, before && (await change.text(before)));
  return detectTestCommand(root, { instead: earlier }) ?? detectTestCommand(root);
}

/** Throws a Fault if the rules had errors, unless the change is to those files. The defaults then judge it. */
export async function rulesBefore(
  root: string,
  subject: Subject,
  change: Change,
  tests = true,
): Promise<Rules> {
  const [right, wrong] = await Promise.all(
    [SETTINGS_FILE, MISNAMED_SETTINGS].map((name) => textBefore(change, name)),
  );
  const isMended = right !== undefined && change.files.some(({ path }) => path === MISNAMED_SETTINGS);
  const [name, text] = wrong === undefined || isMended ? [SETTINGS_FILE, right] : [MISNAMED_SETTINGS, wrong];
  const file = readSpec('settings', join(root, name), text ?? '');
  let project = projectOf(root, file, await catalogueBefore(root, catalogueFolderOf(file), subject, change));
  const errors = project.diagnostics.filter(({ severity }) => severity === 'error');
  if (errors.some((error) => change.files.some((changed) => changed.path === error.file))) {
    project = projectOf(root, readSpec('settings', join(root, SETTINGS_FILE), ''), NO_SPECS);
  } else if (errors.length > 0) {
    const heading = 'The rules come from before the change, and there they have errors. Mend these first:';
    throw new Fault(errorsText(heading, errors.slice(0, ERRORS_SHOWN)));
  }
  const { settings, catalogue } = project;
  const active = activeGates(settings, catalogue);
  if (settings.test !== undefined) return { settings, active };
  const rules = { settings: { ...settings, test: await detectedBefore(root, change) }, active };
  const { prefix } = subject.source;
  // With no settings, nothing says that only this folder matters.
  const within = text === undefined ? '' : prefix;
  return tests ? withFurtherTests(rules, change, { top: subject.top, prefix, within }) : rules;
}

/**
 * Adds to the detected test command of the project at `prefix` those of the change's other languages and packages, and
 * of the packages that depend on them, as far as they lie `within` that folder.
 */
export async function withFurtherTests(
  { settings, active }: Rules,
  change: Change,
  { top, prefix, within = '' }: { top: string; prefix: string; within?: string },
): Promise<Rules> {
  const { withOtherProjects } = await import('./projects');
  const own = { prefix, command: settings.test };
  const isWithin = (fromTop: string) => fromTop.startsWith(within);
  const files = change.files.filter(({ ignored, fromTop }) => !ignored && isWithin(fromTop));
  const used = files.flatMap((file) =>
    (file.role === 'source' && !isProse(file)) || file.role === 'manifest' ? file.fromTop : [],
  );
  // The command at the top of a repository runs its packages' tests, but not those of a Go module within.
  const dependents =
    own.command && !prefix && !used.some((path) => path.endsWith('.go'))
      ? []
      : await (await import('../dependencies/dependents')).dependentsOf(top, used, await displacedBy(change));
  const paths = files.map(({ fromTop }) => fromTop);
  const { test, ...left } = withOtherProjects(top, own, paths, dependents.filter(isWithin));
  const undetected =
    left.unrun.length === 0 && (await undetectedText(change, paths, join(top, prefix), test));
  if (undetected) left.unrun.push(undetected);
  return { settings: { ...settings, test }, active, ...left };
}
