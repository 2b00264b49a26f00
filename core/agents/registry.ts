import { Fault } from '../faults';
import type { Agent } from './agent';
import { claude } from './claude';
import { codex } from './codex';
import { copilot } from './copilot';
import { cursor } from './cursor';
import { gemini } from './gemini';
import { opencode } from './opencode';

export const AGENTS: Agent[] = [claude, codex, gemini, copilot, opencode, cursor];

export function agentNamed(id: string): Agent {
  const agent = AGENTS.find((each) => each.id === id);
  if (agent) return agent;
  throw new Fault(
    `There are no hooks for \`${id}\`. Choose from ${AGENTS.map((each) => each.id).join(', ')}.`,
  );
}
