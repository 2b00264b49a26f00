import { once } from 'node:events';
import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import { codeOf, messageOf } from '../faults';
import { proxyFor } from './proxy';
import type { WireReply } from './validator';

export interface Post {
  url: URL;
  headers: Record<string, string>;
  body: string;
  timeoutMs: number;
  signal: AbortSignal;
}

/** No reply began. A `permanent` failure is one that only the user can mend. */
export interface NoReply {
  failure: string;
  permanent: boolean;
  /** No connection was made, so the server did no work. */
  unreached: boolean;
}

interface Opened {
  status: number;
  headers: IncomingHttpHeaders;
  body: AsyncIterable<Buffer>;
}

const MAX_BODY_MB = 48;
const MAX_REDIRECTS = 3;
const PERMANENT_CODES = /CERT|SELF_SIGNED|UNABLE_TO_VERIFY|EPROTO|ERR_SSL_WRONG|INVALID_(?:URL|ARG)/;
const UNREACHED_CODES = /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UNREACH/;
/** JSON holds no raw line breaks, so this cannot match inside the text. */
const END_MARKER = /\ndata: ?\[DONE\]\s*$/;

/** Sends one request. It follows a redirect only within the origin, since the key was meant for that alone. */
export async function post(request: Post): Promise<WireReply | NoReply> {
  const exchange = new AbortController();
  const abort = () => exchange.abort();
  const timer = setTimeout(abort, request.timeoutMs);
  request.signal.throwIfAborted();
  request.signal.addEventListener('abort', abort);
  const explain = (error: unknown) => {
    request.signal.throwIfAborted();
    return exchange.signal.aborted
      ? `No whole reply came within ${request.timeoutMs / 1000} s (timeout_seconds).`
      : `The connection to ${request.url.host} failed: ${messageOf(error).trim() || codeOf(error)}`;
  };
  try {
    return await receive(await openFollowing({ ...request, signal: exchange.signal }), explain);
  } catch (error) {
    const proxyRefused = /^Proxy response \(40[37]\)/.test(messageOf(error));
    const code = codeOf(error) ?? '';
    const permanent = proxyRefused || PERMANENT_CODES.test(code);
    return { failure: explain(error), permanent, unreached: permanent || UNREACHED_CODES.test(code) };
  } finally {
    clearTimeout(timer);
    request.signal.removeEventListener('abort', abort);
    abort();
  }
}

async function openFollowing(request: Post, hops = 0): Promise<Opened> {
  const proxy = proxyFor(request.url);
  const opened = await (proxy ? openThrough(proxy, request) : openDirect(request));
  const { location } = opened.headers;
  const url = location && [307, 308].includes(opened.status) ? new URL(location, request.url) : undefined;
  if (url?.origin !== request.url.origin || hops === MAX_REDIRECTS) return opened;
  return openFollowing({ ...request, url }, hops + 1);
}

/** Not `fetch`: it stops waiting for headers after five minutes, which a slow local model can exceed. */
async function openDirect({ url, headers, body, signal }: Post): Promise<Opened> {
  const { request } = await (url.protocol === 'https:' ? import('node:https') : import('node:http'));
  // A kept connection would go stale while the tests run, and pass for a transport fault.
  const outgoing = request(url, { method: 'POST', headers, signal, agent: false });
  outgoing.on('socket', (socket) => socket.setKeepAlive(true, 30_000));
  // After the headers, a failure is reported by the body.
  outgoing.on('error', () => {});
  outgoing.end(body);
  const [incoming] = (await once(outgoing, 'response')) as [IncomingMessage];
  return { status: incoming.statusCode ?? 0, headers: incoming.headers, body: incoming };
}

async function openThrough(proxy: string, { url, headers, body, signal }: Post): Promise<Opened> {
  const { ProxyAgent, request } = await import('undici');
  // Many proxies tunnel only to port 443, so plain HTTP is forwarded instead.
  const dispatcher = new ProxyAgent({ uri: proxy, proxyTunnel: url.protocol === 'https:' });
  signal.addEventListener('abort', () => void dispatcher.destroy());
  const patience = { headersTimeout: 0, bodyTimeout: 0 };
  const reply = await request(url, { method: 'POST', headers, body, signal, dispatcher, ...patience });
  reply.body.on('error', () => {});
  return { status: reply.statusCode, headers: reply.headers, body: reply.body };
}

async function receive(opened: Opened, explain: (error: unknown) => string): Promise<WireReply> {
  const chunks: Buffer[] = [];
  let cut: WireReply['cut'];
  let size = 0;
  let tail = '';
  try {
    for await (const chunk of opened.body) {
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
    status: opened.status,
    headers: Object.fromEntries(headers),
    body: Buffer.concat(chunks).toString(),
    cut,
  };
}
