import { expect, test } from 'vitest';
import { GUARD, applyEdits, catalogue, gate, when } from '../../../test/support/specs';
import { RULES } from '../check';

const [GATE, SIZE, OP, TRACK, SETTINGS] = [
  'gates/g.yaml',
  'guards/size.yaml',
  'ops/o.yaml',
  'tracks/t.yaml',
  'gatehouse.yaml',
];
const op = (guards, gates, more = '') =>
  `id: o\nname: O\nowner: Us\ncogs: [c]\nsupervisor: { model: m }\nguards: { ${guards} }\ngates: [${gates}]\ntrack: standard\n${more}`;
const track = (include, retain = '1_year') => `id: t\nname: T\nretain_for: ${retain}\ninclude: ${include}\n`;
const CORE = 'op, guard_results, gate_decisions, final_output, timestamps';
const OTHERS = {
  'cogs/c.yaml': 'id: c\n',
  'guards/twin.yaml': GUARD.replace('id: size', 'id: twin'),
  'guards/off.yaml': `${GUARD.replace('id: size', "id: 'off'").split('signals')[0]}enabled: false\n`,
};

// « and » mark the one problem. The last column is text that its first fix must bring about.
const EXAMPLES = [
  ['over-limit', GATE, `«»# ${'x'.repeat(600_000)}`],
  ['over-limit', GATE, `a: ${'['.repeat(64)}«[»${'['.repeat(100_000)}`],
  ['over-limit', GATE, `a: &a x\nb: [${'*a, '.repeat(200)}«*a»]`],
  [
    'over-limit',
    GATE,
    `a: &a {${Array.from({ length: 5000 }, (_, n) => `k${n}`).join()}}\nb: {<<: [${'*a, '.repeat(10)}«*a»]}`,
  ],
  ['yaml-syntax', GATE, gate('when:«\u00a0»risky\nthen: stop')],
  ['yaml-syntax', GATE, gate('when«:»risky\nthen: stop')],
  ['yaml-syntax', GATE, gate('when: «>» 0.8\nthen: stop')],
  ['yaml-syntax', GATE, gate('«<<<<<<< »HEAD\nwhen: risky\n=======\n>>>>>>> main\nthen: stop')],
  ['unknown-reference', SETTINGS, 'gates: [«gates/release-approval.yaml»]', '[release-approval]'],
  ['unknown-reference', SETTINGS, 'gates: [«release-approval@0.0.1»]', '[release-approval]'],
  ['ignored-file', 'gates/g.yml', '«id: g»\n'],
  ['yaml-syntax', GATE, when('risky') + 'description: !secret «x»\n'],
  ['yaml-syntax', GATE, when('risky') + 'tags: «*none»\n'],
  ['yaml-syntax', GATE, when('risky') + 'tags: &t [«*t»]\n'],
  ['yaml-syntax', GATE, when('risky') + 'tags: [&t a, &t «b»]\n'],
  ['yaml-syntax', GATE, when('risky') + '«---»\nid: h\n'],
  ['yaml-syntax', GATE, when('risky') + 'description: a«\x07»\n'],
  ['yaml-syntax', GATE, when('risky') + 'tags: [«why?»]\n'],
  ['yaml-tab', GATE, gate('when: risky«\t»\nthen: stop'), 'risky \n'],
  ['yaml-tab', GATE, when('risky«\t»or lines > 1'), 'risky or'],
  ['not-a-mapping', GATE, when('risky') + '«on»: push\n'],
  ['duplicate-key', GATE, when('risky') + '«then»: pause\n'],
  ['id-mismatch', GATE, when('risky').replace('id: g', 'id: «G»'), 'id: g\n'],
  ['missing-field', GATE, when('risky').replace('id: g\nname: G', '«id: g»')],
  ['invalid-value', GATE, when('risky') + 'version: «1.10»\n', 'version: "1.10"'],
  ['invalid-value', GATE, when('risky') + 'tags: [y, n, 1e3, «12:30»]\n', '"12:30"'],
  ['invalid-value', GATE, when('risky') + 'tags: «one»\n', 'tags: [one]'],
  ['invalid-value', GATE, gate('when: risky\nthen: «puase»'), 'then: pause'],
  ['invalid-value', GATE, gate('when: risky\nthen: retry\nmax_retries: «true»')],
  ['invalid-value', GATE, when('risky') + '«description»:\n'],
  ['invalid-value', TRACK, track(`[${CORE}]`) + 'exchangeable: «"false"»\n'],
  ['invalid-value', SETTINGS, 'limits: { attempts: «0» }'],
  ['invalid-value', SETTINGS, 'cogs: [{ id: a, api: gemini, model: m, base_url: «localhost:80» }]'],
  ['invalid-value', SETTINGS, '«hosts»:\n'],
  ['misspelt-key', GATE, gate('when: risky\nthen: stop_and_escalate\n«reviewer»: [a]'), 'reviewers:'],
  ['misspelt-key', GATE, gate('«wehn»: risky\nthen: stop'), 'when:'],
  ['misspelt-key', SETTINGS, 'limits: { «attemps»: 3 }', 'attempts'],
  ['unknown-key', GATE, when('risky') + '«__proto__»: { then: pause }\n'],
  ['unknown-key', SETTINGS, 'x-note: a\nshared: &s { command: a }\ncogs: [{ id: a, <<: *s, «colour»: b }]'],
  ['empty-field', SIZE, GUARD.replace('The change is small.', '«" "»')],
  ['repeated-item', SETTINGS, 'cogs: [{ id: a, command: x }, { id: «a», acp: y }]'],
  ['repeated-item', SIZE, GUARD + '  - name: «risky»\n'],
  ['unknown-reference', GATE, when('risky').replace('[size]', '["«sise»:0.0.1"]'), '["size:0.0.1"]'],
  ['unknown-reference', GATE, when('risky').replace('[size]', '[«size:1»]'), '[size]'],
  ['unknown-reference', SETTINGS, 'gates: [«release-aproval»]', 'release-approval'],
  ['unknown-reference', SETTINGS, 'op: «none»'],
  ['version-mismatch', GATE, when('risky').replace('[size]', '[size:«2.0»]'), '[size:0.0.1]'],
  ['disabled-reference', GATE, when('risky').replace('[size]', '[size, «"off"»]')],
  [
    'disabled-reference',
    OP,
    op('post_run: [test-integrity-guard]', 'test-change-review', 'enabled: true').replace('[c]', '[«c»]'),
  ],
  ['condition-syntax', GATE, when('risky «&&» lines > 1'), 'risky and lines'],
  ['condition-syntax', GATE, when('lines «=>» 1'), 'lines >= 1'],
  ['condition-syntax', GATE, when('lines > «.5»'), '> 0.5'],
  ['condition-syntax', GATE, when('«not» risky')],
  ['condition-syntax', GATE, when(`'band == «''high''»'`), "'band == high'"],
  ['condition-syntax', GATE, when('"band == «\\"high\\"»"'), '"band == high"'],
  ['unknown-signal', GATE, when('risky or «linse» > 1'), 'or lines >'],
  ['unknown-signal', GATE, when('>- # linse\n  risky or\n\n  «linse» > 1'), '  lines >'],
  ['unknown-signal', GATE, when('risky\n    or «linse»\n    > 1'), 'or lines'],
  ['unknown-signal', GATE, when('"\\x72isky\\tor \\\n  «linse» > 1"'), '  lines'],
  ['unknown-signal', GATE, when('«confidence» < 1'), '[size, confidence-guard]'],
  [
    'unknown-signal',
    GATE,
    when('«confidence» < 1').replace(' [size]', '\n- size # ours'),
    '- size # ours\n- confidence-guard\n',
  ],
  [
    'missing-guards',
    GATE,
    'id: g\nname: G\nwhen: «confidence < 1»\nthen: stop',
    'G\nguards:\n  - confidence-guard\n',
  ],
  [
    'missing-reviewers',
    GATE,
    gate('when: risky\nthen: «human_review_required» # ask'),
    '# ask\nreviewers:\n  - maintainer\n',
  ],
  [
    'missing-reviewers',
    GATE,
    '{"id": "g", "name": "G", "when": "always", "then": «"stop_and_escalate"»}',
    '"reviewers": ["maintainer"]',
  ],
  ['missing-retries', GATE, gate('when: risky\nthen: «retry»'), 'retry\nmax_retries: 2\n'],
  ['missing-retries', GATE, gate('when: risky\nthen: retry\nmax_retries: «0»'), 'max_retries: 2'],
  ['same-actions', GATE, gate('when: risky\nthen: «proceed»')],
  ['signal-type', GATE, when('«risky > 1»')],
  ['signal-type', GATE, when('«band < high»')],
  ['constant-condition', GATE, when('«lines > 5 and risky and lines < 5»')],
  ['constant-condition', GATE, when('«lines > 1 or lines <= 1»')],
  ['constant-condition', GATE, when('«band != a or band != b»')],
  ['constant-condition', GATE, when('«risky and risky == false»')],
  ['mixed-joiners', GATE, when('risky or lines > 1 «and» band == a')],
  ['ambiguous-signal', GATE, when('«risky»').replace('[size]', '[size, twin]')],
  ['late-guard', GATE, when('risky').replace('[size]', '[«size»]') + 'stage: preflight\n'],
  ['unused-field', GATE, when('risky') + 'reviewers: «[a]»\n'],
  ['unused-field', GATE, when('risky') + 'max_retries: «1»\n'],
  ['unused-field', GATE, when('always') + 'otherwise: «pause»\n'],
  ['signal-name', SIZE, GUARD + '  - name: «lineCount»\n', 'line_count'],
  ['dropped-signal', 'guards/sensitive-data-guard.yaml', GUARD.replace('size', '«sensitive-data-guard»')],
  ['wrong-stage', OP, op('preflight: [«size»], post_run: [test-integrity-guard]', 'test-change-review')],
  [
    'gate-order',
    OP,
    op(
      'in_flight: [sensitive-data-guard], post_run: [test-integrity-guard]',
      'test-change-review, «sensitive-data-stop»',
    ),
  ],
  ['guard-not-run', OP, op('post_run: [sensitive-data-guard]', '«sensitive-data-stop»')],
  ['missing-core-items', TRACK, track('«[op, timestamps]»'), 'gate_decisions, final_output]'],
  ['cog-kind', SETTINGS, 'cogs: [{ id: «a» }]'],
  ['cog-kind', SETTINGS, 'cogs: [{ id: a, command: x, acp: «y» }]'],
  ['cog-kind', SETTINGS, 'cogs: [{ id: a, api: «anthropic» }]'],
  ['unknown-cog', SETTINGS, 'cogs: [{ id: local, api: vscode }]\nplanner: «locl»', 'planner: local'],
  ['idle-setting', SETTINGS, 'guards: { lint: { run: a }, «sise»: { run: b } }', ' size:'],
  ['idle-setting', SETTINGS, 'gates_off: [«release-approval»]'],
  [
    'idle-setting',
    SETTINGS,
    'guards: { lint: { run: a } }\nadditional_validation: { «release-approval»: [lint] }',
  ],
].map(([code, path, marked, fixed]) => ({
  code,
  path,
  marked,
  fixed,
  title: marked.split('«')[1].slice(0, 30),
}));

