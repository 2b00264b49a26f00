import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inEditorWords, inert } from './text';

test('links and icons read the same, but are no longer markup', () => {
  const text = 'See [this](command:workbench.action.quit) $(zap)';
  expect(inert(text)).not.toMatch(/[$\]]\(/);
  expect(inert(text).replaceAll('\u2060', '')).toBe(text);
});

test("a message names the editor's command where there is one", () => {
  expect(inEditorWords('`gatehouse resume 3f9a` judges it, or `gatehouse checkpoint prune --all`.')).toBe(
    'Resume Run judges it, or `gatehouse checkpoint prune --all`.',
  );
});

test('any text becomes one bounded line without markup', () => {
  const unit = fc.constantFrom('$', ']', '(', '[', 'a', '\n', '\0', '\u202e', '\x1b');
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 200 }), (text) => {
      const line = inert(text, 20);
      expect(line).not.toMatch(/[$\]]\(|\p{Cc}|\p{Bidi_Control}/u);
      expect(line.replaceAll('\u2060', '').length).toBeLessThanOrEqual(20);
    }),
    { seed: 1 },
  );
});
