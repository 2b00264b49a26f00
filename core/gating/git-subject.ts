// The uncommitted work, the index or a branch, read from git. No checkpoint is made until a command has to run.
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { awaitOwnFiles } from '../copy/in-place';
import { textIn } from '../disk';
import { Fault, messageOf } from '../faults';
import { runGit } from '../git/command';
import { headOf, partsOfHead } from '../git/head';
import { repositoryOf, type Repository } from '../git/repository';
import { nearest } from '../spec/nearest';
import { listText } from '../text';
import { committedIn, supersededAmong, uncommittedAmong } from './git-commits';
import { mayBeText } from './git-lfs';
import { GitObjects, SUBMODULE, type Difference } from './git-objects';
import { treeOf } from './git-tree';
import { warningsTo, type GateHost } from './host';
import type { Subject } from './subject';
import { uncommittedSince, withinSubmodules } from './uncommitted';

export type Target = { kind: 'tree' | 'index' } | { kind: 'branch'; base: string };

const TITLES = { tree: 'Uncommitted changes', index: 'Staged changes' };

export interface History {
  objects: GitObjects;
  repository: Repository;
  /** What stands for the parent of a first commit. */
  emptyTree: string;
}

export async function historyOf(root: string): Promise<History> {
  const none = (why: string) =>
    new Fault(
      `There is nothing to compare ${root} with. ${why}\nRun it in a git repository, or make one with \`git init\`.`,
    );
  const repository = await repositoryOf(root);
  if (!repository)
    throw none(await runGit(['rev-parse', '--show-toplevel'], { cwd: root }).then(() => '', messageOf));
  const { top, prefix, algorithm } = repository;
  if (prefix && !(await (await import('../git/top')).topOf(root)).prefix)
    throw none(`The repository in ${top} ignores it, or is the home folder's.`);
  const emptyTree = createHash(algorithm).update('tree 0\0').digest('hex');
  return { objects: new GitObjects(top), repository, emptyTree };
}

async function subjectOf(
  { objects, repository: { prefix, user } }: History,
  base: string,
  change: Difference[],
  tree = treeOf(objects, base),
): Promise<Omit<Subject, 'kind' | 'title' | 'checkpoints'>> {
  return {
    top: objects.top,
    user,
    source: {
      prefix,
      files: await objects.changesOf(change),
      versionBefore: (path) => tree.version(path),
      pathsBefore: () => objects.paths(base),
      fetch: (versions) => objects.fetch(versions),
      content: (version) => objects.content(version),
    },
    filesIn: (folder) => tree.filesIn(folder),
  };
}

export async function commitSubject(history: History, parent: string, commit: string): Promise<Subject> {
  const { objects } = history;
  const change = await objects.differences('diff-tree', ['-r', parent, commit]);
  return {
    kind: 'branch',
    title: commit,
    isHistory: true,
    ...(await subjectOf(history, parent, change)),
    async checkpoints(workspace, present, run) {
      const { checkpointsOf } = await import('./git-checkpoints');
      return { span: await checkpointsOf({ objects, base: parent, change }, workspace, { present, run }) };
    },
  };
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
  // A clone of one branch fetches another only when it is named so.
  const [, remote = 'origin', branch = ref] = /^(origin|upstream)\/(.+)/.exec(ref) ?? [];
  const fetch = `git fetch ${remote} ${branch}:${ref === branch ? ref : `refs/remotes/${ref}`}`;
  const advice = meant ? `Did you mean \`${meant}\`?` : `Check the name, or fetch it with \`${fetch}\`.`;
  return new Fault(`Git knows no commit \`${ref}\`. ${advice}${await shallowAdvice(objects)}`);
}

export async function shallowAdvice(objects: GitObjects): Promise<string> {
  return (await objects.answer('rev-parse', '--is-shallow-repository')) === 'true'
    ? ' This clone is shallow: run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`.'
    : '';
}

