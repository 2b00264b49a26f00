export interface Request {
  url: string;
  headers: Record<string, string>;
  /** With one the request is a POST, and without a GET. */
  body?: string;
  timeoutMs: number;
}

/** A reply as it came off the wire. */
export interface WireReply {
  status: number;
  /** Names in lower case. */
  headers: Record<string, string | undefined>;
  body: string;
  /** Why the body ended early, if it did: it grew past the size limit, or the connection failed. */
  cut?: { endless: boolean; reason: string };
}

/** No reply began. A `permanent` failure is one that only the user can mend. */
export interface NoReply {
  failure: string;
  permanent: boolean;
  /** No connection was made, so the server did no work. */
  unreached: boolean;
}
