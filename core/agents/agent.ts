/** The agent's JSON, of which nothing can be taken for granted. */
export type Payload = Record<string, unknown>;

/** `leave`: the turn, if there is one, ends without the agent saying that it is done. */
export type Moment = 'prompt' | 'before_tool' | 'after_tool' | 'end' | 'leave';

/** `all`: at every place. `below`: at the first place from this text on. Without `old`: at the end. */
export interface Replacement {
  old: string;
  text: string;
  all?: boolean;
  below?: string;
}

/** What a command makes of a file's text. */
export type Rewrite = (text: string) => string;

/** A file that a call says it writes. */
export interface Target {
  /** A full path, which may hold `*`. None if the command gets its files from another, as through `xargs`. */
  path?: string;
  /** The call runs nothing else that may take long, or nothing such before it writes this. */
  isAlone: boolean;
  isFirst?: boolean;
  /** What the file held before may stay in it. */
  isInPlace: boolean;
  /** The file or folder that it is copied or moved from. */
  source?: string;
  /** What it writes, where its text tells. */
  replacements?: Replacement[];
  rewrite?: Rewrite;
}

/** A call of a tool that may write files. */
export interface ToolUse {
  /** Equal before and after the call. */
  id: unknown;
  /** The full paths that an edit names. A command may write anywhere. */
  files?: string[];
  /** Of a tool other than the shell. */
  targets?: Target[];
  /** What a shell tool runs, and where the agent stands. */
  command?: string;
  folder: string;
  /** It leaves a command running in the background. */
  lingers: boolean;
  tookMs?: number;
}

/** One firing of a hook, in the same words for every agent. */
export interface Call {
  moment: Moment;
  conversation: string;
  /** Where the agent works, the likeliest first. */
  folders: string[];
  prompt?: string;
  tool?: ToolUse;
  /** The file that the agent logs the conversation in or, at a turn's end, the tools that it called. */
  transcript?: string;
  tools?: string[];
}

export interface Reply {
  /** Sends the turn back. */
  toAgent?: string;
  toPerson?: string;
}

/** The entry of each event under `hooks` in a JSON file, and the other keys that such a file must have. */
export interface JsonSettings {
  hooks: Record<string, object>;
  required?: Record<string, unknown>;
}

export interface Agent {
  id: string;
  name: string;
  /** The agent is at hand if one of these is on PATH. */
  programs: string[];
  /** Where the hooks are written, from the project's root. */
  file: string;
  /** It reads that file only at the top of the repository. */
  atTop?: boolean;
  /** The project's other files that can switch its hooks off. */
  overrides?: string[];
  /** What goes into that file: entries among the user's own, or all of a plugin. */
  settings: JsonSettings | { plugin: string };
  /** What the user must still do or know. */
  advice: string;
  /** It shows the person nothing that a hook says. */
  mute?: boolean;
  /** It also runs the hooks of another agent, and is then known by its payload. */
  borrows?: { from: string; isCaller(payload: Payload): boolean };
  /** Whether this process was started by the agent's shell tool. */
  isOwnShell(env: NodeJS.ProcessEnv): boolean;
  /** The variables that its user's settings name for keys. The customary ones are known without. */
  keyVariables?(root: string): string[];
  /** Undefined for a call that is none of our business, such as a subagent's prompt. */
  read(payload: Payload): Call | undefined;
  write(reply: Reply, moment?: Moment): string;
}