async function noMergeBase(objects: GitObjects, ref: string): Promise<Fault> {
  if (!(await objects.answer('rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`)))
    return unknownRef(objects, ref);
  const advice = (await shallowAdvice(objects)) || ' Name the branch that this one started from.';
  return new Fault(`HEAD and \`${ref}\` have no merge base here.${advice}`);
}

/** In a hook, `git commit -a` and `git commit PATH` name an index of their own, which is what will be committed. */
function staged(objects: GitObjects, base: string): Promise<Difference[]> {
  const named = process.env.GIT_INDEX_FILE && resolve(objects.top, process.env.GIT_INDEX_FILE);
  const env = named && existsSync(named) ? { GIT_INDEX_FILE: named } : undefined;
  return objects.differences('diff-index', ['--cached', '--ita-invisible-in-index', base], env);
}

/** A checkout leaves submodules where they were, so the index says where the branch has them. */
async function onBranch(objects: GitObjects, base: string): Promise<Difference[]> {
  const found = await Promise.all([uncommittedSince(objects, base), objects.submodules('--cached', base)]);
  return [...new Map(found.flat().map((one) => [one.path, one])).values()];
}

/** A version that the base had, if under another name, brings no secret. */
function unfetchedAmong({ unfetched }: GitObjects, change: Difference[], earlier: Difference[]): string[] {
  const old = new Set(change.map(({ before }) => before?.hash));
  const written = [...change, ...earlier].filter(
    ({ after }) => after && unfetched.has(after.hash) && !old.has(after.hash),
  );
  return [...new Set(written.map(({ path }) => path))].filter(mayBeText);
}

const READERS = { tree: uncommittedSince, index: staged, branch: onBranch };

async function titleOf(target: Target, repository: Repository): Promise<string> {
  const branch = partsOfHead(await headOf(repository)).branch?.replace('refs/heads/', '');
  const what = target.kind === 'branch' ? `Changes since ${target.base}` : TITLES[target.kind];
  return branch ? `${what} on ${branch}` : what;
}

/** `meanwhile` is called while git looks through the files, which takes a while in a large repository. */
export async function gitSubject(
  root: string,
  target: Target,
  host: GateHost,
  meanwhile?: () => Promise<unknown>,
): Promise<Subject> {
  const here = new GitObjects(root);
  const [history, found] = await Promise.all([
    historyOf(root),
    target.kind === 'branch'
      ? here.answer('merge-base', '--end-of-options', target.base, 'HEAD')
      : here.answer('rev-parse', '--verify', '--quiet', 'HEAD'),
  ]);
  const { objects, repository, emptyTree } = history;
  if (!found && target.kind === 'branch') throw await noMergeBase(objects, target.base);
  const base = found ?? emptyTree;
  const tree = treeOf(objects, base);
  await awaitOwnFiles(objects.top, { signal: host.signal, warn: warningsTo(host) });
  const [change, inner, committed] = await Promise.all([
    READERS[target.kind](objects, base),
    target.kind === 'index' ? [] : withinSubmodules(objects, base),
    target.kind === 'branch' && committedIn(objects, 'HEAD', `^${base}`),
    tree.filesIn(repository.prefix.slice(0, -1)),
    meanwhile?.(),
  ]);
  const subject = await subjectOf(history, base, [...change, ...inner], tree);
  if (committed) {
    const cut = textIn(join(repository.commonDir, 'shallow'));
    if (committed.messages.some(({ commit }) => cut.includes(commit)))
      throw new Fault(`The earlier commits cannot be searched for secrets.${await shallowAdvice(objects)}`);
    const files = [...change, ...inner].filter(({ before, after }) => (after ?? before)?.mode !== SUBMODULE);
    const finals = new Map(files.map(({ path, after }) => [path, after?.hash]));
    subject.source.superseded = await supersededAmong(objects, committed, finals);
    if (subject.source.superseded?.gap) throw new Fault(subject.source.superseded.gap);
    const loose = uncommittedAmong(committed, finals);
    if (loose.length > 0)
      await warningsTo(host)(`Uncommitted work is judged with the branch: ${listText(loose)}.`);
  }
  return {
    kind: target.kind,
    title: await titleOf(target, repository),
    ...subject,
    unfetched: unfetchedAmong(objects, change, committed ? committed.files : []),
    checkpoints: async (workspace, present, run) =>
      (await import('./git-sides')).sidesOf({ objects, base, change, inner }, workspace, {
        present,
        run,
      }),
  };
}
