import type { CogSettings } from '../settings/schema';
import { apiOf } from './apis/registry';

/** The base URL that a Cog's prompts go to; none for an agent, the editor's models or a URL that is not HTTP. */
export function endpointOf(cog: CogSettings): URL | undefined {
  const api = apiOf(cog);
  const address = api && (cog.base_url ?? api.baseUrl);
  return address && /^https?:/i.test(address) && URL.canParse(address) ? new URL(address) : undefined;
}

/** Whether a Cog talks to the maker of its API. */
export function isOfficial(cog: CogSettings): boolean {
  const api = apiOf(cog);
  return api !== undefined && endpointOf(cog)?.origin === new URL(api.baseUrl).origin;
}

export function isLoopback({ hostname }: URL): boolean {
  return /^(?:(?:.+\.)?localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(hostname);
}

/** The base URL with a route added. Its own query stays, since Azure keeps the API's version there. */
export function urlFor(base: URL, route: (basePath: string) => string): URL {
  const basePath = base.pathname.replace(/\/$/, '');
  const [path = '', query] = route(basePath).split('?');
  const url = new URL(base);
  url.pathname = basePath.endsWith(path) ? basePath : basePath + path;
  for (const [name, value] of new URLSearchParams(query)) url.searchParams.set(name, value);
  return url;
}
