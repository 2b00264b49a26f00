/**
 * Whether HEAD ends on this commit or on one that was built on it, by HEAD's reflog. A reset, a checkout or a revert
 * can leave it behind.
 */
export function staysOn(commit: string, reflog: string): boolean {
  const holding = new Set([commit]);
  let head = commit;
  for (const [, from = '', to = '', how = ''] of reflog.matchAll(/^(\w+) (\w+) [^\t\n]*\t(\w+)/gm)) {
    if (holding.has(from) && !['reset', 'checkout', 'revert'].includes(how)) holding.add(to);
    head = to;
  }
  return holding.has(head);
}
