// Records calls to Cogs and runs of the tests, for a run and for a judged change alike.
import type { CallContext } from '../cogs/types';
import type { TestRun } from '../testing/types';
import type { Attachment, EventBody, EventOf } from './events';
import type { AttachmentKind } from './include';

interface Listener {
  emit(body: EventBody): Promise<unknown>;
  attach(kind: AttachmentKind, text: string): Promise<Attachment | undefined>;
}

const FAILURES_RECORDED = 20;

export function tellCalls(record: Listener, attempt?: number): Pick<CallContext, 'onCall' | 'onBackoff'> {
  return {
    onCall: async ({ truncationChecked, costUsd, prompt, text, ...call }) => {
      await record.emit({
        type: 'reply',
        ...call,
        attempt,
        truncation_checked: truncationChecked,
        cost_usd: costUsd,
        prompt: await record.attach('prompt', `${prompt.system}\n\n${prompt.user}`),
        text: await record.attach('reply', text),
      });
    },
    onBackoff: async ({ cog, until, reason }) => {
      await record.emit({ type: 'backoff', cog, attempt, until: until.toISOString(), reason });
    },
  };
}

export async function tellTests(
  record: Listener,
  { status, runner, fingerprint, failures, counts, ms, selected, output }: TestRun,
  { purpose, attempt }: Pick<EventOf<'tests'>, 'purpose' | 'attempt'>,
): Promise<void> {
  await record.emit({
    type: 'tests',
    purpose,
    attempt,
    status,
    runner,
    fingerprint,
    failing: failures.length,
    failures: failures.slice(0, FAILURES_RECORDED),
    counts,
    ms,
    selected: selected || undefined,
    output: await record.attach('output', output),
  });
}
