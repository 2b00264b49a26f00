// The uncommitted work, the index or a branch, read from git. No checkpoint is made until a command has to run.
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { Fault } from '../faults';
import { repositoryOf } from '../git/repository';
import { nearest } from '../spec/nearest';
import { GitObjects, type Difference } from './git-objects';
import type { Subject } from './subject';
import { uncommittedSince } from './uncommitted';

export type Target = { kind: 'tree' | 'index' } | { kind: 'branch'; base: string };

export interface History {
  objects: GitObjects;
  prefix: string;
  /** What stands for the parent of a first commit. */
  emptyTree: string;
}

export async function historyOf(root: string): Promise<History> {
  const repository = await repositoryOf(root);
  if (!repository) {
    throw new Fault(
      `${root} is in no git repository that git will open, so there is nothing to compare it with. Run \`git status\` there to see why, or \`git init\` and commit.`,
    );
  }
  const { top, prefix, algorithm } = repository;
  return {
    objects: new GitObjects(top),
    prefix,
    emptyTree: createHash(algorithm).update('tree 0\0').digest('hex'),
  };
}

async function subjectOf(
  { objects, prefix }: History,
  base: string,
  change: Difference[],
): Promise<Omit<Subject, 'kind' | 'title'>> {
  return {
    top: objects.top,
    source: {
      prefix,
      files: await objects.changesOf(change),
      versionBefore: (path) => objects.version(base, path),
      pathsBefore: () => objects.paths(base),
      fetch: (versions) => objects.fetch(versions),
      content: (version) => objects.content(version),
    },
    filesIn: (folder) => objects.filesIn(base, folder),
    async checkpoints(workspace, present, run) {
      const { checkpointsOf } = await import('./git-checkpoints');
      return checkpointsOf({ objects, base, change }, workspace, { present, run });
    },
  };
}

export async function commitSubject(history: History, parent: string, commit: string): Promise<Subject> {
  const change = await history.objects.differences('diff-tree', ['-r', parent, commit]);
  return { kind: 'branch', title: commit, isHistory: true, ...(await subjectOf(history, parent, change)) };
}

async function unknownRef(objects: GitObjects, ref: string): Promise<Fault> {
  const listed = await objects.git([
    'for-each-ref',
    '--format=%(refname:short)',
    'refs/heads',
    'refs/remotes',
  ]);
  const refs = listed.toString().split('\n');
  const meant = refs.find((name) => name.endsWith(`/${ref}`)) ?? nearest(ref, refs);
  const advice = meant ? `Did you mean \`${meant}\`?` : 'Check the name, or fetch it with `git fetch`.';
  return new Fault(`Git knows no commit \`${ref}\`. ${advice}${await shallowAdvice(objects)}`);
}

async function shallowAdvice(objects: GitObjects): Promise<string> {
  return (await objects.answer('rev-parse', '--is-shallow-repository')) === 'true'
    ? ' This clone is shallow: run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`.'
    : '';
}

async function mergeBase(objects: GitObjects, ref: string): Promise<string> {
  const commit = await objects.answer(
    'rev-parse',
    '--verify',
    '--quiet',
    '--end-of-options',
    `${ref}^{commit}`,
  );
  if (!commit) throw await unknownRef(objects, ref);
  const base = await objects.answer('merge-base', commit, 'HEAD');
  if (base) return base;
  const advice = (await shallowAdvice(objects)) || ' Name the branch that this one started from.';
  throw new Fault(`HEAD and \`${ref}\` have no merge base here.${advice}`);
}

/** In a hook, `git commit -a` and `git commit PATH` name an index of their own, which is what will be committed. */
function staged(objects: GitObjects, base: string): Promise<Difference[]> {
  const named = process.env.GIT_INDEX_FILE && resolve(objects.top, process.env.GIT_INDEX_FILE);
  const env = named && existsSync(named) ? { GIT_INDEX_FILE: named } : undefined;
  return objects.differences('diff-index', ['--cached', '--ita-invisible-in-index', base], env);
}

export async function gitSubject(root: string, target: Target): Promise<Subject> {
  const history = await historyOf(root);
  const { objects, emptyTree } = history;
  const [base, branch] = await Promise.all([
    target.kind === 'branch'
      ? mergeBase(objects, target.base)
      : objects.answer('rev-parse', '--verify', '--quiet', 'HEAD').then((head) => head ?? emptyTree),
    objects.answer('symbolic-ref', '--quiet', '--short', 'HEAD'),
  ]);
  const change = await (target.kind === 'index' ? staged(objects, base) : uncommittedSince(objects, base));
  const what =
    target.kind === 'branch'
      ? `Changes since ${target.base}`
      : target.kind === 'index'
        ? 'Staged changes'
        : 'Uncommitted changes';
  const title = branch ? `${what} on ${branch}` : what;
  return { kind: target.kind, title, ...(await subjectOf(history, base, change)) };
}
