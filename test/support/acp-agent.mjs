// An ACP agent that follows the JSON script in ACP_SCRIPT: it asks leave for each of `calls`, says which options
// were chosen, and ends with `result`, fails with `error`, exits with `crash`, or does not end.
import { createInterface } from 'node:readline';

const script = JSON.parse(process.env.ACP_SCRIPT);
const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
const update = (update) => send({ method: 'session/update', params: { sessionId: 's', update } });
const say = (text) => update({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } });
const options = ['allow_always', 'allow_once', 'reject_once'].map((kind) => ({
  kind,
  optionId: kind,
  name: kind,
}));
let onAnswer;

async function work(id) {
  const chosen = [];
  say('Let me look. ');
  for (const [index, call] of (script.calls ?? []).entries()) {
    const toolCallId = `call-${index}`;
    update({ sessionUpdate: 'tool_call', toolCallId, title: 'A tool', ...call });
    const params = { sessionId: 's', toolCall: { toolCallId }, options };
    send({ id: toolCallId, method: 'session/request_permission', params });
    chosen.push(await new Promise((resolve) => (onAnswer = resolve)));
  }
  say(chosen.join(' '));
  if (script.crash) process.exit(script.crash);
  if (script.result || script.error) send({ id, result: script.result, error: script.error });
}

console.log('A banner that is not JSON');
for await (const line of createInterface(process.stdin)) {
  const { id, method, result } = JSON.parse(line);
  if (method === 'initialize') send({ id, result: { protocolVersion: 1 } });
  else if (method === 'session/new') send({ id, ...(script.refuse ?? { result: { sessionId: 's' } }) });
  else if (method === 'session/prompt') void work(id);
  else if (result) onAnswer(result.outcome.optionId);
}
