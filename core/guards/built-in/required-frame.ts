import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { GuardContext } from '../context';
import { type GuardResult, resultOf } from '../result';

export function missingFrames(root: string, frames: string[]): string[] {
  return frames
    .filter((frame) => !statSync(resolve(root, frame), { throwIfNoEntry: false })?.isFile())
    .map(
      (frame) =>
        `The Frame ${frame} is not a file. Create it, or take it out of \`frames\` in gatehouse.yaml.`,
    );
}

/** Every file that the prompts must carry exists. */
export function check({ root, settings }: GuardContext): GuardResult {
  const problems = missingFrames(root, settings.frames);
  return resultOf(problems, { frames_missing: problems.length > 0 });
}
