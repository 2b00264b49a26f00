import { cogHostFor } from './cog-host';
import { ending } from './editor';

/** The panel shows the attempt's own tests already, so they are not run again. */
export async function take(root: string, run: string, attempt?: number, branch?: string) {
  const { takeWork } = await import('../../core/gating/take');
  const host = { ...(await cogHostFor(root)), origin: 'editor' as const, signal: ending };
  return takeWork({ root, run, attempt, branch, tests: false }, host);
}
