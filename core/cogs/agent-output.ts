import { anthropic } from './apis/anthropic';
import { billed, type Billed } from './apis/api';
import { amountAt, parseJson, textAt, valueAt } from '../json';

/** What an agent printed, understood as far as its format is known. */
export interface AgentOutput {
  text: string;
  /** Errors that it reported as such. */
  errors: string[];
  billed?: Billed;
}

/** Each takes what it recognises from one JSON event, and says whether it did. */
const FORMATS: ((event: unknown, type: string, output: AgentOutput) => boolean)[] = [
  codex,
  openCode,
  claudeCode,
  geminiCli,
];

/** Reads the JSON output of the agents that have one. Any other output is the agent's text as it stands. */
export function readAgentOutput(stdout: string): AgentOutput {
  const whole = parseJson(stdout);
  const events = whole
    ? [whole]
    : stdout
        .split('\n')
        .filter((line) => line.startsWith('{'))
        .map(parseJson);
  const output: AgentOutput = { text: '', errors: [] };
  let known = false;
  for (const event of events) {
    const type = textAt(event, 'type');
    const error = textAt(event, 'error', 'message') || textAt(event, 'error', 'data', 'message');
    if (error || type === 'error') {
      output.errors.push(
        `${amountAt(event, 'error', 'data', 'statusCode') ?? ''} ${error || textAt(event, 'message')}`.trim(),
      );
    }
    known = FORMATS.some((read) => read(event, type, output)) || known;
  }
  if (known) return output;
  const failure = aiderFailure(stdout);
  return failure ? { text: '', errors: [failure] } : { ...output, text: stdout };
}

/** aider exits with 0 when its model could not be asked. After each reply that it got, it counts the tokens. */
function aiderFailure(stdout: string): string | undefined {
  if (!/^Aider v\d/m.test(stdout)) return undefined;
  const afterLastReply = stdout.split(/^Tokens: .*/m).at(-1) ?? '';
  return afterLastReply.match(/^litellm\.\w+:.*/gm)?.at(-1);
}

function add(output: AgentOutput, more: Billed | undefined): void {
  const sum = (count: keyof Billed) => (output.billed?.[count] ?? 0) + (more?.[count] ?? 0);
  if (!more) return;
  output.billed = {
    input: sum('input'),
    output: sum('output'),
    cached: sum('cached'),
    reasoning: sum('reasoning'),
    cacheWritten: sum('cacheWritten'),
    // Agents report a cost of zero for a model whose price they do not know.
    usd: sum('usd') || undefined,
  };
}

/** `codex exec --json` */
function codex(event: unknown, type: string, output: AgentOutput): boolean {
  if (textAt(event, 'item', 'type') === 'agent_message') output.text = textAt(event, 'item', 'text');
  if (type === 'turn.completed') {
    const count = (name: string) => amountAt(event, 'usage', `${name}_tokens`);
    const [cached, reasoning] = [count('cached_input'), count('reasoning_output')];
    add(output, billed({ input: count('input'), output: count('output'), cached, reasoning }));
  }
  return /^(?:thread|turn|item)\./.test(type);
}

/** `opencode run --format json`, whose counts do not overlap. */
function openCode(event: unknown, type: string, output: AgentOutput): boolean {
  if (!valueAt(event, 'sessionID')) return false;
  if (type === 'text') output.text = textAt(event, 'part', 'text');
  if (type === 'step_finish') {
    const count = (...path: string[]) => amountAt(event, 'part', 'tokens', ...path) ?? 0;
    add(output, {
      input: count('input') + count('cache', 'read') + count('cache', 'write'),
      output: count('output') + count('reasoning'),
      cached: count('cache', 'read'),
      reasoning: count('reasoning'),
      usd: amountAt(event, 'part', 'cost'),
    });
  }
  return true;
}

/** `claude -p` and `cursor-agent -p`, with `--output-format json` or `stream-json` */
function claudeCode(event: unknown, type: string, output: AgentOutput): boolean {
  if (type !== 'result' || valueAt(event, 'is_error') === undefined) return false;
  output.text = textAt(event, 'result');
  if (valueAt(event, 'is_error')) output.errors.push(output.text);
  const usage = anthropic.bill(valueAt(event, 'usage'));
  add(output, usage && { ...usage, usd: amountAt(event, 'total_cost_usd') });
  return true;
}

/** `gemini -o stream-json` */
function geminiCli(event: unknown, type: string, output: AgentOutput): boolean {
  if (type === 'tool_use') output.text = '';
  if (type === 'message' && textAt(event, 'role') === 'assistant') output.text += textAt(event, 'content');
  if (type !== 'result' || !valueAt(event, 'stats')) return false;
  const count = (name: string) => amountAt(event, 'stats', name);
  add(
    output,
    billed({ input: count('input_tokens'), output: count('output_tokens'), cached: count('cached') }),
  );
  return true;
}
