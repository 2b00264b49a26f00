// Sorts what was written in a copy: only files that git would see, and that are neither output nor installed, can be part of a change.
import { readFileSync, readlinkSync } from 'node:fs';
import { fromRoot } from '../change/change';
import { outputsAmong } from '../change/role';
import { statIfThere } from '../disk';
import { ancestorsOf, decodePath, encodePath, existsIn, nameOf, onDisk } from '../git/names';
import { groupBy } from '../group-by';
import type { NewFile, Workspace } from '../workspace/types';
import type { Copy } from './copy';

/**
 * A new line in `.gitignore` hides nothing from the Guards, since the rules are those from before the change. Past
 * this many files, though, what it hides is data or a build, and nobody's patch.
 */
const MOST_NEWLY_IGNORED = 5000;

export function fileIn(top: string, path: string): NewFile {
  const location = onDisk(top, path);
  const stats = statIfThere(location);
  if (stats?.isSymbolicLink())
    return { path, content: { bytes: readlinkSync(location, 'buffer'), mode: 0o777, type: 'symlink' } };
  if (!stats?.isFile()) return { path, content: null };
  return { path, content: { bytes: readFileSync(location), mode: stats.mode & 0o7777, type: 'file' } };
}

function bytesAt(top: string, path: string): Buffer | undefined {
  const location = onDisk(top, path);
  return statIfThere(location)?.isFile() ? readFileSync(location) : undefined;
}

function linkAt(top: string, path: string): Buffer | undefined {
  const location = onDisk(top, path);
  return statIfThere(location)?.isSymbolicLink() ? readlinkSync(location, 'buffer') : undefined;
}

/**
 * Takes the copy's paths out of files and links. A link that was only moved or written again, or that repeats a link which leads
 * nowhere, gets the target that its source has in `at`, or else in the project.
 */
export async function withOwnPaths(
  files: NewFile[],
  { workspace, copy, at }: { workspace: Workspace; copy: Copy; at: string },
): Promise<NewFile[]> {
  const links = files.some(({ content }) => content?.type === 'symlink') ? files.map(({ path }) => path) : [];
  // By the target in the copy.
  const known = new Map<string, { path: string; own: string }[]>();
  const cut = new Set(links.length > 0 ? copy.cutLinks() : []);
  for (const path of new Set([...links, ...cut])) {
    const version = await workspace.version(at, path);
    const link =
      version?.type === 'symlink'
        ? await workspace.content(version)
        : cut.has(path) && linkAt(workspace.root, path);
    if (!link) continue;
    const own = decodePath(link);
    const inCopy = copy.targetInCopy(path, own);
    known.set(inCopy, [...(known.get(inCopy) ?? []), { path, own }]);
  }
  return files.map(({ path, content }) => {
    if (content?.type !== 'symlink')
      return {
        path,
        content: content && { ...content, bytes: copy.contentInProject(Buffer.from(content.bytes)) },
      };
    const target = decodePath(Buffer.from(content.bytes));
    const alike = known.get(target) ?? [];
    // Links at different depths spell one place differently.
    const source =
      alike.find((link) => link.path === path) ??
      alike.find((link) => ancestorsOf(link.path).length === ancestorsOf(path).length) ??
      alike[0];
    return { path, content: { ...content, bytes: encodePath(source?.own ?? copy.toProject(target)) } };
  });
}

/** Whether a written file has the project's own path, by which the tests would leave the copy. */
export function namesProject(copy: Copy, path: string): boolean {
  const bytes = bytesAt(copy.top, path);
  return bytes !== undefined && !copy.contentInCopy(bytes).equals(bytes);
}

/** The new files that are ignored files moved to another folder. They stay out of the change. */
export async function movedFromIgnored(
  { visible, ignored }: { visible: string[]; ignored: string[] },
  { workspace, copy, at }: { workspace: Workspace; copy: Copy; at: string },
): Promise<string[]> {
  const names = new Set(visible.map(nameOf));
  const isGone = (path: string) => names.has(nameOf(path)) && !existsIn(copy.top)(path);
  const gone = groupBy(ignored.filter(isGone), nameOf);
  const moved = [];
  for (const path of visible) {
    const sources = gone.get(nameOf(path));
    const bytes = sources && !(await workspace.version(at, path)) ? bytesAt(copy.top, path) : undefined;
    const own = bytes?.length ? copy.contentInProject(bytes) : undefined;
    if (own && sources?.some((source) => bytesAt(workspace.root, source)?.equals(own))) moved.push(path);
  }
  return moved;
}

/** `rules` is the checkpoint whose ignore rules hold, and `at` the one that the copy held before the writes. */
export async function sortWrites(
  workspace: Workspace,
  paths: string[],
  { top, prefix, rules, at }: { top: string; prefix: string; rules: string; at: string },
): Promise<{ visible: string[]; ignored: string[] }> {
  // A path that leaves the top is in the copy of a neighbour or a Python environment.
  const inside = paths.filter((path) => !path.startsWith('../'));
  const ignored = await workspace.ignored(rules, inside);
  const unignored = inside.filter((each) => !ignored.has(each));
  const [installedThen, installedNow] = await Promise.all([
    workspace.installed(rules, unignored),
    workspace.installed(rules, unignored, existsIn(top)),
  ]);
  const files: { fromTop: string; path: string; existed: boolean }[] = [];
  for (const path of unignored) {
    const existed = (await workspace.version(at, path)) !== undefined;
    if (!(existed ? installedThen : installedNow).has(path))
      files.push({ fromTop: path, path: fromRoot(prefix, path), existed });
  }
  const outputs = await outputsAmong(files, async () =>
    (await workspace.files(at)).map((path) => fromRoot(prefix, path)),
  );
  let visible = files.filter(({ path }) => !outputs.has(path)).map(({ fromTop }) => fromTop);

  if (visible.length > MOST_NEWLY_IGNORED) {
    const newRules = visible.filter((path) => nameOf(path) === '.gitignore').map((path) => fileIn(top, path));
    const hidden = await workspace.ignored(
      (await workspace.derive(at, newRules, { origin: 'run' })).id,
      visible,
    );
    if (hidden.size > MOST_NEWLY_IGNORED) visible = visible.filter((path) => !hidden.has(path));
  }
  const seen = new Set(visible);
  return { visible, ignored: paths.filter((path) => !seen.has(path)) };
}
