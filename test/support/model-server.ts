import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readText } from 'node:stream/consumers';
import { setImmediate } from 'node:timers/promises';

export interface ModelRequest {
  path: string;
  headers: IncomingHttpHeaders;
  /** The request's JSON. */
  body: any;
  /** The text of all its messages, joined. */
  prompt: string;
  /** Its place in `requests`. */
  index: number;
}

interface TextReply {
  text: string;
  finish?: string;
  usage?: { input: number; output: number };
}

interface RawReply {
  status?: number;
  headers?: Record<string, string>;
  /** The pieces of an iterable are sent one by one. */
  body?: string | Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;
  /** Ends by dropping the connection. */
  drop?: boolean;
}

type GivenReply = string | TextReply | RawReply;
export type ScriptedReply = GivenReply | ((request: ModelRequest) => GivenReply | Promise<GivenReply>);

/**
 * A loopback `openai-chat` server that gives the replies in order, and the last one from then on. A single
 * function answers every request. Unless a reply says otherwise, it is billed at 100 tokens in and 20 out.
 */
export async function startModelServer(replies: ScriptedReply | ScriptedReply[]) {
  const script = Array.isArray(replies) ? replies : [replies];
  const requests: ModelRequest[] = [];

  const server = createServer((incoming, response) => {
    const serve = async () => {
      const body = JSON.parse((await readText(incoming)) || '{}');
      const prompt = (body.messages ?? []).map((message) => message.content).join('\n');
      const request = {
        path: incoming.url!,
        headers: incoming.headers,
        body,
        prompt,
        index: requests.length,
      };
      requests.push(request);
      const step = script[Math.min(request.index, script.length - 1)];
      const given = typeof step === 'function' ? await step(request) : step;
      const reply = typeof given === 'string' ? { text: given } : given;
      await send('text' in reply ? chatReply(reply, body.stream) : reply, response);
    };
    serve().catch((error) => {
      if (!response.headersSent) response.writeHead(400);
      response.end(JSON.stringify({ error: { message: `The scripted reply failed: ${String(error)}` } }));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests,
    close: async () => {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}

/** The body of a stream of server-sent events. */
export function eventStream(events: unknown[]): string {
  return events.map((event) => `data: ${event === '[DONE]' ? event : JSON.stringify(event)}\n\n`).join('');
}

function chatReply({ text, finish = 'stop', usage: billed }: TextReply, stream: boolean): RawReply {
  const usage = { prompt_tokens: billed?.input ?? 100, completion_tokens: billed?.output ?? 20 };
  const message = { role: 'assistant', content: text };
  if (!stream) {
    const choices = [{ index: 0, message, finish_reason: finish }];
    return { body: JSON.stringify({ id: 'scripted', object: 'chat.completion', choices, usage }) };
  }
  const chunk = { id: 'scripted', object: 'chat.completion.chunk' };
  return {
    headers: { 'content-type': 'text/event-stream' },
    body: eventStream([
      { ...chunk, choices: [{ index: 0, delta: message, finish_reason: null }] },
      { ...chunk, choices: [{ index: 0, delta: {}, finish_reason: finish }] },
      { ...chunk, choices: [], usage },
      '[DONE]',
    ]),
  };
}

async function send({ status = 200, headers, body, drop }: RawReply, response: ServerResponse) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  for await (const piece of typeof body === 'string' ? [body] : (body ?? [])) {
    if (response.destroyed) return;
    await new Promise((resolve) => response.write(piece, resolve));
    // Lets a client in this process read the piece alone.
    await setImmediate();
  }
  if (drop) response.destroy();
  else response.end();
}
