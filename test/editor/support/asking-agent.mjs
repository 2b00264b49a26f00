// An ACP agent that asks permission to run a command. Allowed, it fixes the cart; refused, it does nothing.
import { readFileSync, writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
let prompt;

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, result } = JSON.parse(line);
  if (method === 'initialize') send({ id, result: { protocolVersion: 1 } });
  if (method === 'session/new') send({ id, result: { sessionId: 'one' } });
  if (method === 'session/prompt') {
    prompt = id;
    const toolCall = {
      toolCallId: 'fix',
      title: `Run the codemod on ${process.cwd()}/cart.js`,
      kind: 'execute',
    };
    const options = ['allow_once', 'reject_once'].map((kind) => ({ kind, name: kind, optionId: kind }));
    send({
      id: 'ask',
      method: 'session/request_permission',
      params: { sessionId: 'one', toolCall, options },
    });
  }
  if (id !== 'ask') continue;
  if (result.outcome.optionId === 'allow_once') {
    writeFileSync(
      'cart.js',
      readFileSync('cart.js', 'utf8').replace('item.price', 'item.price * item.quantity'),
    );
  }
  send({ id: prompt, result: { stopReason: 'end_turn' } });
}
