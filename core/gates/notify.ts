import { send } from '../http/send';
import { runShell } from '../process/shell';

const TIMEOUT_MS = 30_000;

/**
 * Tells the reviewers through the `notify` setting: the message goes as JSON to a webhook, or to a command's
 * stdin. Gives the reason when it could not be delivered.
 */
export async function notify(
  target: string,
  message: object,
  shell: { cwd: string; env: NodeJS.ProcessEnv },
): Promise<string | undefined> {
  const body = JSON.stringify(message);
  if (!/^https?:\/\//i.test(target)) {
    const { exitCode, timedOut } = await runShell(target, { ...shell, input: body, timeoutMs: TIMEOUT_MS });
    if (timedOut) return 'the command timed out';
    return exitCode === 0 ? undefined : `the command exited with ${exitCode}`;
  }
  const headers = { 'content-type': 'application/json' };
  const reply = await send({ url: target, headers, body, timeoutMs: TIMEOUT_MS });
  if ('failure' in reply) return `the webhook could not be reached (${reply.failure})`;
  return reply.status >= 200 && reply.status < 300 ? undefined : `the webhook answered ${reply.status}`;
}
