import { join } from 'node:path';
import { askGit } from './command';
import { readIfThere } from '../disk';
import type { Repository } from './repository';

/** The branch and its commit, as one string. Read from git's files where it can be, since every snapshot asks. */
export async function headOf({ top, gitDir, commonDir }: Repository): Promise<string> {
  const head = readIfThere(join(gitDir, 'HEAD'))?.toString().trim() ?? '';
  if (!head.startsWith('ref: ')) return head;
  const branch = head.slice('ref: '.length);
  // A repository that keeps its refs in a reftable leaves this in HEAD.
  if (branch === 'refs/heads/.invalid') {
    const answer = (...args: string[]) => askGit(top, ...args).catch(() => '');
    const parts = await Promise.all([
      answer('symbolic-ref', 'HEAD'),
      answer('rev-parse', '--verify', 'HEAD'),
    ]);
    return parts.map((part) => part.trim()).join(' ');
  }
  return `${branch} ${readIfThere(join(commonDir, branch))?.toString().trim() ?? packed(commonDir, branch)}`;
}

/** A branch that is not yet born has no commit, and a detached HEAD has no branch. */
export function partsOfHead(head: string): { branch?: string; commit?: string } {
  const [commit, branch] = head.split(' ').reverse();
  return { branch: branch || undefined, commit: commit || undefined };
}

function packed(commonDir: string, branch: string): string {
  const refs = readIfThere(join(commonDir, 'packed-refs'));
  const end = refs?.indexOf(` ${branch}\n`) ?? -1;
  return refs && end !== -1 ? refs.toString('latin1', refs.lastIndexOf('\n', end) + 1, end) : '';
}
