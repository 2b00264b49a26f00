export type Verdict =
  'ok' | 'truncated' | 'empty_content' | 'refusal' | 'error_body' | 'transport' | 'request_error';

export type Purpose = 'repair' | 'plan' | 'judge';

export interface Usage {
  /** All input tokens, cached ones included. */
  input: number;
  /** All output tokens, reasoning included. */
  output: number;
  cached: number;
  reasoning: number;
}

/** Stable text goes in `system`, so that providers' caches hit. */
export interface Prompt {
  system: string;
  user: string;
  /** The lengths, rising, of the prefixes of `user` that later calls are likely to repeat. Caches are marked there. */
  repeated?: number[];
}

/** One call to a model or an agent, whether or not it was accepted. */
export interface Call {
  cog: string;
  purpose: Purpose;
  verdict: Verdict;
  /** Why, for any verdict but `ok`. */
  reason?: string;
  /** False where the Cog gives no stop reason to read. */
  truncationChecked: boolean;
  /** The value of the gateway's advisory fault header. */
  fault?: string;
  usage: Usage | null;
  /** `null` is unknown, which is not zero. */
  costUsd: number | null;
  ms: number;
  prompt: Prompt;
  text: string;
  /** Added by the asker: the Cog's own words in the text, and whether they say that it gave up. */
  said?: string;
  blocked?: true;
}

export interface Question {
  purpose: Purpose;
  /** Builds the prompt within a budget of tokens; called again with less after a context overflow. */
  prompt(budget: number): Promise<Prompt>;
}

export type NoAnswer =
  /** The model's doing: cut off, empty, refused or an error, after the retries that could help. */
  | { kind: 'unusable'; verdict: Verdict; reason: string }
  /** Transport faults outlasted the limit. */
  | { kind: 'outage'; reason: string }
  /**
   * Only the user can mend it: a bad key, no credit, an unknown model, an agent that does not start. `notRunning`
   * is a local server that only has to be started.
   */
  | { kind: 'misconfigured'; reason: string; notRunning?: boolean };

export type Answer = { kind: 'answer'; text: string; truncationChecked: boolean } | NoAnswer;

export interface CallContext {
  /** Aborting ends the call, and an agent's whole process tree; `ask` then rejects with the signal's reason. */
  signal: AbortSignal;
  onCall(call: Call): Promise<void>;
  onBackoff(wait: { cog: string; until: Date; reason: string }): Promise<void>;
  /** Called before each further call of a question, to check the limits and restore what an agent half did. */
  beforeRetry?(): Promise<void>;
}

export interface Cog {
  readonly id: string;
  /** An agent edits the files itself; a model answers with a patch. */
  readonly editsTree: boolean;
  ask(question: Question, context: CallContext): Promise<Answer>;
}

export interface PermissionRequest {
  cog: string;
  title: string;
  detail: string;
}

export interface EditorModelRequest {
  model?: string;
  prompt: Prompt;
}

export type EditorModelReply =
  | { kind: 'text'; text: string; model: string; usage: Usage | null }
  | { kind: 'error'; code: 'NoPermissions' | 'Blocked' | 'NotFound' | 'Unknown'; message: string };

/** What only the editor or a terminal can supply. */
export interface CogHost {
  /** The key that the user stored for exactly this origin (scheme, host and port). */
  storedKey?(origin: string): Promise<string | undefined>;
  /** Absent when nobody is there to ask. */
  permit?(request: PermissionRequest): Promise<boolean>;
  editorModel?: {
    maxInputTokens(model?: string): Promise<number | undefined>;
    send(request: EditorModelRequest, signal: AbortSignal): Promise<EditorModelReply>;
  };
}
