import type { Gatehouse } from '../gatehouse';
import type { Target } from '../target';

/** By id, without the `gatehouse.` that package.json puts before each. */
export type Commands = Record<string, (gatehouse: Gatehouse, target: Target) => unknown>;

/** The person closed a prompt. The command ends, and nothing is said. */
export class Dismissed extends Error {}

export async function answered<T>(prompt: Thenable<T | undefined>): Promise<T> {
  const answer = await prompt;
  if (answer === undefined) throw new Dismissed();
  return answer;
}
