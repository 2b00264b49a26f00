import { delimiter, isAbsolute, join } from 'node:path';
import which from 'which';
import { Fault } from '../faults';

let found: { path: string; program: string } | undefined;

/**
 * Git's absolute path. Given a bare name, Windows looks in the working folder first, and so does any system for a
 * relative entry of PATH: a `git` that lies in the project would then be run.
 */
export function gitProgram(): string {
  const path = process.env.PATH ?? '';
  if (found?.path === path) return found.program;
  const folders = path.split(delimiter).map((folder) => folder.replace(/^"(.*)"$/, '$1'));
  for (const folder of folders.filter(isAbsolute)) {
    const program = which.sync(join(folder, 'git'), { nothrow: true, pathExt: '.EXE' });
    if (program) return (found = { path, program }).program;
  }
  throw new Fault('Could not run git: it is not on PATH.');
}
