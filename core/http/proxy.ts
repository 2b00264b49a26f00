import { getProxyForUrl } from 'proxy-from-env';
import { isLoopback } from './loopback';

/** The proxy that the usual variables choose for a URL, read as curl reads them. */
export function proxyFor(url: URL): string | undefined {
  const exceptions = process.env.no_proxy || process.env.NO_PROXY || '';
  // `<-loopback>` is Chromium's word for "proxy these too", and so VS Code's.
  if (isLoopback(url) && !exceptions.includes('<-loopback>')) return undefined;
  if (domainsOf(url.host).some((domain) => !getProxyForUrl(`${url.protocol}//${domain}`))) return undefined;
  const proxy = getProxyForUrl(url.href);
  // The library gives a proxy that was written without a scheme that of the URL; it is plain HTTP.
  return Object.values(process.env).includes(proxy) ? proxy : proxy.replace(/^https:/, 'http:');
}

/** The host and the domains above it, since an exception for a domain covers its subdomains. */
function domainsOf(host: string): string[] {
  if (/^(?:\[|[\d.:]+$)/.test(host)) return [host];
  return host
    .split('.')
    .map((_, at, labels) => labels.slice(at).join('.'))
    .filter((domain) => /^\w/.test(domain));
}
