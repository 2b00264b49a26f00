import which from 'which';

export function isOnPath(program: string): boolean {
  return which.sync(program, { nothrow: true }) !== null;
}
