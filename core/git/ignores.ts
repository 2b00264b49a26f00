// Git's ignore rules, worked out here so that they can be asked of a checkpoint as well as of today's tree.
import { join } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { statIfReachable, textIn } from '../disk';
import type { IndexFile } from './index-file';
import { ancestorsOf, childOf, onDisk, parentOf } from './names';
import type { Repository } from './repository';

/** The rules that come from outside the root: global, the repository's own, and those of folders above. */
export interface OuterRules {
  prefix: string;
  /** Relative to the repository's top. */
  patterns: string[];
  ignoreCase: boolean;
}

export interface IgnoreSource {
  outer: OuterRules;
  /** The text of a folder's `.gitignore`. */
  rulesIn(folder: string): string | undefined;
  isRepository(folder: string): boolean;
  index(): IndexFile | undefined;
}

export class Ignores {
  private readonly matchers = new Map<string, Ignore | undefined>();

  constructor(private readonly source: IgnoreSource) {}

  file(path: string): boolean {
    return this.matches(path, '') && this.source.index()?.find(this.source.outer.prefix + path) === undefined;
  }

  /** A folder that holds a tracked file is not ignored, whatever the rules say. */
  folder(path: string): boolean {
    return this.matches(path, '/') && !this.holdsTracked(path);
  }

  holdsTracked(folder: string): boolean {
    return this.source.index()?.holds(this.source.outer.prefix + folder) ?? false;
  }

  private matches(path: string, end: string): boolean {
    return this.matcherFor(parentOf(path))?.ignores(this.source.outer.prefix + path + end) ?? false;
  }

  /** One matcher holds every rule that applies in a folder, so that an inner `!` can overrule an outer rule. */
  private matcherFor(folder: string): Ignore | undefined {
    if (this.matchers.has(folder)) return this.matchers.get(folder);
    const { outer } = this.source;
    let inherited = folder ? this.matcherFor(parentOf(folder)) : matcherOf(outer, outer.patterns);
    if (inherited && folder && this.source.isRepository(folder)) inherited = undefined;
    const own = patternsOf(this.source.rulesIn(folder), outer.prefix + childOf(folder, ''));
    const matcher = matcherOf(outer, own, inherited);
    this.matchers.set(folder, matcher);
    return matcher;
  }
}

function matcherOf({ ignoreCase }: OuterRules, patterns: string[], inherited?: Ignore): Ignore | undefined {
  if (patterns.length === 0) return inherited;
  return ignore({ ignoreCase, allowRelativePaths: true })
    .add(inherited ?? [])
    .add(patterns.filter(isWellFormed));
}

/** Git lets a pattern such as `[z` match nothing. The library may throw on one. */
function isWellFormed(pattern: string): boolean {
  if (!/[[\\]/.test(pattern)) return true;
  try {
    ignore().add(pattern.replace(/^!/, '')).ignores('a');
    return true;
  } catch {
    return false;
  }
}

/** The patterns of an ignore file in `folder` (with its final slash), as if they were written at the top. */
function patternsOf(text: string | undefined, folder: string): string[] {
  const lines = (text ?? '')
    .replace(/^\ufeff/, '')
    .split(/\r?\n/)
    .filter((line) => !/^(#|!?[ /]*$)/.test(line));
  if (!folder) return lines;
  const literal = folder.replace(/[\\*?[]/g, '\\$&');
  return lines.map((line) => {
    const negation = line.startsWith('!') ? '!' : '';
    const pattern = line.slice(negation.length);
    const anchored = pattern.trimEnd().slice(0, -1).includes('/');
    return `${negation}/${literal}${anchored ? pattern.replace(/^\//, '') : `**/${pattern}`}`;
  });
}

/** Git follows no link to a `.gitignore`, and reading a pipe would never end. */
function rulesOnDisk(root: string, folder: string): string | undefined {
  const file = onDisk(root, childOf(folder, '.gitignore'));
  return statIfReachable(file)?.isFile() ? textIn(file) : undefined;
}

export function outerRulesOf(repository: Repository | undefined): OuterRules {
  if (!repository) return { prefix: '', patterns: [], ignoreCase: false };
  const { top, prefix, ignoreCase } = repository;
  const above = prefix ? ['', ...ancestorsOf(prefix.slice(0, -1))] : [];
  const patterns = [
    ...patternsOf(textIn(repository.excludesFile), ''),
    ...patternsOf(textIn(join(repository.commonDir, 'info', 'exclude')), ''),
    ...above.flatMap((folder) => patternsOf(rulesOnDisk(top, folder), childOf(folder, ''))),
  ];
  const outer = { prefix, patterns, ignoreCase };
  // A project inside a folder that some outer repository ignores is still a project.
  return prefix && matcherOf(outer, patterns)?.ignores(prefix) ? { ...outer, patterns: [] } : outer;
}

export function ignoresOnDisk(root: string, outer: OuterRules, index: IgnoreSource['index']): Ignores {
  return new Ignores({
    outer,
    index,
    rulesIn: (folder) => rulesOnDisk(root, folder),
    isRepository: (folder) => statIfReachable(onDisk(root, `${folder}/.git`)) !== undefined,
  });
}
