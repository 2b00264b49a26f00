import { expectation } from '../../expectation';
import { type Path, fieldAt } from '../../field';
import { spanIn } from '../../file';
import type { ReadingRule } from '../../rule';
import { shapeOf } from '../../schemas';
import { code } from '../../wording';
import { nodeAt } from '../../yaml/tree';

export const missingField: ReadingRule = {
  code: 'missing-field',
  severity: 'error',
  about: 'Every required field is present.',
  *read({ file, root, issues, unknownKeys }) {
    if (issues.length === 0) return;
    const misspelt = new Set(unknownKeys.map(({ path, meant }) => [...path, meant].join()));
    for (const issue of issues) {
      const path = issue.path as Path;
      const field = fieldAt(shapeOf(file.kind), path);
      if (!field || nodeAt(root, path) || misspelt.has(path.join())) continue;
      const message = `${code(String(path.at(-1)))} is missing. Add it, as ${expectation(field)}.`;
      yield { at: spanIn(file.text, root, path), message };
    }
  },
};
