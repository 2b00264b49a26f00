import type { CogSettings } from '../spec/settings';
import type { Api } from './apis/api';
import { endpointOf } from './endpoint';
import { gatewayHeaders, keyFor, missingKey, SHORTEST_KEY, variableOf } from './keys';
import type { CogHost } from './types';

/** What every request to a Cog's server needs. */
export interface Access {
  base: URL;
  headers: Record<string, string>;
  /** Takes the key out of a reply, since some servers quote a key that they reject. */
  withoutEcho: (text: string) => string;
}

/** The address and headers for a Cog's requests, or else a message that says what is missing. */
export async function accessTo(api: Api, cog: CogSettings, host: CogHost): Promise<Access | string> {
  const base = endpointOf(cog);
  if (!base) {
    const source = cog.base_url ? `The \`base_url\` of Cog \`${cog.id}\`` : api.variables.baseUrl;
    return `${source} must start with http:// or https://.`;
  }
  const problem = await missingKey(cog, host);
  if (problem) return problem;
  const key = await keyFor(cog, host);
  const own = { 'content-type': 'application/json', 'user-agent': 'gatehouse' };
  return {
    base,
    headers: { ...own, ...api.headers(key, variableOf(cog)), ...gatewayHeaders(cog) },
    withoutEcho: (text) => (key && key.length >= SHORTEST_KEY ? text.replaceAll(key, '[key]') : text),
  };
}