const SAVED_AS = { LF: (text) => text, 'CRLF and a BOM': (text) => `\ufeff${text.replaceAll('\n', '\r\n')}` };

for (const [form, save] of Object.entries(SAVED_AS)) {
  test.for(EXAMPLES)(`$code at $title, with ${form}`, ({ code, path, marked, fixed }) => {
    const saved = marked.startsWith('«') || marked.includes('«id') ? marked : save(marked);
    const text = saved.replace(/[«»]/g, '');
    const problems = catalogue({ ...OTHERS, [path]: text }).problems(path);
    expect(problems).toMatchObject([{ code, start: saved.indexOf('«'), end: saved.indexOf('»') - 1 }]);
    if (!fixed) return;
    const mended = applyEdits(text, problems[0].fixes[0].edits);
    expect(mended).toContain(save(fixed).replace('\ufeff', ''));
    expect(catalogue({ ...OTHERS, [path]: mended }).problems(path)).toEqual([]);
  });
}

test('every rule has an example, but the one that needs a disk', () => {
  const shown = new Set(EXAMPLES.map(({ code }) => code));
  expect(RULES.map(({ code }) => code).filter((code) => !shown.has(code))).toEqual(['unreadable-file']);
});

test.for([
  when('lines > 1 and lines < 2'),
  when('band == and'),
  when('"risky or\nlines > 1"') + 'tags: [\na,\nb\n]\n',
  when('risky') + 'version: !!str 1.0\nenabled: "Y"\ntags: [y, 0.0.1, "no"]\n',
  gate('when: risky\nthen: retry\nmax_retries: 010'),
  `%YAML 1.1\n---\n${when('risky')}...\n`,
  when('risky').replaceAll('\n', '\r'),
  when('"risky"# a\tcomment'),
  gate('<<: [{ then: stop }, { then: proceed, when: risky }]'),
])('finds nothing wrong with %j', (text) => {
  expect(catalogue({ [GATE]: text }).problems(GATE)).toEqual([]);
});

