import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { modelWith, REPLY_CASES } from '../../test/support/asking';
import { eventStream } from '../../test/support/model-server';
import { APIS } from './apis/registry';
import { visibleText } from './reasoning';
import { validate } from './validator';

const judge = (api, body, status = 200, headers = {}) =>
  validate(APIS[api], { status, headers, body: typeof body === 'string' ? body : JSON.stringify(body) });
const delta = (content, finish_reason = null) => ({ choices: [{ delta: { content }, finish_reason }] });
const caseNamed = (name) => REPLY_CASES.find((one) => one.name === name);

function splitAt(bytes, cuts) {
  const edges = [0, ...cuts.toSorted((a, b) => a - b), bytes.length];
  return edges.slice(1).map((end, at) => bytes.subarray(edges[at], end));
}

describe('through real HTTP', () => {
  test.each(REPLY_CASES)('$name is $expect, however it is split', async (sample) => {
    const bytes = Buffer.from(sample.body);
    const random = fc.sample(fc.array(fc.nat(bytes.length), { minLength: 8, maxLength: 40 }), {
      seed: 5,
      numRuns: 4,
    });
    const insideCharacters = [...bytes.keys()].filter((at) => bytes[at] >= 0x80 || bytes[at] === 10);
    for (const cuts of [[], insideCharacters, ...random]) {
      const reply = { status: sample.status, headers: sample.headers, body: splitAt(bytes, cuts) };
      const { ask, calls } = await modelWith([reply], { api: sample.api }, { outageMs: 0 });
      const answer = await ask();
      expect(calls[0].verdict).toBe(sample.expect);
      if (sample.expect === 'ok')
        expect(answer).toEqual({ kind: 'answer', text: sample.text, truncationChecked: true });
      else
        expect(answer).toMatchObject({
          kind: expect.not.stringMatching('answer'),
          reason: expect.stringMatching(/\w/),
        });
    }
  });
});

describe('the order of judgement', () => {
  test.each([
    ['an unknown stop reason', eventStream([delta('x', 'constructor')]), 'error_body'],
    ['the stop reason of Together and TGI', eventStream([delta('x', 'eos')]), 'ok'],
    ['a wish for a tool', eventStream([delta('x', 'tool_calls')]), 'error_body'],
    ['a second, kinder stop reason', eventStream([delta('x', 'length'), delta('', 'stop')]), 'truncated'],
    ['the end marker without a reason', eventStream([delta('x'), '[DONE]']), 'transport'],
    [
      'a damaged event',
      `${eventStream([delta('a')])}data: {"cho\n\n${eventStream([delta('c', 'stop')])}`,
      'transport',
    ],
    [
      'an error after the stop',
      eventStream([delta('x', 'stop'), { error: { message: 'No.' } }]),
      'error_body',
    ],
    ['a field named error', 'error: {"code":503,"message":"Busy"}\n\n', 'transport'],
    ['an error event of null', 'event: error\ndata: null\n\n', 'error_body'],
    ['no last blank line', eventStream([delta('x', 'stop')]).trim(), 'ok'],
    ['a BOM and blank lines', `\ufeff\n\n${JSON.stringify({ error: null, ...delta('x', 'stop') })}`, 'ok'],
    ['a whole body with no stop reason', { choices: [{ message: { content: 'x' } }] }, 'error_body'],
    ['a sign-in page', '<html>Sign in</html>', 'error_body'],
    ['an empty body', '', 'transport'],
    ['spent credit under 200', { error: { code: 429, type: 'insufficient_quota' } }, 'error_body'],
  ])('%s', (_, body, verdict) => expect(judge('openai-chat', body).verdict).toBe(verdict));

  test.each([
    [429, { code: 'insufficient_quota' }, {}, 'request_error'],
    [
      429,
      { type: 'rate_limit_error', details: { error_code: 'enforced_spend_limit_reached' } },
      {},
      'request_error',
    ],
    [429, { details: [{ violations: [{ quotaId: 'RequestsPerDayPerProject' }] }] }, {}, 'request_error'],
    [402, {}, {}, 'request_error'],
    [402, {}, { 'retry-after': '1' }, 'transport'],
    [529, {}, {}, 'transport'],
    [204, {}, {}, 'request_error'],
  ])('status %i with %j', (status, error, headers, verdict) => {
    expect(judge('openai-chat', { error }, status, headers).verdict).toBe(verdict);
  });

  test('commentary is not the answer', () => {
    const message = (phase, text) => ({ type: 'message', phase, content: [{ type: 'output_text', text }] });
    const output = [message('commentary', 'Looking.'), message('final_answer', 'Done.')];
    expect(judge('openai-responses', { status: 'completed', output }).text).toBe('Done.');
  });

  test.each([
    ['chat-stream-comments-usage-chunk', { input: 120, output: 40, cached: 64 }],
    ['responses-stream-incomplete', { input: 120, output: 60, cached: 64 }],
    ['anthropic-stream-thinking-only', { input: 120, output: 40, cached: 64 }],
    ['gemini-stream-crlf', { input: 120, output: 50, reasoning: 30 }],
  ])('%s counts its tokens', (name, counts) => {
    expect(judge(caseNamed(name).api, caseNamed(name).body).billed).toMatchObject(counts);
  });
});

describe('reasoning', () => {
  const block = (text) => `a.txt\n<<<<<<< SEARCH\nold\n=======\n${text}\n>>>>>>> REPLACE`;

  test.each([
    `${block('draft')}\nNo.\n</think>\n\n`,
    'Hm.</think>',
    'a.txt\n<<<<<<< SEARCH\nNo, wait.\r\n</think>\r\n',
    'Try\n```js\nhalf\n</think>\n',
    'It prints `</think>`.\n</thinking>\n',
    '[THINK]Hm.[/THINK]',
  ])('%j is left out', (reasoning) => expect(visibleText(reasoning + block('new'))).toBe(block('new')));

  test.each([
    block('</think>'),
    '```\n</think>\n```',
    '@@ -1 +1 @@\n-a\n+</think>',
    'Wrap it in <think> and </think>.',
  ])('%j is the answer', (text) => expect(visibleText(text)).toBe(text));
});

describe('properties', () => {
  test('no prefix of a reply passes with other text than the whole', () => {
    for (const { api, body, text, expect: verdict } of REPLY_CASES.filter(({ status }) => status === 200)) {
      for (let end = 0; end < body.length; end += 3) {
        const found = judge(api, body.slice(0, end));
        if (found.verdict === 'ok') expect([verdict, found.text]).toEqual(['ok', text]);
      }
    }
  });

  test('a value of any type in any place gets a verdict', () => {
    const mangle = fc.tuple(fc.constantFrom(...REPLY_CASES), fc.nat(), fc.jsonValue({ maxDepth: 2 }));
    const check = ([{ api, body, status }, place, value]) => {
      const fields = [...body.matchAll(/"(\w+)":/g)];
      const { index = 0, 1: name = '' } = fields[place % fields.length] ?? {};
      const mangled = `${body.slice(0, index)}"${name}":${JSON.stringify(value)},"_${body.slice(index + 1)}`;
      const found = judge(api, mangled, status);
      expect(found.verdict === 'ok' ? found.text.trim() : found.reason).toMatch(/\S/);
    };
    fc.assert(fc.property(mangle, check), { seed: 5, numRuns: 3000 });
  });
});
