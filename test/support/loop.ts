import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { stringify } from 'yaml';
import { RUN_TESTS } from './built';
import { gatehouse, jsonLines, startGatehouse } from './cli';
import { startModelServer } from './model-server';
import { project, tempFolder } from './project';

/** `add.js` with this expression for the sum of `a` and `b`. Only `a + b` passes its test. */
export const add = (expression) => `exports.add = (a, b) => ${expression};\n`;
export const FIX = { 'add.js': add('a + b') };

export function testFile(module, tests) {
  const cases = Object.entries(tests).map(([name, body]) => `test('${name}', () => { ${String(body)} });`);
  const head = [
    "const test = require('node:test');",
    "const assert = require('node:assert');",
    `const it = require('./${module}');`,
  ];
  return [...head, ...cases, ''].join('\n');
}

export const BUGGY = {
  'add.js': add('a - b'),
  'add.test.js': testFile('add', { adds: 'assert.strictEqual(it.add(2, 3), 5);' }),
};

export function replaceBlock(path, from, to) {
  return `${path}\n<<<<<<< SEARCH\n${from}=======\n${to}>>>>>>> REPLACE\n`;
}

/** A model's reply that puts this expression in the buggy `add.js`. */
export const patchTo = (expression) => replaceBlock('add.js', BUGGY['add.js'], add(expression));

/** A `command` Cog that follows a script: see scripted-agent.cjs. */
export function agent(id, turns) {
  const folder = tempFolder({ 'turns.json': JSON.stringify(turns) });
  const prompts = () =>
    readdirSync(folder)
      .filter((name) => name.startsWith('prompt-'))
      .map((_, index) => readFileSync(join(folder, `prompt-${index}`), 'utf8'));
  const command = `node "${resolve('test/support/scripted-agent.cjs')}" "${folder}"`;
  return { settings: { id, command }, prompts, pid: () => Number(readFileSync(join(folder, 'pid'), 'utf8')) };
}

/** An `openai-chat` Cog behind a loopback server that gives these replies. */
export async function model(id, replies, more = {}) {
  const server = await startModelServer(replies);
  onTestFinished(() => server.close());
  const prompts = () => server.requests.map((request) => JSON.stringify(request));
  return { settings: { id, api: 'openai-chat', base_url: server.url, model: 'scripted', ...more }, prompts };
}

export const PATIENT = { timeout: 60_000, interval: 50 };
export const called = (cog) => vi.waitFor(() => expect(cog.prompts()).not.toEqual([]), PATIENT);

export function resultOf({ exitCode, stdout, stderr }) {
  const events = jsonLines(stdout);
  const of = (type) => events.filter((event) => event.type === type);
  const states = of('iteration').map(({ cog, state }) => `${cog} ${state}`);
  return { exitCode, stderr, events, of, states, end: events.at(-1) };
}

/** A project with these Cogs, and the CLI's commands for its runs. */
export function loop(cogs, { files = BUGGY as object, git = true, ...settings } = {}) {
  const yaml = stringify({ test: RUN_TESTS, cogs: cogs.map((cog) => cog.settings), ...settings });
  const made = project({ ...files, 'gatehouse.yaml': yaml }, { git });
  const start = (...args) => startGatehouse(made.root, [...args, '--json']);
  const cli = async (...args) => resultOf(await gatehouse(made.root, [...args, '--json']));
  return {
    ...made,
    start,
    cli,
    run: (...args) => cli('run', ...args),
    status: () => made.git('status', '--porcelain'),
  };
}

/** The same under `node --test`, which can select tests and keeps each file in a process of its own. */
export const isolatedLoop = (cogs, options = {}) => loop(cogs, { test: 'node --test', ...options });
