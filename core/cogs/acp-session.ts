import { Readable, Writable } from 'node:stream';
import {
  client,
  methods,
  ndJsonStream,
  PROTOCOL_VERSION,
  type PromptResponse,
  type RequestPermissionRequest,
  type RequestPermissionResponse,
  type SessionUpdate,
  type ToolCallUpdate,
} from '@agentclientprotocol/sdk';
import { BoundedText } from '../process/bounded';
import type { Shell } from '../process/shell';
import { merged } from '../json';

/** A permission request may give only the id of a tool call that was described before. */
const TOOL_CALLS_REMEMBERED = 64;

/** One prompt to an agent over the Agent Client Protocol, and what the agent said meanwhile. */
export class AcpSession {
  /** The agent has taken the prompt, so it did start. */
  prompted = false;
  usd: number | undefined;
  private said = new BoundedText();
  private message = this.said;
  private readonly toolCalls = new Map<string, ToolCallUpdate>();

  constructor(private readonly allow: (call: ToolCallUpdate) => Promise<boolean>) {}

  /** The agent's last message: what came before its last tool call was only its working. */
  get text(): string {
    return this.said.toString();
  }

  prompt(shell: Shell, cwd: string, text: string): Promise<PromptResponse> {
    const input = Readable.toWeb(shell.stdout) as ReadableStream<Uint8Array>;
    return client({ name: 'gatehouse' })
      .onRequest(methods.client.session.requestPermission, ({ params }) => this.answer(params))
      .onNotification(methods.client.session.update, ({ params }) => this.note(params.update))
      .connectWith(ndJsonStream(Writable.toWeb(shell.stdin), input), async (agent) => {
        await agent.request(methods.agent.initialize, {
          protocolVersion: PROTOCOL_VERSION,
          clientCapabilities: {},
        });
        const { sessionId } = await agent.request(methods.agent.session.new, { cwd, mcpServers: [] });
        this.prompted = true;
        return agent.request(methods.agent.session.prompt, { sessionId, prompt: [{ type: 'text', text }] });
      });
  }

  private note(update: SessionUpdate): void {
    if (update.sessionUpdate === 'agent_message_chunk' && update.content.type === 'text') {
      this.message.push(update.content.text);
      this.said = this.message;
    } else if (update.sessionUpdate === 'tool_call' || update.sessionUpdate === 'tool_call_update') {
      if (update.sessionUpdate === 'tool_call') this.message = new BoundedText();
      this.remember(update);
    } else if (update.sessionUpdate === 'usage_update' && update.cost?.currency === 'USD') {
      // Agents report a cost of zero for a model whose price they do not know.
      this.usd = update.cost.amount || undefined;
    }
  }

  private remember(update: ToolCallUpdate): ToolCallUpdate {
    const { toolCallId } = update;
    const call = { ...merged([this.toolCalls.get(toolCallId), update]), toolCallId };
    this.toolCalls.set(toolCallId, call);
    const [oldest = ''] = this.toolCalls.keys();
    if (this.toolCalls.size > TOOL_CALLS_REMEMBERED) this.toolCalls.delete(oldest);
    return call;
  }

  /** Permission is given once and never "always", which the agent would keep in its settings after the run. */
  private async answer({ toolCall, options }: RequestPermissionRequest): Promise<RequestPermissionResponse> {
    const kind = (await this.allow(this.remember(toolCall))) ? 'allow_once' : 'reject_once';
    const optionId = options.find((option) => option.kind === kind)?.optionId;
    return { outcome: optionId === undefined ? { outcome: 'cancelled' } : { outcome: 'selected', optionId } };
  }
}
