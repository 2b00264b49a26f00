import type { Signals } from '../spec/words';

/** Something wrong in one file. `message` follows the file's name in a sentence, as in "adds a secret.". */
export interface GuardFinding {
  path: string;
  line?: number;
  /** The line is one of the file before the change, which removed it. */
  removed?: true;
  message: string;
}

export type GuardResult =
  | {
      status: 'passed' | 'failed';
      signals: Signals;
      /** What a Cog or a person needs to act on the result. */
      findings: string;
      /** Those of the findings that are about a file. */
      located?: GuardFinding[];
      /** What a bound command found without the change too, and which therefore does not count. */
      old?: (GuardFinding | string)[];
      /** It fails, but named no file and said the same without the change. */
      isExcused?: true;
      /** The files that were too large for it to read. */
      unread?: string[];
      /** All that a bound command printed when it failed, to tell new findings from old. It is not recorded. */
      output?: string;
    }
  | { status: 'skipped'; reason: string };

const MOST_TOLD = 30;
const MOST_LOCATED = 1000;

export function skipped(reason: string): GuardResult {
  return { status: 'skipped', reason };
}

export function findingText({ path, line, message }: GuardFinding): string {
  return `${path}${line ? `:${line}` : ''} ${message}`;
}

/** Failed when there are problems, which become the findings, a line each. */
export function resultOf(
  problems: (string | GuardFinding)[],
  signals: Signals,
  unread: string[] = [],
): GuardResult {
  const distinct = new Map(problems.map((one) => [typeof one === 'string' ? one : findingText(one), one]));
  const more = distinct.size - MOST_TOLD;
  const lines = [...[...distinct.keys()].slice(0, MOST_TOLD), ...(more > 0 ? [`… and ${more} more.`] : [])];
  const located = [...distinct.values()].filter((one) => typeof one !== 'string').slice(0, MOST_LOCATED);
  return {
    status: distinct.size > 0 ? 'failed' : 'passed',
    signals,
    findings: lines.join('\n'),
    ...(located.length > 0 && { located }),
    ...(unread.length > 0 && { unread }),
  };
}

export const NO_CHANGE_YET = skipped('There is no change to check at this stage.');
