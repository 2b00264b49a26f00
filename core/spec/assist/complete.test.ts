import { expect, test } from 'vitest';
import { GUARD, applyEdits, catalogue, gate, withCursor } from '../../../test/support/specs';
import { completeAt } from './complete';
import { guardText, withoutPlaceholders } from './snippets';

const [GATE, SIZE, SETTINGS] = ['gates/g.yaml', 'guards/size.yaml', 'gatehouse.yaml'];
const HEAD = 'id: g\nname: G\n';

function complete(path, marked) {
  const { text, offset } = withCursor(marked);
  const { file, folder } = catalogue({ [path]: text });
  const found = completeAt(file(path), offset, folder);
  const choose = (label) => {
    const item = found.items.find((each) => each.label === label);
    expect(item, `${label} is offered`).toBeDefined();
    return applyEdits(text, [
      { ...found.word, text: item.text ?? item.label },
      ...(item.also ? [item.also] : []),
    ]);
  };
  return { labels: found?.items.map(({ label }) => label) ?? [], choose };
}

// The file with its cursor, the choice, and text that the file must then hold.
const CHOICES = [
  [GATE, '$0', 'when', 'when: '],
  [GATE, `${HEAD}$0`, 'guards', 'G\nguards:\n  - '],
  [GATE, `${HEAD}rev$0\nthen: stop`, 'reviewers', 'G\nreviewers:\n  - \nthen'],
  [GATE, `${HEAD}wh$0n: always`, 'when', 'G\nwhen: always'],
  [GATE, `${HEAD}guards:\n- size\nth$0 # note`, 'then', '\nthen:  # note'],
  [
    GATE,
    `${HEAD}guards: [review-path-guard]\nwhen: rev$0`,
    'review_path_changed',
    'when: review_path_changed',
  ],
  [GATE, 'id: $0', 'g', 'id: g'],
  [GATE, `${HEAD}then: $0`, 'stop', 'then: stop'],
  [GATE, `${HEAD}then:$0\nwhen: always`, 'stop', 'then: stop\n'],
  [GATE, `${HEAD}then: hum$0an_x # why`, 'human_review_required', 'then: human_review_required # why'],
  [GATE, `${HEAD}then: "st$0`, 'stop', 'then: "stop'],
  [GATE, `${HEAD}guards:\n  - $0`, 'size', '  - size'],
  [GATE, `${HEAD}guards:\n  -$0\nwhen: risky`, 'size', '  - size\n'],
  [GATE, `${HEAD}guards:\n  $0\nwhen: risky`, 'size', '\n  - size\n'],
  [
    GATE,
    `${HEAD}guards:\n  - size\n  conf$0\nwhen: risky`,
    'confidence-guard',
    'size\n  - confidence-guard\n',
  ],
  [GATE, `${HEAD}guards: [size, $0\nwhen: risky`, 'loop-guard', '[size, loop-guard\n'],
  [GATE, `${HEAD}guards: [\n  size,\n  $0\n]`, 'loop-guard', ',\n  loop-guard\n]'],
  [GATE, `${HEAD}guards: $0`, 'size', 'guards: [size]'],
  [GATE, `${HEAD}guards:\n  - si$0:0.0.1`, 'size', '- size:0.0.1'],
  [GATE, gate('when: $0'), 'lines', 'when: lines'],
  [GATE, gate('when: risky or li$0'), 'lines', 'or lines'],
  [GATE, gate('when: "risky and $0'), 'lines', 'and lines'],
  [GATE, gate('when: >-\n  risky or\n  $0\nthen: stop'), 'lines', 'or\n  lines\n'],
  [GATE, gate('when: risky or\n  li$0\nthen: stop'), 'lines', 'or\n  lines\n'],
  [GATE, gate('when: lines $0'), '<=', 'lines <= '],
  [GATE, gate('when: risky == $0'), 'false', '== false'],
  [GATE, gate('when: lines > 1 a$0'), 'and', '1 and '],
  [GATE, gate('description: a: b\nwhen: $0'), 'lines', 'when: lines'],
  [GATE, gate('when: conf$0'), 'confidence', '[size, confidence-guard]\nwhen: confidence'],
  [
    GATE,
    `${HEAD}when: conf$0\nthen: stop`,
    'confidence',
    'G\nguards:\n  - confidence-guard\nwhen: confidence\n',
  ],
  [GATE, `${HEAD}when: "c$0\nguards:\n    - size\n`, 'confidence', '    - size\n    - confidence-guard\n'],
  [
    GATE,
    '{"id": "g", "when": "co$0", "guards": ["size"]}',
    'confidence',
    '"confidence", "guards": ["size", confidence-guard]}',
  ],
  [SIZE, `${GUARD}  - $0`, 'name', '  - name: '],
  [SIZE, `${GUARD}  $0`, 'name', 'string\n  - name: '],
  [SIZE, `${GUARD}    de$0`, 'description', 'string\n    description: '],
  [SIZE, `${GUARD}  - name: a\n    type: $0`, 'number', 'a\n    type: number'],
  [SIZE, 'stages: [in_flight, $0]', 'post_run', '[in_flight, post_run]'],
  [SIZE, 'extends: $0', 'default', 'extends: default'],
  [GATE, `${HEAD}guards: # none yet\nwhen: ri$0\n`, 'risky', 'guards: # none yet\n  - size\nwhen: risky\n'],
  ['ops/o.yaml', 'guards:\n  $0', 'post_run', '\n  post_run: '],
  ['ops/o.yaml', 'guards:\n  post_run:\n    - $0', 'size', '    - size'],
  [SETTINGS, 'limits: { attempts: 3, mi$0 }', 'minutes', '3, minutes:  }'],
  [SETTINGS, 'cogs:\n  - id: a\n    api: $0', 'gemini', 'api: gemini'],
  [SETTINGS, 'cogs:\n  - id: local\nplanner: $0', 'local', 'planner: local'],
  [SETTINGS, 'guards:\n  $0', 'size', '\n  size:'],
  [SETTINGS, 'gates_off: [$0]', 'test-change-review', '[test-change-review]'],
];

