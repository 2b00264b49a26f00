import type { Field } from './field';
import { KINDS } from './layout';
import { codes } from './wording';

/** What a field takes, in words that complete "must be …". */
export function expectation(field: Field): string {
  if (field.expects) return field.expects;
  if (field.refers)
    return `the id of ${field.refers === 'op' ? 'an' : 'a'} ${field.refers === 'settings-cog' ? 'Cog' : KINDS[field.refers].title}`;
  switch (field.type) {
    case 'text':
      return 'text';
    case 'number':
      return 'a number';
    case 'boolean':
    case 'choice':
      return codes(field.values ?? [], 'or');
    case 'list':
      return 'a list';
    case 'record':
      return 'a mapping by id';
    case 'mapping': {
      const fields = [...(field.fields ?? [])];
      const required = fields.filter(([, inner]) => inner.required).map(([name]) => name);
      if (required.length > 0) return `a mapping with ${codes(required, 'and')}`;
      return `a mapping of ${codes([...(field.fields?.keys() ?? [])], 'or')}`;
    }
  }
}
