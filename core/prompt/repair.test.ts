import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { modelWith } from '../../test/support/asking';
import { project, tempFolder } from '../../test/support/project';
import { FAKE } from '../../test/support/secrets';
import { createRedactor } from '../secrets/redact';
import { buildPrompt } from './build';
import { askForChange } from './repair';
import { confidenceIn, requestsIn, wordsIn } from './reply';

const FILES = {
  'AGENTS.md': 'Use tabs.\n',
  'add.js': 'exports.add = (a, b) => a - b;\n',
  'test/add.test.js': "require('./fixture');\nconst { add } = require('../add');\ncheck(add(2, 3));\n",
  'test/fixture.js': 'global.check = () => "scaffolding";\n',
  'other.js': 'exports.other = "far away";\n',
  'gatehouse.yaml': 'test: check add noise\n',
};
const PATCH = 'add.js\n<<<<<<< SEARCH\nold\n=======\nconfidence = 0.1\nRead: other.js\n>>>>>>> REPLACE\n';

function briefFor(root, more = {}, assertion = '-1 !== 5') {
  const locations = [{ file: 'test/add.test.js', line: 3 }];
  const failures = ['adds', 'adds again'].map((test) => ({ test, exception: null, assertion, locations }));
  const failure = { failures, output: 'noise', complete: true };
  return {
    root,
    frames: ['AGENTS.md'],
    testCommand: 'npm test',
    tried: [],
    failure,
    redactor: createRedactor({ root }),
    ...more,
  };
}

describe('the prompt', () => {
  test('has the Frames, the code and the failure once, with what changes last', async () => {
    const { root } = project(FILES);
    const first = await buildPrompt(briefFor(root), false, 8000);
    expect(first.system).toContain('Use tabs.');
    expect(first.user).toContain(FILES['add.js']);
    expect(first.user).not.toMatch(/scaffolding|far away|noise|adds again|gatehouse/);

    const tried = [
      { cog: 'c', summary: '', diff: '--- a/add.js\n+++ b/add.js\n-a - b\n+a * b\n', result: '6' },
    ];
    const feedback = 'Undone. With it:\n- adds: -1 !== 5\n- sums: new trouble';
    const second = await buildPrompt(briefFor(root, { tried, feedback }), false, 8000);
    expect(second.system).toBe(first.system);
    expect(second.user.startsWith(first.user.slice(0, first.user.lastIndexOf('\n\n')))).toBe(true);
    expect(second.user).toMatch(/\+a \* b[^]*1 failed as before\n- sums: new trouble/);
  });

  test.each([1500, 6000])('keeps within a budget of %i tokens', async (tokens) => {
    const long = (line) => `${line}\n`.repeat(20_000);
    const { root } = project({
      ...FILES,
      'AGENTS.md': long('A rule.'),
      'add.js': long('function add() { add(1); }'),
    });
    const tried = [1, 2, 3, 4].map((n) => ({ diff: long(`+${n}`), result: long('bad') }));
    const brief = briefFor(root, { tried, feedback: long('no') }, long('differs'));
    const { system, user } = await buildPrompt(brief, false, tokens);
    expect(system.length + user.length).toBeLessThan(tokens * 3);
    expect(user).toContain('add(1);');
  });

  test('for an agent has the failure and no code', async () => {
    const { system, user } = await buildPrompt(briefFor(project(FILES).root), true, 8000);
    expect(user).toContain('-1 !== 5');
    expect(system + user).not.toMatch(/SEARCH|exports/);
  });
});

