import type { ReadingRule } from '../../rule';
import { code, codes } from '../../wording';

export const unknownKey: ReadingRule = {
  code: 'unknown-key',
  severity: 'warning',
  about:
    'Every key is a known field. This is an error at the top level of a Guard, and in `gatehouse.yaml`, where a key that starts with `x-` or holds an anchor is allowed.',
  *read({ file, unknownKeys }) {
    for (const { key, value, path, holder, meant } of unknownKeys) {
      const isTop = path.length === 0;
      if (meant || (isTop && typeof key.data !== 'string')) continue;
      if (file.kind === 'settings' && (key.text.startsWith('x-') || (isTop && value.anchored))) continue;
      const isRefused = file.kind === 'settings' || (file.kind === 'guard' && isTop);
      const known = codes([...(holder.fields?.keys() ?? [])], 'and');
      yield {
        at: key,
        severity: isRefused ? 'error' : 'warning',
        message: `There is no field ${code(key.text)}${isRefused ? '' : ', so it is ignored'}. Remove it, or use one of ${known}.`,
      };
    }
  },
};
