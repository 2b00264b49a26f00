import { lineEnd } from '../../yaml/locate';
import type { ReadingRule } from '../../rule';
import { code } from '../../wording';

export const ignoredFile: ReadingRule = {
  code: 'ignored-file',
  severity: 'warning',
  about:
    'Only files that end in `.yaml` are specs. A `.yml` file is read neither by Gatehouse nor upstream. A `gatehouse.yml` is an error, and stops runs and verdicts.',
  *read({ file, isIgnored }) {
    if (!isIgnored) return;
    const name = file.id.replace(/\.\w+$/, '.yaml');
    const message = `This file is not read, because its name does not end in \`.yaml\`. Rename it to ${code(name)}, or merge it into that.`;
    yield {
      severity: file.kind === 'settings' ? 'error' : 'warning',
      at: { start: 0, end: lineEnd(file.text, 0) },
      message,
      fixes: [{ title: `Rename to ${code(name)}`, edits: [], renameTo: name }],
    };
  },
};