test('reports every error of a file', () => {
  const text =
    'id: h\nversion: 1.0\nguards: [size]\nwhen: rsky or lines = 1 or bnd\nthen: retry\notherwise: halt\n';
  expect(
    catalogue({ [GATE]: text })
      .problems(GATE)
      .map(({ code }) => code),
  ).toEqual([
    'missing-field',
    'id-mismatch',
    'invalid-value',
    'unknown-signal',
    'condition-syntax',
    'unknown-signal',
    'missing-retries',
    'invalid-value',
  ]);
});

test.for([
  ['a syntax error', 'id: [size'],
  ['a misspelt `signals`', GUARD.replace('signals', 'signal')],
  ['a signal without a name', GUARD.replace('name: lines', 'title: lines')],
  ['a wrong type', GUARD.replace('number', 'integer')],
])('a Guard with %s causes no error in its Gates', ([, guard]) => {
  expect(catalogue({ [SIZE]: guard, [GATE]: when('lines > 1') }).problems(GATE)).toEqual([]);
});

test("a Guard's wrong type does not hide a Gate's unknown signal", () => {
  const files = { [SIZE]: GUARD.replace('number', 'integer'), [GATE]: when('none') };
  expect(catalogue(files).problems(GATE)).toMatchObject([{ code: 'unknown-signal' }]);
});

