import fc from 'fast-check';
import { expect, test } from 'vitest';
import { lastObject } from './json';

test('finds the object that ends a text, however it is laid out and whatever comes before', () => {
  const object = fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 2 }));
  const lead = fc.string({ unit: fc.constantFrom('{', '}', '\n', 'a', '"', '`') });
  fc.assert(
    fc.property(lead, object, fc.nat(2), fc.boolean(), (before, value, indent, fenced) => {
      const json = JSON.stringify(value, null, indent);
      const text = `${before}\n${fenced ? `\`\`\`json\n${json}\n\`\`\`` : json}\r\n`;
      expect(lastObject(text).object).toEqual(JSON.parse(json));
    }),
    { seed: 3 },
  );
});

test.each(['', '{"a":', '[{"a":1}]', '{"a":1}\nand then a crash'])('finds none in %j', (text) => {
  expect(lastObject(text)).toBeUndefined();
});
