import { expect, test } from 'vitest';
import { GUARD, catalogue, gate, when, withCursor } from '../../../test/support/specs';
import { hoverAt } from './hover';

function hover(marked, others = {}) {
  const { text, offset } = withCursor(marked);
  const { file, folder } = catalogue({ ...others, 'gates/g.yaml': text });
  return hoverAt(file('gates/g.yaml'), offset, folder)?.markdown;
}

test.for([
  [gate('sta$0ge: post_run'), 'Default: `post_run`'],
  [gate('then: pa$0use'), 'waits for a revision'],
  ['guards: [si$0ze:0.0.1]', 'Reports `lines` (number), `risky` (boolean) and `band` (string).'],
  ['guards: [loop-$0guard]', 'built-in Guard'],
  ['guards: [dependency-guard]\nwhen: dependencies_ad$0ded > 0', 'How many dependencies are new.'],
  [when('risky or li$0nes > 1'), '`lines`: number, reported by `size`\n\nHow many lines.'],
  [
    gate('wh$0en: risky or lines >= 0.50\nthen: human_review_required\nreviewers: [ann, bo]'),
    'Once the tests pass, if `risky` holds, or if `lines` is at least 0.50, a person (ann or bo) reviews the change; otherwise the work goes on.',
  ],
])('%j', ([marked, expected]) => {
  expect(hover(marked)?.replace('0\\.50', '0.50')).toContain(expected);
});

test('says nothing about a comment or free text', () => {
  expect([hover('# wh$0en'), hover('description: wh$0en')]).toEqual([undefined, undefined]);
});

test('text from a spec stays text', () => {
  const description = JSON.stringify(
    '![a](http://a.test/b) <img src=x>\n\n# [run](command:x) `$(alert)` www.a.test',
  );
  expect(hover('guards: [si$0ze]', { 'guards/size.yaml': `${GUARD}description: ${description}` })).toContain(
    '\\!\\[a\\](http\\://a.test/b) \\<img src=x\\> \\# \\[run\\](command:x) \\`\\$(alert)\\` www\\.a.test',
  );
});