test('a key pasted into `key_env` is not repeated in the message', () => {
  const text = 'cogs: [{ id: a, api: gemini, model: m, key_env: abc-123-def }]';
  const [{ message }] = catalogue({ [SETTINGS]: text }).problems(SETTINGS);
  expect(message).toContain('never the key itself');
  expect(message).not.toContain('abc-123');
});

test('suggests the nearest of thousands of ids, whichever end the slip is at', () => {
  const guards = Array.from({ length: 1000 }, (_, n) => [`guards/${n.toString(36)}-check-${n * 7}.yaml`, '']);
  const { folder } = catalogue({ ...Object.fromEntries(guards), 'guards/coverage.yaml': '' });
  expect(['xoverage', 'coveragx'].map((id) => folder.nearest('guard', id))).toEqual(['coverage', 'coverage']);
});

test.each([
  ...['-1', '1.5', 'three', '', '[2]'].flatMap((value) => [
    `then: retry\nmax_retries: ${value}`,
    `then: stop\nmax_retries: ${value} # tries`,
  ]),
  'then: stop\nmax_retries: 2',
  ...['', '\n  -'].flatMap((value) => [
    `then: human_review_required\nreviewers:${value}`,
    `then: stop\nreviewers:${value}`,
  ]),
  'then: stop\nreviewers:\n  - a\n  - b',
])('a quick fix leaves no problem in %j', (fields) => {
  for (const newline of ['\n', '\r\n']) {
    const text = `${gate(`when: risky\n${fields}`)}description: Kept.\n`.replaceAll('\n', newline);
    const [{ fixes }] = catalogue({ [GATE]: text }).problems(GATE);
    const fixed = applyEdits(text, fixes[0].edits);
    expect([catalogue({ [GATE]: fixed }).problems(GATE), fixed]).toEqual([
      [],
      expect.stringContaining('description: Kept.'),
    ]);
  }
});

test('a Guard may extend a guardrail, whatever its version', () => {
  const files = {
    [SIZE]: GUARD.replace('extends: default', 'extends: viewer:0.0.9'),
    'guardrails/viewer.yaml': 'id: viewer\nversion: 0.0.1\nname: V\n',
  };
  expect(catalogue(files).problems(SIZE)).toEqual([]);
});
