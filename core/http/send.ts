// The only way out to the network.
import type { NoReply, Request, WireReply } from './types';

type Send = (request: Request, signal?: AbortSignal) => Promise<WireReply | NoReply>;

let sender: Send = async (request, signal) => (await import('./exchange')).exchange(request, signal);

/** Sends one request. It rejects only when the signal aborts. */
export const send: Send = (request, signal) => sender(request, signal);

/** Has another process send this one's requests. VS Code gives its proxy and certificates only to its own. */
export function relayRequests(relay: Send): void {
  sender = relay;
}
