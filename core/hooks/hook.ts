// One firing of a hook, from the agent's JSON to the reply. Whatever goes wrong, the agent goes on.
import { messageOf } from '../faults';
import { parseJson } from '../json';
import { INSIDE_VARIABLE } from '../process/inside';
import { plain } from '../text';
import type { Agent, Call, Payload, Reply } from '../agents/agent';
import { AGENTS } from '../agents/registry';
import { digestOf } from '../digest';
import { noteFiring } from './fired';
import { isInstalled, reportsTools } from './installed';
import { placeOf } from './place';
import { beginTurn, endTurn, leaveTurn, noteTool, notChecked, type StopSignal } from './turn';
import { inWorktrees } from './worktrees';

function payloadOf(input: string): Payload {
  const payload = parseJson(input.trim());
  if (typeof payload === 'object' && payload !== null) return payload as Payload;
  throw new Error('The hook was given no JSON object.');
}

async function replyTo(agent: Agent, call: Call, payload: Payload, isBorrowed: boolean, stop: StopSignal) {
  const place = await placeOf(agent, call.folders);
  if (!place || (isBorrowed && isInstalled(place.base, agent))) return {};
  const { top, prefix } = place;
  noteFiring(top, agent.id, call.moment);
  const prompted = Date.now();
  const key = `${agent.id}-${digestOf(call.conversation)}`;
  return inWorktrees(call, { top, key, agent: agent.id, prefix }, (party) => {
    if (call.moment === 'end')
      return endTurn(party, call, digestOf({ ...payload, timestamp: undefined }), stop);
    if (call.tool) return noteTool(party, call.moment, call.tool);
    if (call.moment === 'leave') return leaveTurn(party, call);
    return beginTurn(party, call.prompt ?? '', reportsTools(place, agent), {
      prompted,
      transcript: call.transcript,
    });
  });
}

/** Never rejects. */
export async function answerHook(named: Agent, input: string, stop: StopSignal): Promise<string> {
  let agent = named;
  let call: Call | undefined;
  let reply: Reply;
  try {
    const payload = payloadOf(input);
    agent = AGENTS.find(({ borrows }) => borrows?.from === named.id && borrows.isCaller(payload)) ?? named;
    call = agent.read(payload);
    reply =
      call && !process.env[INSIDE_VARIABLE] ? await replyTo(agent, call, payload, agent !== named, stop) : {};
  } catch (error) {
    const toPerson = `Gatehouse took no checkpoint at this prompt. ${messageOf(error)}`;
    reply = call?.moment === 'prompt' ? { toPerson } : call?.tool ? {} : notChecked(error);
  }
  const { toAgent, toPerson } = reply;
  return agent.write(
    { toAgent: toAgent && plain(toAgent), toPerson: toPerson && plain(toPerson) },
    call?.moment,
  );
}