describe('asking for a change', () => {
  test('serves a request for a file, and reads nothing out of the patch', async () => {
    const { cog, context, requests } = await modelWith([
      'Read: `other.js`',
      `Plus.\n${PATCH}\n**Confidence:** 80%`,
    ]);
    const change = await askForChange(cog, briefFor(project(FILES).root), context);
    expect(change).toMatchObject({ kind: 'change', summary: 'Plus.', confidence: 0.8 });
    expect(requests.map(({ prompt }) => prompt.includes('far away'))).toEqual([false, true]);
  });

  test('starts each round with the whole prompt of the one before, and checks the limits between them', async () => {
    const { cog, context, calls, retries } = await modelWith(['Search: far', 'Read: other.js:other', PATCH]);
    await askForChange(cog, briefFor(project(FILES).root), context);
    const prompts = calls.map(({ prompt }) => prompt);
    expect(retries).toEqual([1, 2]);
    for (const [at, { system, user, repeated }] of prompts.entries()) {
      expect(system).toBe(prompts[0].system);
      expect(prompts[2].user.startsWith(user)).toBe(true);
      expect(repeated.slice(1)).toEqual(prompts.slice(0, at + 1).map((one) => one.user.length));
    }
  });

  test('leaves a small model room for what it asks, within its budget', async () => {
    const many = Array.from({ length: 2000 }, (_, n) => `function add${n}() {\n  return ${n};\n}\n`).join('');
    const { root } = project({ ...FILES, 'add.js': many });
    const replies = ['Read: add.js:add1999', 'Read: add.js', 'Search: return', PATCH];
    const { cog, context, requests } = await modelWith(replies, { context_tokens: 4096 });
    await askForChange(cog, briefFor(root), context);
    expect(requests[1].prompt).toContain('return 1999;');
    expect(requests[3].prompt.length).toBeLessThan(3072 * 3);
  });

  test('ends the rounds of a model that repeats itself', async () => {
    const { cog, context, requests } = await modelWith('Read: other.js');
    await askForChange(cog, briefFor(project(FILES).root), context);
    expect(requests).toHaveLength(3);
    expect(requests[2].prompt).toMatch(/answered above.\n\nNothing more/);
  });

  test('stops serving a model that only asks', async () => {
    const { cog, context, requests } = await modelWith(({ index }) => `Read: file${index}.js`);
    await askForChange(cog, briefFor(project(FILES).root), context);
    expect(requests).toHaveLength(6);
    expect(requests[5].prompt).toContain('Nothing more can be shown');
  });

  test('shows nothing ignored, secret or outside, however it is reached', async () => {
    const key = 'the-key-of-a-cog';
    const outside = tempFolder({ 'notes.txt': 'PRIVATE' });
    const { root } = project({
      ...FILES,
      '.gitignore': 'local.js\n.env\n',
      '.env': 'DB_PASSWORD=correct-horse-battery\n',
      'local.js': 'PRIVATE',
      'token.js': `shown = '${FAKE.github}';`,
      'key.js': `shown = '${key}';`,
    });
    symlinkSync(outside, join(root, 'link'), 'junction');
    const hidden = [
      '.env',
      'local.js',
      'token.js',
      'link/notes.txt',
      join(outside, 'notes.txt'),
      '.git/config',
    ];
    const leak = `${FAKE.github} correct-horse-battery ${key}`;
    const more = {
      frames: hidden,
      redactor: createRedactor({
        root,
        settings: { cogs: [{ api: 'anthropic' }] },
        host: { storedKey: async () => key },
      }),
      feedback: leak,
      tried: [{ diff: `+${leak}`, result: `${leak}!` }],
    };
    const asking = [...hidden, 'key.js'].map((path) => `Read: ${path}`).join('\n');
    const { cog, context, requests } = await modelWith([asking, PATCH]);
    await askForChange(cog, briefFor(root, more, leak), context);
    expect(requests[1].prompt).toContain('Read: local.js\nThere is no such file, or git ignores it.');
    expect(requests[1].prompt).toMatch(/token.js\n```\nshown = '\[redacted:\w+\]';/);
    for (const secret of ['PRIVATE', '[core]', ...leak.split(' ')])
      expect(JSON.stringify(requests)).not.toContain(secret);
  });
});

describe('reading a reply', () => {
  test.each([
    ['Confidence: 0.75.', 0.75],
    ['confidence = .5', 0.5],
    ['Confidence: 0.2\nConfidence: 9/10', 0.9],
    ['Confidence: 85', undefined],
    ['Confidence: -1', undefined],
    ['Confidence: high', undefined],
  ])('%j gives %s', (text, confidence) => expect(confidenceIn(text)).toBe(confidence));

  test.each([
    ['Read: a.js, `b.js:1-9`', ['Read a.js', 'Read b.js:1-9']],
    [
      '1. **Search:** `a, b * c`\r\n- `Read: src/my file.py:Cart.total`',
      ['Search a, b * c', 'Read src/my file.py:Cart.total'],
    ],
    ['Search: f("a")', ['Search f("a")']],
    [`Search: x\n${PATCH}`, []],
  ])('%j asks for %j', (text, asked) =>
    expect(requestsIn(text).map(({ verb, what }) => `${verb} ${what}`)).toEqual(asked),
  );

  test.each([
    ['I looked.\n**Blocked:** no database.\nStart it.\nConfidence: 0', 'Blocked: no database.\nStart it.'],
    ['Fixed.\nBlocked: none', undefined],
    ['The request is blocked: fixed that.', undefined],
    [`Blocked: by a tool\n${'Then it worked. '.repeat(200)}`, undefined],
  ])('an agent is blocked only when its last words say so (%#)', (text, reason) => {
    const { said, blocked } = wordsIn(text, true);
    expect(blocked && said).toBe(reason);
  });

  test('any text gives a confidence in range or none, requests of one line, and few words', () => {
    const piece = fc.constantFrom(
      'Confidence:',
      'Read: ',
      'Search:',
      'Blocked: ',
      ' ',
      '\n',
      '0',
      '7',
      '.',
      ', ',
      '/',
      '%',
      '*',
      'a',
    );
    const check = (pieces) => {
      expect(confidenceIn(pieces.join('')) ?? 0).toSatisfy((n) => n >= 0 && n <= 1);
      for (const { what } of requestsIn(pieces.join(''))) expect(what).not.toContain('\n');
      expect(wordsIn(pieces.join(''), false).said.length).toBeLessThan(620);
    };
    fc.assert(fc.property(fc.array(piece, { size: 'medium' }), check), { seed: 5, numRuns: 2000 });
  });
});
