import { once } from 'node:events';
import { request as plain, type IncomingMessage } from 'node:http';
import { request as secure } from 'node:https';
import { checkServerIdentity } from 'node:tls';
import { HttpProxyAgent } from 'http-proxy-agent';
import { HttpsProxyAgent } from 'https-proxy-agent';
import { codeOf, messageOf } from '../faults';
import { proxyFor } from './proxy';
import type { NoReply, Request, WireReply } from './types';

const MAX_BODY_MB = 48;
const MAX_REDIRECTS = 3;
const PERMANENT_CODES =
  /CERT|SELF_SIGNED|UNABLE_TO_VERIFY|EPROTO|ERR_SSL_WRONG|INVALID_(?:URL|ARG|CHAR|HTTP|PROTOCOL)/;
const UNREACHED_CODES = /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UNREACH/;
/** JSON holds no raw line breaks, so this cannot match inside the text. */
const END_MARKER = /\ndata: ?\[DONE\]\s*$/;

/** It follows a redirect only within the origin, since a key was meant for that alone. */
export async function exchange(request: Request, signal?: AbortSignal): Promise<WireReply | NoReply> {
  signal?.throwIfAborted();
  const ending = new AbortController();
  const abort = () => ending.abort();
  const timer = setTimeout(abort, request.timeoutMs);
  signal?.addEventListener('abort', abort);
  const explain = (error: unknown) => {
    signal?.throwIfAborted();
    const host = URL.canParse(request.url) ? new URL(request.url).host : 'the server';
    return ending.signal.aborted
      ? `No whole reply came from ${host} within ${request.timeoutMs / 1000} s.`
      : `The connection to ${host} failed: ${messageOf(error).trim() || codeOf(error)}`;
  };
  try {
    return await receive(await openFollowing(request, ending.signal), explain);
  } catch (error) {
    const code = codeOf(error) ?? '';
    const permanent = /^The proxy answered 40[37]/.test(messageOf(error)) || PERMANENT_CODES.test(code);
    return { failure: explain(error), permanent, unreached: permanent || UNREACHED_CODES.test(code) };
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', abort);
    abort();
  }
}

async function openFollowing(request: Request, signal: AbortSignal, hops = 0): Promise<IncomingMessage> {
  const incoming = await open(request, signal);
  const { location } = incoming.headers;
  const url = location && [307, 308].includes(incoming.statusCode ?? 0) && new URL(location, request.url);
  if (!url || url.origin !== new URL(request.url).origin || hops === MAX_REDIRECTS) return incoming;
  return openFollowing({ ...request, url: url.href }, signal, hops + 1);
}

/** Not `fetch`: it stops waiting for headers after five minutes, which a slow local model can exceed. */
async function open({ url: address, headers, body }: Request, signal: AbortSignal): Promise<IncomingMessage> {
  const url = new URL(address);
  const proxy = proxyFor(url);
  if (proxy && !/^https?:/i.test(proxy))
    throw Object.assign(new Error('Only HTTP and HTTPS proxies are supported.'), {
      code: 'INVALID_PROTOCOL',
    });
  // Many proxies tunnel only to port 443, so plain HTTP is forwarded instead.
  const [request, ProxyAgent] =
    url.protocol === 'https:' ? [secure, HttpsProxyAgent] : [plain, HttpProxyAgent];
  const outgoing = request(url, {
    method: body === undefined ? 'GET' : 'POST',
    // A kept connection would go stale while the tests run, and pass for a transport fault.
    headers: { ...headers, connection: 'close' },
    agent: proxy ? new ProxyAgent(proxy, { signal }) : undefined,
    // Through a tunnel, the certificate of a bare IP address would be held against the name `localhost`.
    checkServerIdentity: (_, certificate) =>
      checkServerIdentity(url.hostname.replace(/^\[|\]$/g, ''), certificate),
    signal,
  });
  outgoing.on('socket', (socket) => socket.setKeepAlive(true, 30_000));
  outgoing.on('proxyConnect', ({ statusCode }: { statusCode: number }) => {
    if (statusCode !== 200) outgoing.emit('error', new Error(`The proxy answered ${statusCode}.`));
  });
  // After the headers, a failure is reported by the body.
  outgoing.on('error', () => {});
  outgoing.end(body);
  const [incoming] = (await once(outgoing, 'response', { signal })) as [IncomingMessage];
  return incoming.on('error', () => {});
}

async function receive(opened: IncomingMessage, explain: (error: unknown) => string): Promise<WireReply> {
  const chunks: Buffer[] = [];
  let cut: WireReply['cut'];
  let size = 0;
  let tail = '';
  try {
    for await (const chunk of opened as AsyncIterable<Buffer>) {
      chunks.push(chunk);
      size += chunk.length;
      tail = (tail + chunk.subarray(-32).toString('latin1')).slice(-32);
      if (size > MAX_BODY_MB * 2 ** 20) {
        cut = { endless: true, reason: `The reply grew past ${MAX_BODY_MB} MB and was cut off.` };
      }
      if (cut || END_MARKER.test(tail)) break;
    }
  } catch (error) {
    cut = { endless: false, reason: explain(error) };
  }
  const headers = Object.entries(opened.headers).map(([name, value]) => [name, String(value)] as const);
  return {
    status: opened.statusCode ?? 0,
    headers: Object.fromEntries(headers),
    body: Buffer.concat(chunks).toString(),
    cut,
  };
}
