import { readFileSync } from 'node:fs';
import { readOutput } from '../../core/testing/read';

/** Saved test output, a capture a line. Captures of one `group` are the same failure, and all others differ. */
export function readCaptures(path = 'test/cases/failures.jsonl') {
  return readFileSync(path, 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

export const ourFingerprint = ({ output, root }) => readOutput(output, root).fingerprint;

/** Over every pair of failing captures of one runner: the repeats missed, and the different failures merged. */
export function score(captures, fingerprintOf = ourFingerprint) {
  const failing = captures
    .filter(({ exit }) => exit !== 0)
    .map((capture) => ({ ...capture, fingerprint: fingerprintOf(capture) }));
  const result = { repeats: 0, different: 0, missed: [] as string[], merged: [] as string[] };
  for (const [index, a] of failing.entries()) {
    for (const b of failing.slice(index + 1).filter(({ runner }) => runner === a.runner)) {
      const [isRepeat, isEqual] = [a.group === b.group, a.fingerprint === b.fingerprint];
      result[isRepeat ? 'repeats' : 'different']++;
      if (isRepeat !== isEqual) result[isRepeat ? 'missed' : 'merged'].push(`${a.name} ~ ${b.name}`);
    }
  }
  return result;
}
