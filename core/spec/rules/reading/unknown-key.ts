import type { FileKind } from '../../layout';
import type { ReadingRule } from '../../rule';
import { code, codes } from '../../wording';

/** Words of other formats, by the field that does their job here. */
const SYNONYMS: Record<string, string[]> = {
  when: ['if', 'condition'],
  then: ['action'],
  otherwise: ['else'],
  max_retries: ['retries'],
  key_env: ['key', 'api_key', 'token'],
  base_url: ['url', 'api_base', 'endpoint'],
  api: ['provider'],
  run: ['command'],
};

function advice(kind: FileKind, key: string, fields: string[]): string {
  if (kind === 'guard' && /^(?:run|command|script)$/.test(key)) {
    return 'Bind a command to this Guard under `guards` in `gatehouse.yaml`.';
  }
  const meant = fields.find((field) => SYNONYMS[field]?.includes(key));
  if (meant === 'key_env') return 'Put the key in an environment variable, and name that in `key_env`.';
  return meant ? `Did you mean ${code(meant)}?` : `Remove it, or use one of ${codes(fields, 'and')}.`;
}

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
      const fields = [...(holder.fields?.keys() ?? [])];
      yield {
        at: key,
        severity: isRefused ? 'error' : 'warning',
        message: `There is no field ${code(key.text)}${isRefused ? '' : ', so it is ignored'}. ${advice(file.kind, key.text, fields)}`,
      };
    }
  },
};
