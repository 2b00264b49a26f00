import which from 'which';
import type { CogSettings } from '../settings/schema';

export interface Candidate {
  cog: CogSettings;
  /** The program on PATH that shows it is at hand. Without one, its key variable does. */
  program?: string;
}

/** Cheapest first, as escalation wants them: a local model, then single calls to hosted ones, then agents. */
export const CANDIDATES: Candidate[] = [
  {
    program: 'ollama',
    cog: { id: 'ollama', api: 'openai-chat', base_url: 'http://127.0.0.1:11434/v1', model: 'qwen2.5-coder' },
  },
  { cog: { id: 'gemini', api: 'gemini', model: 'gemini-2.5-flash', key_env: 'GEMINI_API_KEY' } },
  { cog: { id: 'openai', api: 'openai-responses', model: 'gpt-5-mini', key_env: 'OPENAI_API_KEY' } },
  { cog: { id: 'anthropic', api: 'anthropic', model: 'claude-sonnet-4-5', key_env: 'ANTHROPIC_API_KEY' } },
  // The agents print JSON, from which their usage and cost are read.
  {
    program: 'gemini',
    cog: { id: 'gemini-cli', command: 'gemini --approval-mode auto_edit -o stream-json' },
  },
  { program: 'opencode', cog: { id: 'opencode', command: 'opencode run --format json' } },
  { program: 'codex', cog: { id: 'codex', command: 'codex exec --json -s workspace-write -' } },
  {
    program: 'claude',
    cog: { id: 'claude', command: 'claude -p --permission-mode acceptEdits --output-format json' },
  },
];

export function isOnPath(program: string): boolean {
  return which.sync(program, { nothrow: true }) !== null;
}

/** Goes by PATH and by whether key variables are set. Nothing is run or contacted. */
export function detectCogs(editorModel?: string): CogSettings[] {
  const atHand = CANDIDATES.filter(({ cog, program }) =>
    program ? isOnPath(program) : Boolean(cog.key_env && process.env[cog.key_env]?.trim()),
  ).map(({ cog }) => cog);
  // The editor's model comes last, since a run in a terminal cannot reach it.
  return editorModel === undefined
    ? atHand
    : [...atHand, { id: 'editor', api: 'vscode', model: editorModel }];
}
