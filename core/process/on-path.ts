import { join } from 'node:path';
import which from 'which';
import { upFrom } from '../places';

export function isOnPath(program: string): boolean {
  return which.sync(program, { nothrow: true }) !== null;
}

/** A package manager looks for programs in the folders above a package too. */
export function binsOf(folder: string): string[] {
  return upFrom(folder).map((each) => join(each, 'node_modules', '.bin'));
}
