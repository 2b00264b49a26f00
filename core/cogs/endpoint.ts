import type { CogSettings } from '../spec/settings';
import type { Api } from './apis/api';
import { ollama, ollamaAddress } from './apis/ollama';
import { apiOf } from './apis/registry';

/** Where this user's other tools send the API's requests: to the address in its variable, or else to its maker. */
function usualAddress(api: Api): string {
  const given = process.env[api.variables.baseUrl]?.trim();
  return given ? (api === ollama ? ollamaAddress(given) : given) : api.baseUrl;
}

/** The base URL that a Cog's prompts go to; none for an agent, the editor's models or a URL that is not HTTP. */
export function endpointOf(cog: CogSettings): URL | undefined {
  const api = apiOf(cog);
  const address = api && (cog.base_url ?? usualAddress(api));
  if (!address || !/^https?:/i.test(address) || !URL.canParse(address)) return undefined;
  return new URL(
    api === ollama ? address.replace(/\/(?:v1|api)(?:\/chat(?:\/completions)?)?\/?$/, '') : address,
  );
}

/** Whether a Cog talks to the maker of its API. */
export function isOfficial(cog: CogSettings): boolean {
  const api = apiOf(cog);
  return api !== undefined && endpointOf(cog)?.origin === new URL(api.baseUrl).origin;
}

/** Whether a Cog talks to the server that the API's customary variables are meant for. */
export function isUsual(cog: CogSettings): boolean {
  return endpointOf(cog)?.origin === endpointOf({ ...cog, base_url: undefined })?.origin;
}

/** The base URL with a route added. Its own query stays, since Azure keeps the API's version there. */
export function urlFor(base: URL, route: (basePath: string) => string): string {
  const basePath = base.pathname.replace(/\/$/, '');
  const [path = '', query] = route(basePath).split('?');
  const url = new URL(base);
  url.pathname = basePath.endsWith(path) ? basePath : basePath + path;
  for (const [name, value] of new URLSearchParams(query)) url.searchParams.set(name, value);
  return url.href;
}
