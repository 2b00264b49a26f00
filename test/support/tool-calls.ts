// Streamed replies of four model APIs: a few words, or one call of a tool.
import { eventStream, type ModelRequest } from './model-server';

export type Move = { say: string } | { tool: string; input: object };

function anthropic(move: Move, id: string) {
  const usage = { input_tokens: 100, output_tokens: 20 };
  const [block, delta] =
    'say' in move
      ? [
          { type: 'text', text: '' },
          { type: 'text_delta', text: move.say },
        ]
      : [
          { type: 'tool_use', id, name: move.tool, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(move.input) },
        ];
  const events = [
    { type: 'message_start', message: { id, role: 'assistant', model: 'scripted', content: [], usage } },
    { type: 'content_block_start', index: 0, content_block: block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: 'say' in move ? 'end_turn' : 'tool_use' }, usage },
    { type: 'message_stop' },
  ];
  return events.map((event) => `event: ${event.type}\n${eventStream([event])}`).join('');
}

function responses(move: Move, id: string) {
  const item =
    'say' in move
      ? { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: move.say }] }
      : { type: 'function_call', call_id: id, name: move.tool, arguments: JSON.stringify(move.input) };
  const usage = { input_tokens: 100, output_tokens: 20, total_tokens: 120 };
  return eventStream([
    { type: 'response.output_item.done', item },
    { type: 'response.completed', response: { id, usage } },
  ]);
}

function chat(move: Move, id: string) {
  const call = 'tool' in move && { name: move.tool, arguments: JSON.stringify(move.input) };
  const delta =
    'say' in move
      ? { content: move.say }
      : { tool_calls: [{ index: 0, id, type: 'function', function: call }] };
  const choice = {
    index: 0,
    delta: { role: 'assistant', ...delta },
    finish_reason: call ? 'tool_calls' : 'stop',
  };
  const usage = { prompt_tokens: 100, completion_tokens: 20, total_tokens: 120 };
  return eventStream([
    { id, object: 'chat.completion.chunk', model: 'scripted', choices: [choice], usage },
    '[DONE]',
  ]);
}

function gemini(move: Move) {
  const part = 'say' in move ? { text: move.say } : { functionCall: { name: move.tool, args: move.input } };
  const usageMetadata = { promptTokenCount: 100, candidatesTokenCount: 20, totalTokenCount: 120 };
  return eventStream([
    { candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }], usageMetadata },
  ]);
}

const APIS = {
  '/messages': anthropic,
  '/responses': responses,
  '/chat/completions': chat,
  GenerateContent: gemini,
};

/** The move, in the API that the request's path names. */
export function replyWith(move: Move, { path, index }: ModelRequest) {
  const api = Object.entries(APIS).find(([end]) => path.split('?')[0].endsWith(end))?.[1];
  if (!api) return { status: 404, body: '{}' };
  return { headers: { 'content-type': 'text/event-stream' }, body: api(move, `id_${index}`) };
}
