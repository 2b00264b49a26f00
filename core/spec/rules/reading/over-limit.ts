import type { ReadingRule } from '../../rule';
import { LIMITS } from '../../yaml/limits';

export const overLimit: ReadingRule = {
  code: 'over-limit',
  severity: 'error',
  about: `A file has at most ${LIMITS.bytes / 1024} KiB, ${LIMITS.tokens} YAML tokens, ${LIMITS.depth} levels of nesting and ${LIMITS.aliases} aliases. Past that, nothing else in it is checked.`,
  *read({ failure, yaml }) {
    if (failure?.reason === 'too-large') yield { at: { start: 0, end: 0 }, message: failure.message };
    if (yaml?.excess) yield { at: yaml.excess, message: yaml.excess.message };
  },
};
