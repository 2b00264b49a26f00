import type { Language } from '../language/start';
import type { Buffers } from '../projects/buffers';
import type { Projects } from '../projects/projects';
import type { Reviews } from '../review/reviews';
import type { CliScript } from '../services/cli-script';
import type { Target } from '../target';
import type { Panel } from '../views/panel';

/** The parts of the extension that commands work with. */
export interface Gatehouse {
  projects: Projects;
  buffers: Buffers;
  panel: Panel;
  reviews: Reviews;
  language: Language;
  cliScript: CliScript;
}

/** By id, without the `gatehouse.` that package.json puts before each. */
export type Commands = Record<string, (gatehouse: Gatehouse, target: Target) => unknown>;

/** The person closed a prompt. The command ends, and nothing is said. */
export class Dismissed extends Error {}

export async function answered<T>(prompt: Thenable<T | undefined>): Promise<T> {
  const answer = await prompt;
  if (answer === undefined) throw new Dismissed();
  return answer;
}
