import { WORK_SUBJECT } from './work-commit';

const LEAVES = new RegExp(`^(?:reset|checkout|revert: .*"${WORK_SUBJECT}")`);

/**
 * Whether HEAD ends on this commit or on one that was built on it, by HEAD's reflog. A reset or a checkout can leave
 * it behind, and so does reverting it.
 */
export function staysOn(commit: string, reflog: string): boolean {
  const holding = new Set([commit]);
  let head = commit;
  for (const [, from = '', to = '', how = ''] of reflog.matchAll(/^(\w+) (\w+) [^\t\n]*\t(.*)/gm)) {
    if (holding.has(from) && !LEAVES.test(how)) holding.add(to);
    head = to;
  }
  return holding.has(head);
}
