// The index is replaced as git replaces it: `index.lock` is made, holding the new index, and renamed at the end.
// A draft beside it tells Gatehouse's own lock from anyone else's, which is never removed.
import { constants, copyFileSync, linkSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf } from '../../faults';
import { readIfThere, signatureOf, statIfThere } from '../../disk';
import { MERGE_FILES } from '../scan/git-state';
import { Moved, giveOwner, move, type Journal } from './journal';
import type { Restaging } from './restage';

type Place = NonNullable<Journal['git']>;

function draftOf(gitDir: string, token: string): string {
  return join(gitDir, `gatehouse-${token}`);
}

export function lockOf(gitDir: string): string {
  return join(gitDir, 'index.lock');
}

export function lockIndex(token: string, { gitDir, bytes, modified, replaces }: Restaging): void {
  const draft = draftOf(gitDir, token);
  writeFileSync(draft, bytes, { flag: 'wx', flush: true });
  giveOwner(draft, statIfThere(gitDir));
  try {
    link(draft, lockOf(gitDir));
  } catch (error) {
    throw codeOf(error) === 'EEXIST' ? new Moved() : error;
  }
  // Git compares entries with the index file's time to find those that may hide an edit, so that time is restored too.
  if (modified > 0) utimesSync(lockOf(gitDir), modified / 1000, modified / 1000);
  const current = statIfThere(join(gitDir, 'index'));
  if ((current && signatureOf(current)) !== replaces) throw new Moved();
}

function link(source: string, target: string): void {
  try {
    linkSync(source, target);
  } catch (error) {
    if (codeOf(error) === 'EEXIST') throw error;
    copyFileSync(source, target, constants.COPYFILE_EXCL);
  }
}

function isOurs(token: string, gitDir: string): boolean {
  const [draft, lock] = [readIfThere(draftOf(gitDir, token)), readIfThere(lockOf(gitDir))];
  return draft !== undefined && lock !== undefined && draft.equals(lock);
}

export function commitIndex(token: string, { gitDir, merge }: Place): void {
  if (isOurs(token, gitDir)) {
    for (const name of merge ? MERGE_FILES : []) {
      const text = merge?.[name];
      if (text === undefined) rmSync(join(gitDir, name), { force: true });
      else writeFileSync(join(gitDir, name), Buffer.from(text, 'base64'));
    }
    move(lockOf(gitDir), join(gitDir, 'index'));
  }
  rmSync(draftOf(gitDir, token), { force: true });
}

export function unlockIndex(token: string, { gitDir }: Place): void {
  if (isOurs(token, gitDir)) rmSync(lockOf(gitDir));
  rmSync(draftOf(gitDir, token), { force: true });
}
