import type { ReadingRule } from '../../rule';
import { lineStart } from '../../yaml/locate';

export const yamlTab: ReadingRule = {
  code: 'yaml-tab',
  severity: 'error',
  about: 'In a spec, a tab may stand only in quoted text, block text or a comment. Upstream reads no other.',
  *read({ file, yaml }) {
    if (file.kind === 'settings') return;
    for (const tab of yaml?.tabs ?? []) {
      const text = lineStart(file.text, tab.start) === tab.start ? '  '.repeat(tab.end - tab.start) : ' ';
      yield {
        at: tab,
        message: 'A tab cannot be read here. Use spaces.',
        fixes: [{ title: 'Replace the tab with spaces', edits: [{ ...tab, text }] }],
      };
    }
  },
};
