import { Refusal } from '../faults';
import { AGENTS } from '../agents/registry';
import { topOf } from '../git/top';
import { isUnfinished, readConversations } from './conversation';

/** Between turns, what comes through an agent's shell was typed by the person. During one, it is the agent's. */
export async function refuseAgentsAnswer(root: string): Promise<void> {
  for (const { id, name } of AGENTS.filter((agent) => agent.isOwnShell(process.env))) {
    const conversations = readConversations((await topOf(root)).top);
    if (conversations.some(({ agent, turns }) => agent === id && turns.some(isUnfinished))) {
      throw new Refusal(
        `This answer comes from ${name}'s shell during a turn, and only a person may give it. They can, in a terminal of their own or in the editor.`,
      );
    }
  }
}
