import { endpointOf } from '../../cogs/endpoint';
import type { Settings } from '../../spec/settings';
import type { GuardContext } from '../context';
import { type GuardResult, resultOf } from '../result';

/** An entry is a host, `host:port`, `*.domain`, or the origin of a URL. */
function allows(entry: string, url: URL): boolean {
  const host = entry.toLowerCase().replace(/\/$/, '');
  const port = url.port || (url.protocol === 'https:' ? '443' : '80');
  const names = [url.hostname, `${url.hostname}:${port}`];
  return host.startsWith('*.')
    ? names.some((name) => name.endsWith(host.slice(1)))
    : [...names, url.origin].includes(host);
}

export function unlistedHosts({ cogs, hosts }: Settings): string[] {
  return cogs.flatMap((cog) => {
    const url = endpointOf(cog);
    if (!hosts || !url || hosts.some((entry) => allows(entry, url))) return [];
    return `The Cog \`${cog.id}\` would send code to ${url.host}, which is not among the \`hosts\` of gatehouse.yaml.`;
  });
}

/** Code goes only to the hosts that gatehouse.yaml lists, if it lists any. */
export function check({ settings }: GuardContext): GuardResult {
  const problems = unlistedHosts(settings);
  const unseen = settings.hosts ? settings.cogs.filter((cog) => !endpointOf(cog)) : [];
  const signals = { unauthorized_source: problems.length > 0 };
  if (problems.length > 0) return resultOf(problems, signals);
  const notes = unseen.map(
    ({ id }) => `The Cog \`${id}\` makes its own connections, which \`hosts\` does not cover.`,
  );
  return { status: 'passed', signals, findings: notes.join('\n') };
}
