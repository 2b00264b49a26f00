import { spanOfNode } from '../../file';
import type { ReadingRule } from '../../rule';

export const yamlSyntax: ReadingRule = {
  code: 'yaml-syntax',
  severity: 'error',
  about: 'A file is one well-formed YAML document, with no unknown tag and no alias without its anchor.',
  *read({ file, yaml }) {
    const firstTab = file.kind === 'settings' ? undefined : yaml?.tabs[0];
    const quirks = file.kind === 'settings' || yaml?.flaws.length ? [] : yaml?.quirks;
    for (const flaw of [...(yaml?.flaws ?? []), ...(quirks ?? [])]) {
      // A tab is the likely cause of what follows it, and has its own, clearer error.
      if (firstTab && firstTab.start <= flaw.end) return;
      yield { at: spanOfNode(file.text, flaw), message: flaw.message };
    }
  },
};
