import fc from 'fast-check';
import { expect, test } from 'vitest';
import { GUARD, catalogue, when } from '../../test/support/specs';
import { completeAt } from './assist/complete';
import { hoverAt } from './assist/hover';

const SAMPLES = {
  'gates/g.yaml': `${when('>-\n  lines > 1 or\n  band == a')}base: &b { stage: in_flight }\n<<: *b\n`,
  'guards/size.yaml': GUARD,
  'ops/o.yaml':
    'id: o\ncogs: [c]\nguards:\n  post_run:\n    - size\ngates: [release-approval]\ntrack: standard\n',
  'gatehouse.yaml':
    'cogs:\n  - id: a\n    command: b\nplanner: a\nguards: { size: { run: c } }\ngates: [g]\n',
};
const PIECES = [
  ...':-[]{},"\'#&*!|>?%\t\n\r\\ '.split(''),
  ': ',
  '- ',
  '\n  ',
  '*b',
  '<<',
  '!!int ',
  '---\n',
  '🚦',
  '\ufeff',
  '__proto__',
  '',
];

test('no damage to a file makes checking, completion or hover fail, or point outside it', () => {
  const damage = fc.array(fc.tuple(fc.nat(400), fc.nat(12), fc.constantFrom(...PIECES)), { maxLength: 4 });
  const check = (path, changes, cursor) => {
    const text = changes.reduce((result, [at, length, piece]) => {
      const start = at % (result.length + 1);
      return result.slice(0, start) + piece + result.slice(start + (length > 6 ? length : 0));
    }, SAMPLES[path]);
    const { file, folder, problems } = catalogue({ [path]: text });
    const offset = cursor % (text.length + 1);
    const completion = completeAt(file(path), offset, folder);
    const spans = [
      ...problems(path).flatMap((problem) => [problem, ...problem.fixes.flatMap(({ edits }) => edits)]),
      ...(completion ? [completion.word, ...completion.items.map(({ also }) => also)] : []),
      hoverAt(file(path), offset, folder)?.span,
    ];
    expect(
      spans.filter((span) => span && !(0 <= span.start && span.start <= span.end && span.end <= text.length)),
    ).toEqual([]);
  };
  const numRuns = Number(process.env.FUZZ_RUNS ?? 1500);
  fc.assert(fc.property(fc.constantFrom(...Object.keys(SAMPLES)), damage, fc.nat(400), check), {
    seed: 1,
    numRuns,
  });
});
