import { join } from 'node:path';
import { pathsOf } from '../track/paths';

/** Where a run that waits for its plan to be read keeps it. What the file holds at `approve` is what runs. */
export function planFile(root: string, run: string): string {
  return join(pathsOf(root, run).kept, 'plan.json');
}
