import { replacement } from '../../edits';
import { spanIn } from '../../file';
import type { ReadingRule } from '../../rule';
import { code } from '../../wording';
import { asYaml } from '../../yaml/plain';

export const idMismatch: ReadingRule = {
  code: 'id-mismatch',
  severity: 'error',
  about: "`id` equals the file's name without `.yaml`.",
  *read({ file, root }) {
    if (file.kind === 'settings' || file.fields.id === undefined || file.fields.id === file.id) return;
    const at = spanIn(file.text, root, ['id']);
    const message = `The id ${code(file.fields.id)} is not the file's name. Write ${code(file.id)}, or rename the file.`;
    yield { at, message, fixes: [replacement(at, asYaml(file.id))] };
  },
};