test.for(CHOICES)('%s %j: %s', ([path, marked, label, result]) => {
  expect(complete(path, marked).choose(label)).toContain(result);
  const asSaved = (text) => text.replaceAll('\n', '\r\n');
  if (marked !== '$0')
    expect(complete(path, `\ufeff# 🚦\r\n${asSaved(marked)}`).choose(label)).toContain(asSaved(result));
});

test("offers a Gate's own signals first, and only what fits their types", () => {
  expect(complete(GATE, gate('when: $0')).labels.slice(0, 4)).toEqual(['lines', 'risky', 'band', 'always']);
  expect(complete(GATE, gate('when: risky $0')).labels).toEqual(['==', '!=', 'and', 'or']);
});

test('does not offer what is already there', () => {
  expect(complete(GATE, gate('$0')).labels).not.toContain('guards');
  expect(complete(GATE, `${HEAD}guards: [size:0.0.1, $0]`).labels).not.toContain('size');
});

test.for([
  '# $0',
  'then: stop # $0',
  'description: some $0',
  'description: >-\n  text\n  $0',
  'guards: [size:$0]',
])('offers nothing at %j', (line) => expect(complete(GATE, HEAD + line).labels).toEqual([]));

test.for(['gate', 'guard', 'track'])('the snippet for a whole %s has no problems', (kind) => {
  const path = `${kind}s/no.yaml`;
  const text = withoutPlaceholders(complete(path, '$0').choose(`${kind} (whole file)`));
  expect(catalogue({ [path]: text }).problems(path)).toEqual([]);
});

test('a Guard made by a quick fix mends the Gate', () => {
  const text = gate('when: risky or score < 1 or late\nthen: stop').replace('[size]', '[size, fresh]');
  const { newGuard } = catalogue({ [GATE]: text })
    .problems(GATE)[0]
    .fixes.at(-1);
  const after = catalogue({ [GATE]: text, 'guards/fresh.yaml': guardText(newGuard) });
  expect([...after.problems(GATE), ...after.problems('guards/fresh.yaml')]).toEqual([]);
});

test.each([
  [SIZE, 'signals:\n  - name: x\n  $0', 'type', 'signals:\n  - name: x\n    type: '],
  [SIZE, 'signals:\n  - name: x\n  ty$0', 'type', 'signals:\n  - name: x\n    type: '],
  [GATE, `${HEAD}guards:\n  - size\n  $0`, 'when', `${HEAD}guards:\n  - size\nwhen: `],
  [GATE, `${HEAD}guards:\n  - size\n  $0`, 'loop-guard', `${HEAD}guards:\n  - size\n  - loop-guard`],
  [SETTINGS, 'guards:\n  lint:\n  $0', 'run', 'guards:\n  lint:\n    run: '],
])('after Enter, %s with %j offers %s at its level', (path, marked, label, expected) => {
  expect(complete(path, marked).choose(label)).toBe(expected);
});
