import type { ReadingRule } from '../../rule';

export const unreadableFile: ReadingRule = {
  code: 'unreadable-file',
  severity: 'error',
  about: 'A spec is a regular file that can be read, in UTF-8. A byte order mark is fine.',
  *read({ failure }) {
    if (failure && failure.reason !== 'too-large')
      yield { at: { start: 0, end: 0 }, message: failure.message };
  },
};
