import { oneLine } from './errors';
import type { Verdict } from './types';

const ONLY_THE_USER_CAN_MEND =
  /insufficient_quota|quota exceeded\. check|credit balance is too low|(?:invalid|incorrect|missing)[ _](?:x-)?api[ _-]key|api key not valid|401 unauthorized|not logged in|authentication required|set an auth method|missing environment variable/i;
const PASSES =
  /\brate[ _-]?limit(?:s|ed|_error|_exceeded)?\b(?![./(]\w)|too many requests|usage limit|resource_exhausted|overloaded|service unavailable|bad gateway|stream disconnected|(?:status|code|error|http)\W{1,4}(?:429|5\d\d)\b|^(?:429|5\d\d) |cannot connect to api|connection error/i;

/**
 * What the last words of an agent that failed say about its service. They are never read for one that
 * succeeded: it may well have been repairing a rate limiter.
 */
export function serviceFault(lastWords: string[]): { verdict: Verdict; reason: string } | undefined {
  const lines = lastWords.map(oneLine);
  const permanent = lines.findLast((line) => ONLY_THE_USER_CAN_MEND.test(line));
  if (permanent) {
    return { verdict: 'request_error', reason: `${permanent} (Check the agent's own sign-in and credit.)` };
  }
  const passing = lines.findLast((line) => PASSES.test(line));
  return passing === undefined ? undefined : { verdict: 'transport', reason: passing };
}

/** The last few lines of an output, without stack frames and without any that only echo the prompt. */
export function lastLines(output: string, prompt = ''): string[] {
  return output
    .slice(-8000)
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => /\w/.test(line) && !line.startsWith('at ') && !prompt.includes(line))
    .slice(-4);
}
