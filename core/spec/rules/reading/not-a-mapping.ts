import { spanIn } from '../../file';
import type { ReadingRule } from '../../rule';
import { code } from '../../wording';

export const notAMapping: ReadingRule = {
  code: 'not-a-mapping',
  severity: 'error',
  about: 'A file holds a mapping whose keys are text.',
  *read({ file, yaml, root }) {
    if (!yaml || yaml.excess || yaml.flaws.length > 0) return;
    if (!root) {
      const message = yaml.root
        ? `The file must hold \`key: value\` lines, not a ${yaml.root.type === 'list' ? 'list' : 'single value'}.`
        : `The file is empty. Start it with ${code(`id: ${file.id}`)}, or delete it.`;
      yield { at: spanIn(file.text, yaml.root, []), message };
    }
    for (const { key } of root?.entries.values() ?? []) {
      if (typeof key.data === 'string') continue;
      yield {
        at: key,
        message: `YAML does not read the key ${code(key.text)} as text. Quote it, or remove it.`,
      };
    }
  },
};
