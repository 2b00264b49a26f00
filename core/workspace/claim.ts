import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '../faults';
import { projectHome } from '../home';
import { attend, presenceName, presencesIn } from './presence';

function claimsOf(root: string): string {
  return join(projectHome(root), 'claims');
}

/** The id of the run that is going on in this workspace, in any process. */
export function claimedBy(root: string): string | undefined {
  return presencesIn(claimsOf(root))[0]?.subject;
}

/** Call it under the store's lock. Returns the release. */
export function claim(root: string, run: string): () => void {
  const folder = claimsOf(root);
  const [first] = presencesIn(folder, { sweep: true });
  if (first) {
    throw new Refusal(
      `Run ${first.subject} is already going on in this workspace (process ${first.pid}). Wait for it to end, or stop it.`,
    );
  }
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const file = join(folder, presenceName(run));
  writeFileSync(file, '');
  return attend(file);
}
