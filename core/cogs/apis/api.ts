import type { Prompt, Usage, Verdict } from '../types';

export interface Order {
  model: string;
  prompt: Prompt;
  /** Absent where the server is known to reject it. */
  effort?: 'low' | 'high';
  outputTokens?: number;
  /** The other name for the token limit is wanted, in an API that has two. */
  swapLimitName: boolean;
  /** Whether to ask for the token counts, in an API that must be asked. */
  askForUsage: boolean;
  /** The server is the API's maker, not a gateway or a local server. */
  official: boolean;
}

export interface Billed extends Usage {
  /** Input tokens written to a cache, which cost more. */
  cacheWritten?: number;
  /** What the server says that the call cost. */
  usd?: number;
}

/** What the payloads of one reply said, before any judgement. */
export interface ParsedReply {
  text: string;
  reasoned: boolean;
  /** Every stop reason given; gateways have been known to send more than one. */
  stops: string[];
  refusal: string;
  error?: unknown;
  billed?: Billed;
}

/** One model API: how to ask, and where its replies keep what. */
export interface Api {
  /** The maker's own service, and the variable that by custom holds a key for it. */
  baseUrl: string;
  keyEnv: string;
  /** Added to the base URL's path, which is given without a last slash. */
  route(basePath: string, model: string): string;
  headers(key: string | undefined): Record<string, string>;
  body(order: Order): object;
  /** Adds a whole body, or one event of a stream, to the parsedReply. */
  read(payload: unknown, parsedReply: ParsedReply): void;
  /** A stop reason that is not listed never passes. */
  stops: Record<string, Verdict>;
}

/** A usage is known only when its input is. */
export function billed(counts: { [Count in keyof Billed]?: number | undefined }): Billed | undefined {
  const { input, output = 0, cached = 0, reasoning = 0, cacheWritten, usd } = counts;
  return input === undefined ? undefined : { input, output, cached, reasoning, cacheWritten, usd };
}

export function bearer(key: string | undefined): Record<string, string> {
  return key ? { authorization: `Bearer ${key}` } : {};
}
