import { expect, test } from 'vitest';
import { check } from '../../../test/support/guard';

const parsed = (path, old, text) =>
  check('schema-guard', { before: old === undefined ? {} : { [path]: old }, after: { [path]: text } });

test.each([
  ['a.json', '{}', '{\n"a": 1,\n}', 'a.json:3'],
  ['a.json', '{}', '// note\n{}', 'a.json:1'],
  ['a.json', undefined, '', 'a.json:1'],
  ['a.json', '// note\n{}', '// note\n{', 'a.json:2'],
  ['a.yml', 'a: 1', 'a: 1\n---\nb: [1', 'a.yml:3'],
])('%s from %j to %j does not parse', async (path, old, text, place) => {
  expect(await parsed(path, old, text)).toMatchObject({
    status: 'failed',
    signals: { schema_valid: false },
    findings: expect.stringContaining(place),
  });
});

test.each([
  ['a.json', '{}', '\ufeff{\r\n"a": 1\r\n}'],
  ['tsconfig.json', '{}', '{ /* note */ "a": 1, }'],
  ['a.json', '// note\n{}', '// note\n[]'],
  ['broken.json', '{', '{{'],
  ['a.json', '{}', null],
  ['a.yaml', undefined, 'a: !Ref b\n---\nc: 1'],
  ['chart/templates/a.yaml', undefined, '{{- if .a }}\na: 1\n{{- end }}'],
])('%s from %j to %j is fine', async (path, old, text) => {
  expect(await parsed(path, old, text)).toMatchObject({ status: 'passed', signals: { schema_valid: true } });
});
