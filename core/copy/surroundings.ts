// What a project reaches outside its folder: the neighbours that its files name (`../library`), the targets of its
// links, and the settings that tools seek above it. The copy's parent folders have the same names as the project's.
import { existsSync, mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { statIfThere, textIn } from '../disk';
import { parentOf } from '../git/names';
import { isInside, leaves, realPathOf, upFrom } from '../places';
import { isTestFile } from '../testing/paths';
import { foldersAround } from './link-targets';
import { keepOnly, removeAt } from './remove';

const LEVELS = 3;
const PROGRAMS = 'linked-programs';
/** Each of these may name further neighbours. */
const WORKSPACE_FILES = ['go.work', 'Cargo.toml', 'pom.xml', 'pnpm-workspace.yaml'];
const SOUGHT_ABOVE = [
  ...WORKSPACE_FILES,
  ...'go.work.sum Cargo.lock .cargo rust-toolchain rust-toolchain.toml rustfmt.toml .mvn'.split(' '),
  ...'node_modules package.json .npmrc .yarnrc.yml .nvmrc .node-version .editorconfig'.split(' '),
  ...'.python-version .ruby-version .tool-versions mise.toml .mise.toml CLAUDE.md CLAUDE.local.md'.split(' '),
];
const MENTION = /(?<![\w.])(\.\.\/)+[\p{L}\p{N}_.@+/-]+/gu;
/** What these name, no test reads. */
const PROSE = /\.(md|rst|gitmodules)$/i;
const SYSTEM_FOLDER = /^(\/private)?\/(s?bin|boot|dev|etc|home|lib\d*|opt|proc|root|run|sys|tmp|usr|var)$/;

/** Tests of path checks name these in passing, as in `../../.ssh/id_rsa` and `../etc/passwd`. */
function isOffLimits(entry: string): boolean {
  const isHidden = dirname(entry) === realPathOf(homedir()) && basename(entry).startsWith('.');
  return SYSTEM_FOLDER.test(entry) || (isHidden && basename(entry) !== '.env');
}

/** The outermost folder above the project that is mirrored. Never the root, or the copy's path would contain the project's. */
function outermostAbove(top: string): string {
  let folder = dirname(top);
  for (let level = 1; level < LEVELS && dirname(dirname(folder)) !== dirname(folder); level++) {
    folder = dirname(folder);
  }
  return folder;
}

/** Writes out the paths that code joins from parts, as `'..', 'data'` and `Path(__file__).parents[2] / 'data'`. */
function withPathsJoined(text: string): string {
  const up = (_: string, parents: string, index = '-1') =>
    `'${'../'.repeat(parents.length / '.parent'.length + Number(index))}`;
  return text
    .replace(/__file__\)(?:\.\w+\(\))?((?:\.parent){0,9})(?:\.parents\[(\d)\]|(?<=parent)) ?\/ ?["']/g, up)
    .replace(/\.\.["'] ?[,/] ?["']/g, '../');
}

/** The paths outside the top that a file names, relative to the top. */
export function neighboursIn(path: string, bytes: Buffer): string[] {
  // Python's tests open a path from the folder in which they were started.
  const startsAtTop = path.endsWith('.py') && isTestFile(path);
  const way = '../'.repeat(startsAtTop ? 1 : path.split('/').length);
  if (PROSE.test(path) || ![way, '.."', "..'", '__file__'].some((sign) => bytes.includes(sign))) return [];
  const text = bytes.toString();
  const fromFile = (withPathsJoined(text).match(MENTION) ?? []).map((each) => join(parentOf(path), each));
  const fromTop = (startsAtTop && text.match(MENTION)) || [];
  return [...fromFile, ...fromTop.map((each) => join(each))].filter(leaves);
}

export class Surroundings {
  /** The folders from the outermost to the project's parent. */
  private readonly above: string[] = [];
  private readonly enclosing: Set<string>;
  /** Holds the copies of linked programs, each under its full path. */
  readonly programs: string;

  /** `near` is the counterpart of the outermost. `far` holds what lies beyond it, under its full path. */
  constructor(
    private readonly top: string,
    private readonly near: string,
    private readonly far: string,
  ) {
    this.programs = join(far, PROGRAMS);
    const outermost = outermostAbove(top);
    for (let folder = top; folder !== outermost;) this.above.unshift((folder = dirname(folder)));
    this.enclosing = new Set([dirname(top), near, homedir()].map(realPathOf).flatMap(upFrom));
  }

  /** How a path starts beside the copy, and how it starts beside the project. */
  get mirror(): [string, string] {
    return [join(this.near, sep), join(outermostAbove(this.top), sep)];
  }

  counterpartOf(path: string): string {
    const way = relative(outermostAbove(this.top), path);
    return leaves(way) ? join(this.far, path.replace(':', '')) : join(this.near, way);
  }

  /** What to copy for a path that a file names: the repository that holds it, or else that entry of a folder above. */
  namedBy(path: string): string | undefined {
    const way = upFrom(resolve(path));
    const entry = way.findIndex((each) => this.above.includes(dirname(each)));
    const choices = way.slice(0, entry + 1).reverse();
    if (!choices[0] || isOffLimits(choices[0]) || !this.canCopy(choices[0])) return undefined;
    return choices.find((each) => existsSync(join(each, '.git'))) ?? choices[0];
  }

  /** What to copy for a link to this real path, which encloses nothing: the outermost of these that fits. */
  linkedBy(target: string): string[] {
    const around = foldersAround(target).filter((folder) => !isOffLimits(folder) && this.canCopy(folder));
    return [...around.filter((folder) => isInside(around[0] ?? folder, folder) && folder !== target), target];
  }

  /** Whether a real path holds the project, its copy or the home folder. Such a folder is never copied. */
  encloses(real: string): boolean {
    return this.enclosing.has(real);
  }

  /** What tools look for in the folders above, and the neighbours named there. */
  *sought(): Generator<string> {
    for (const folder of this.above) {
      // Tools find these folders from the copy too, and would read a setting twice.
      const isReached = folder === homedir() || isInside(folder, this.near);
      for (const name of isReached ? WORKSPACE_FILES : SOUGHT_ABOVE) {
        if (!existsSync(join(folder, name)) || !this.canCopy(join(folder, name))) continue;
        yield join(folder, name);
        const text = WORKSPACE_FILES.includes(name) ? textIn(join(folder, name)) : '';
        for (const word of text.match(/[\p{L}\p{N}_.@+/-]+/gu) ?? []) {
          const named = word.startsWith(sep) ? undefined : this.namedBy(join(folder, word));
          if (named) yield named;
        }
      }
    }
  }

  /** Makes real folders lead to a counterpart. */
  makeWayTo(place: string): void {
    for (const folder of this.foldersTo(place).reverse()) {
      if (statIfThere(folder)?.isDirectory()) continue;
      removeAt(folder, '');
      mkdirSync(folder);
    }
  }

  /** Removes all but the counterparts of the project and of these paths, and the programs if there are any. */
  keepOnly(paths: string[], hasPrograms: boolean): void {
    const kept = new Map<string, Set<string>>([[this.far, new Set(hasPrograms ? [PROGRAMS] : [])]]);
    for (const place of [this.top, ...paths].map((path) => this.counterpartOf(path))) {
      let inner = place;
      for (const folder of this.foldersTo(place)) {
        kept.set(folder, (kept.get(folder) ?? new Set<string>()).add(basename(inner)));
        inner = folder;
      }
    }
    for (const [folder, names] of kept) {
      if (names.size > 0) keepOnly(folder, names);
      else removeAt(folder, '');
    }
  }

  /** Innermost first. */
  private foldersTo(place: string): string[] {
    const folders = upFrom(dirname(place));
    return folders.slice(0, folders.findIndex((each) => each === this.near || each === this.far) + 1);
  }

  private canCopy(path: string): boolean {
    const real = realPathOf(path);
    // Another name for the project is linked to its copy.
    return !isInside(this.top, path) && (real === this.top || !this.encloses(real));
  }
}
