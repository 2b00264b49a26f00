// A project may name its neighbours (`../library`), and tools look for settings in the folders above it. The
// copy's parent folders have the same names as the project's, and hold those things and nothing else.
import { mkdirSync, readFileSync, statSync, writeFileSync, readlinkSync, existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { isCode } from '../change/role';
import { ABSENT, DENIED, readIfThere, statIfThere, unless } from '../disk';
import { listFiles } from '../git/files';
import { parentOf } from '../git/names';
import type { PathMap } from './path-map';
import { isInside, leaves } from './places';
import { isBinary } from './relocate';
import { keepOnly, removeAt } from './remove';
import { makeLink } from './writer';

const LEVELS = 3;
/** Each of these may name further neighbours. */
const WORKSPACE_FILES = ['go.work', 'Cargo.toml', 'pom.xml', 'pnpm-workspace.yaml'];
const SOUGHT_ABOVE = [
  ...WORKSPACE_FILES,
  ...'go.work.sum Cargo.lock .cargo rust-toolchain rust-toolchain.toml rustfmt.toml .mvn'.split(' '),
  ...'node_modules package.json .npmrc .yarnrc.yml .nvmrc .node-version .editorconfig'.split(' '),
  ...'.python-version .ruby-version .tool-versions mise.toml .mise.toml CLAUDE.md CLAUDE.local.md'.split(' '),
];

/** The outermost folder above the project that has a counterpart. Never so far up that the copy's path would end in the project's. */
function outermostAbove(top: string): string {
  let folder = dirname(top);
  for (let level = 1; level < LEVELS && dirname(dirname(folder)) !== dirname(folder); level++) {
    folder = dirname(folder);
  }
  return folder;
}

/** The paths outside the top that a file names, relative to the top. */
export function neighboursIn(path: string, bytes: Buffer): string[] {
  if (!bytes.includes('../'.repeat(path.split('/').length))) return [];
  const mentions = bytes.toString().match(/(?<![\w.])(\.\.\/)+[\p{L}\p{N}_.@+/-]+/gu) ?? [];
  return mentions.map((mention) => join(parentOf(path), mention)).filter(leaves);
}

/** Writes pass through the links to these folders, and no change shows them. */
export async function codeWrittenIn(neighbours: Iterable<string>, since: number): Promise<string[]> {
  const statsOf = (path: string) => unless([...ABSENT, ...DENIED], () => statSync(path));
  const written: string[] = [];
  for (const folder of neighbours) {
    if (basename(folder) === 'node_modules' || !statsOf(folder)?.isDirectory()) continue;
    // A folder that is only mentioned may be one that git refuses to read.
    const code = (await listFiles(folder).catch(() => [])).filter(isCode).map((path) => join(folder, path));
    written.push(...code.filter((path) => (statsOf(path)?.ctimeMs ?? 0) >= since));
  }
  return written;
}

export class Surroundings {
  /** The folders from the outermost to the project's parent. */
  private readonly above: string[] = [];

  constructor(
    private readonly top: string,
    /** The counterpart of the outermost. */
    private readonly base: string,
  ) {
    const outermost = outermostAbove(top);
    for (let folder = top; folder !== outermost;) this.above.unshift((folder = dirname(folder)));
  }

  counterpartOf(path: string): string {
    return join(this.base, relative(outermostAbove(this.top), path));
  }

  /** The entry of a folder above that leads to this path from the top, if there is one. */
  entryFor(path: string): string | undefined {
    let entry = resolve(this.top, path);
    while (!this.above.includes(dirname(entry)) && entry !== dirname(entry)) entry = dirname(entry);
    const isNeighbour =
      entry !== this.top && !this.above.includes(entry) && this.above.includes(dirname(entry));
    return isNeighbour ? entry : undefined;
  }

  /** Links the folders among these entries, copies the files, and removes all else.  */
  arrange(named: Iterable<string>, paths: PathMap): void {
    const entries = [...new Set([...named, ...this.sought()])];

    for (const [level, folder] of this.above.entries()) {
      const place = this.counterpartOf(folder);
      if (!statIfThere(place)?.isDirectory()) removeAt(place, '');
      mkdirSync(place, { recursive: true });
      const inner = this.above[level + 1] ?? this.top;
      const kept = [basename(inner)];
      for (const entry of entries.filter((each) => dirname(each) === folder && each !== inner)) {
        if (unless([...ABSENT, ...DENIED], () => bring(entry, this.counterpartOf(entry), paths)))
          kept.push(basename(entry));
      }
      keepOnly(place, kept);
    }
  }

  private *sought(): Generator<string> {
    for (const folder of this.above) {
      // Tools find these folders from the copy too, and would read a setting twice.
      const isReached = folder === homedir() || isInside(folder, this.base);
      for (const name of isReached ? WORKSPACE_FILES : SOUGHT_ABOVE) {
        if (!existsSync(join(folder, name))) continue;
        yield join(folder, name);
        const text = WORKSPACE_FILES.includes(name)
          ? unless(DENIED, () => readIfThere(join(folder, name)))
          : '';
        for (const word of String(text ?? '').match(/[\p{L}\p{N}_.@+/-]+/gu) ?? []) {
          const entry = word.startsWith(sep) ? undefined : this.entryFor(join(folder, word));
          if (entry) yield entry;
        }
      }
    }
  }
}

function bring(entry: string, place: string, paths: PathMap): true {
  const stats = statSync(entry);
  const present = statIfThere(place);
  if (stats.isFile() && stats.size <= 1 << 20) {
    const original = readFileSync(entry);
    const bytes = isBinary(original) ? original : paths.bytes(original);
    if (present?.isFile() && readFileSync(place).equals(bytes)) return true;
    removeAt(place, '');
    writeFileSync(place, bytes, { mode: stats.mode });
    return true;
  }
  if (present?.isSymbolicLink() && readlinkSync(place) === entry) return true;
  removeAt(place, '');
  makeLink(entry, place);
  return true;
}
