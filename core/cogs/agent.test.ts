import { symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { cogWith } from '../../test/support/asking';
import { tempFolder } from '../../test/support/project';
import { lastLines, serviceFault } from './agent-faults';
import { readAgentOutput } from './agent-output';

function commandAgent(source, settings = {}) {
  const root = tempFolder({ 'agent.cjs': source });
  return cogWith({ command: 'node agent.cjs', ...settings }, { root, outageMs: 0 });
}

function acpAgent(script, { root = tempFolder(), host = {}, ...settings } = {}) {
  const env = { ...process.env, ACP_SCRIPT: JSON.stringify(script) };
  const acp = `node "${resolve('test/support/acp-agent.mjs')}"`;
  return cogWith({ acp, ...settings }, { root, host, env, outageMs: 0 });
}

const failing = (words) => `console.error(${JSON.stringify(words)}); process.exitCode = 1`;
const DONE = { stopReason: 'end_turn' };

describe('a command', () => {
  test.each([
    ['says nothing', '', 'answer', 'ok'],
    [
      'succeeds with alarming words',
      'console.log("Fixed: 429 Too Many Requests, rate limit")',
      'answer',
      'ok',
    ],
    ['fails', failing('I gave up.'), 'answer', 'error_body'],
    ['fails in a file about rate limits', failing('Cannot edit rate_limit.py:429'), 'answer', 'error_body'],
    ['is rate-limited', failing('ERROR: exceeded retry limit, last status: 429'), 'outage', 'transport'],
    [
      'reports only a rate limit, and exits 0',
      'console.log(JSON.stringify({ type: "turn.failed", error: { message: "Too Many Requests" } }))',
      'outage',
      'transport',
    ],
    ['has no key', failing('Error: Invalid API key'), 'misconfigured', 'request_error'],
  ])('that %s', async (_, source, kind, verdict) => {
    const { ask, verdicts } = commandAgent(source);
    expect([(await ask()).kind, verdicts()]).toEqual([kind, [verdict]]);
  });

  test.each([
    ["You've hit your limit · resets 4pm (Europe/Paris)", 'transport'],
    ['You’ve hit your session limit', 'transport'],
    ['litellm.RateLimitError: RateLimitError: OpenAIException', 'transport'],
    ["You've hit your monthly spend limit", 'request_error'],
    ['Not logged in · Please run /login', 'request_error'],
    ["There's an issue with the selected model (x).", 'request_error'],
    ['The model `x` does not exist or you do not have access to it.', 'request_error'],
    ['Gemini CLI is not running in a trusted directory.', 'request_error'],
    [
      "error: unexpected argument '--json' found\n\ntip\nUsage:\n codex\nFor more, try --help",
      'request_error',
    ],
    ['Error: No authentication information found.\nYou can:\n• one\n• two\n• three', 'request_error'],
    ['The user model is wrong, and the file was not found.', undefined],
  ])('whose last words are %j has %s', (words, verdict) =>
    expect(serviceFault(lastLines(words))?.verdict).toBe(verdict),
  );

  test('is given the test command and a file with its prompt, as text', async () => {
    const command = 'node agent.cjs "Bash({test})" "{prompt_file}"';
    const root = tempFolder({
      'agent.cjs': 'console.log(process.argv[2], require("fs").readFileSync(process.argv[3], "utf8"))',
    });
    const { text } = await cogWith({ command }, { root, test: 'a $(b) `c`' }).ask();
    expect(text).toMatch(/^Bash\(a \$\(b\) `c`\) Rules.\n\nx/);
  });

  test('that is aider has failed if no reply came after its last error', () => {
    const failed = 'Aider v0.86\nlitellm.AuthenticationError: no\n';
    expect(readAgentOutput(failed)).toEqual({ text: '', errors: ['litellm.AuthenticationError: no'] });
    expect(readAgentOutput(`${failed}Done.\nTokens: 9 sent`).errors).toEqual([]);
  });

  test('gets its prompt on stdin, and an echo of it decides nothing', async () => {
    const { ask } = commandAgent('process.stdin.pipe(process.stdout); process.exitCode = 1');
    const prompt = async () => ({ system: 'Rules.', user: 'Fails: $(Too Many Requests)' });
    const text = 'Rules.\n\nFails: $(Too Many Requests)\n';
    expect(await ask({ prompt })).toEqual({ kind: 'answer', text, truncationChecked: false });
  });

  test('that is not installed is misconfigured', async () => {
    expect(await commandAgent('', { command: 'no-such-agent' }).ask()).toMatchObject({
      kind: 'misconfigured',
    });
  });

  test.each([
    ['never ends', 'setInterval(() => {}, 1000)', { timeout_seconds: 0.3 }, 'timeout_seconds'],
    ['prints without end', 'const go = () => process.stdout.write("y".repeat(1e6), go); go()', {}, 'MB'],
  ])('that %s is cut off', async (_, source, settings, words) => {
    const answer = await commandAgent(source, settings).ask();
    expect(answer).toEqual({
      kind: 'unusable',
      verdict: 'truncated',
      reason: expect.stringContaining(words),
    });
  });

  test('that prints JSON events gives its last message and its tokens', () => {
    const message = (text) => ({ type: 'item.completed', item: { type: 'agent_message', text } });
    const usage = { input_tokens: 9, cached_input_tokens: 4, output_tokens: 2 };
    const events = [message('Looking.'), message('Done.'), { type: 'turn.completed', usage }];
    const output = readAgentOutput(events.map((event) => JSON.stringify(event)).join('\n'));
    expect(output).toMatchObject({
      text: 'Done.',
      billed: { input: 9, cached: 4, output: 2, usd: undefined },
    });
    expect(readAgentOutput('{"tasks":[]}').text).toBe('{"tasks":[]}');
  });
});

describe('an ACP agent', () => {
  test('with nobody there may only read and edit inside the workspace', async () => {
    const [root, outside] = [tempFolder({ 'a.js': '' }), tempFolder()];
    symlinkSync(outside, join(root, 'link'), 'junction');
    const on = (kind, ...paths) => ({ kind, locations: paths.map((path) => ({ path })) });
    const allowed = [on('read', 'a.js'), on('edit', join(root, 'new/b.js'))];
    const refused = [
      on('execute', 'a.js'),
      on('edit'),
      on('edit', 'a.js', join(outside, 'b.js')),
      on('edit', 'link/b.js'),
      on('read', 'link/../a.js'),
      on('edit', '.git/config'),
      { ...on('edit', 'a.js'), content: [{ type: 'diff', path: join(outside, 'b.js'), newText: '' }] },
    ];
    const { text } = await acpAgent({ calls: [...allowed, ...refused], result: DONE }, { root }).ask();
    expect(text.split(' ')).toEqual([
      ...allowed.map(() => 'allow_once'),
      ...refused.map(() => 'reject_once'),
    ]);
  });

  test('asks the person who is there', async () => {
    const asked = [];
    const permit = async (request) => asked.push(request) === 1;
    const calls = [{ kind: 'execute', rawInput: { command: 'make' } }, { kind: 'read' }];
    expect(await acpAgent({ calls, result: DONE }, { host: { permit } }).ask()).toMatchObject({
      text: 'allow_once reject_once',
    });
    expect(asked[0]).toEqual({ cog: 'c', title: 'A tool', detail: 'execute: make' });
  });

  test.each([
    [{ result: { stopReason: 'max_tokens' } }, 'unusable', 'truncated'],
    [{ result: { stopReason: 'refusal' } }, 'unusable', 'refusal'],
    [{ result: { stopReason: 'max_turn_requests' } }, 'answer', 'error_body'],
    [{ error: { code: 429, message: 'Slow down' } }, 'outage', 'transport'],
    [{ error: { code: -32603, message: 'Internal error: Rate limit reached' } }, 'outage', 'transport'],
    [{ crash: 3 }, 'answer', 'error_body'],
    [{ refuse: { error: { code: -32000, message: 'Sign in' } } }, 'misconfigured', 'request_error'],
  ])('that ends with %j', async (script, kind, verdict) => {
    const { ask, verdicts } = acpAgent(script);
    expect([(await ask()).kind, verdicts()]).toEqual([kind, [verdict]]);
  });

  test('that is not installed, never ends or is cancelled is ended', async () => {
    expect(await acpAgent({}, { acp: 'no-such-agent' }).ask()).toMatchObject({ kind: 'misconfigured' });
    expect((await acpAgent({}, { timeout_seconds: 1 }).ask()).kind).toMatch(/unusable|misconfigured/);
    const permit = () => new Promise(() => agent.cancel.abort('stop'));
    const agent = acpAgent({ calls: [{}] }, { host: { permit } });
    await expect(agent.ask()).rejects.toBe('stop');
  });
});
