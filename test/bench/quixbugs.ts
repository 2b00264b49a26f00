// Fixes and tokens on QuixBugs' Python programs, beside aider, with the same model and attempt limit.
//
//   npm run bench -- quixbugs --quixbugs DIR --aider PROGRAM --server URL --results FILE
//     [--scripted] [--count N] [--earlier GATEHOUSE_JS] [--only gatehouse|earlier|aider]
//
// URL is a llama.cpp server's origin. With --scripted it only counts tokens, and both contenders get the same two
// replies: a change that does nothing, then the right one. `python3` needs pytest and pytest-timeout. Programs are
// taken in the order of their names' SHA-256, and those already in FILE are not run again. Aider is another
// maker's program: run all this in a network namespace that has only loopback.
import { execSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { send } from '../../core/http/send';
import { startModelServer, type ModelRequest } from '../support/model-server';
import { printTable } from './measure';
import { CONTENDERS, type Job, OUTPUT_TOKENS } from './quixbugs-contenders';

const text = { type: 'string' } as const;
const { quixbugs, aider, server, results, scripted, count, only, earlier } = parseArgs({
  options: {
    quixbugs: text,
    aider: text,
    server: text,
    results: text,
    count: text,
    only: text,
    earlier: text,
    scripted: { type: 'boolean' },
  },
}).values;
if (!quixbugs || !aider || !server || !results)
  throw new Error('Give --quixbugs, --aider, --server and --results.');

const WAYS: Record<string, (job: Job) => Promise<string>> = {
  gatehouse: (job) => CONTENDERS.gatehouse(job),
  ...(earlier && { earlier: (job) => CONTENDERS.gatehouse({ ...job, cli: earlier }) }),
  aider: (job) => CONTENDERS.aider(job),
};

async function askServer(path: string, json: object) {
  const reply = await send({
    url: server + path,
    headers: {},
    body: JSON.stringify(json),
    timeoutMs: 2 ** 30,
  });
  if ('failure' in reply) throw new Error(reply.failure);
  return { status: reply.status, json: JSON.parse(reply.body) };
}

async function tokensIn(content: string): Promise<number> {
  return (await askServer('/tokenize', { content })).json.tokens.length;
}

function scriptFor(file: string): string[] {
  const codeIn = (path: string) => readFileSync(join(quixbugs!, path), 'utf8').split('"""')[0].trim();
  const wrong = codeIn(file);
  return [`# Checked.\n${wrong}`, codeIn(`correct_${file}`)].map(
    (code) => `${file}\n\`\`\`python\n<<<<<<< SEARCH\n${wrong}\n=======\n${code}\n>>>>>>> REPLACE\n\`\`\`\n`,
  );
}

/** Stands between a contender and the model, so that both are counted in the same way. */
async function startMeter(script: string[] | undefined) {
  const spent = { calls: 0, rejected: 0, input: 0, output: 0 };
  const meter = await startModelServer(async ({ body, prompt, index }: ModelRequest) => {
    spent.calls++;
    if (script) {
      const reply = script[Math.min(index, script.length - 1)];
      spent.input += await tokensIn(prompt);
      spent.output += await tokensIn(reply);
      return reply;
    }
    const same = { temperature: 0, max_tokens: OUTPUT_TOKENS };
    const { status, json } = await askServer('/v1/chat/completions', { messages: body.messages, ...same });
    if (status !== 200) spent.rejected++;
    spent.input += json.usage?.prompt_tokens ?? 0;
    spent.output += json.usage?.completion_tokens ?? 0;
    return { status, body: JSON.stringify(json) };
  });
  return { ...meter, spent };
}

/** A repository with one program and its tests, and without the corrected version. */
function layOut(root: string, program: string) {
  const shared = ['conftest.py', 'python_testcases/load_testdata.py', 'python_testcases/node.py'];
  const own = [
    `python_programs/${program}.py`,
    `python_testcases/test_${program}.py`,
    `json_testcases/${program}.json`,
  ];
  for (const path of [...shared, ...own].filter((path) => existsSync(join(quixbugs!, path)))) {
    cpSync(join(quixbugs!, path), join(root, path));
  }
  writeFileSync(join(root, '.gitignore'), '__pycache__\n.pytest_cache\n.aider*\n');
  const identity = '-c user.name=Bench -c user.email=bench@example.com';
  execSync(`git init -q && git add -A && git ${identity} commit -qm Start`, { cwd: root });
}

async function contest(program: string, contender: string) {
  const [root, home] = ['project', 'home'].map((name) => mkdtempSync(join(tmpdir(), `quixbugs-${name}-`)));
  const file = `python_programs/${program}.py`;
  const test = 'python3 -B -m pytest -q --timeout=2';
  layOut(root, program);
  const meter = await startMeter(scripted ? scriptFor(file) : undefined);
  const format = scripted ? 'diff' : undefined;
  const ending = await WAYS[contender]({
    root,
    home,
    file,
    test,
    url: meter.url,
    aider: aider!,
    format,
  });
  await meter.close();
  // Only the program counts, so a contender that changed the tests gains nothing.
  execSync('git checkout -q HEAD -- python_testcases conftest.py', { cwd: root });
  const fixed = spawnSync(test, { cwd: root, shell: true, stdio: 'ignore' }).status === 0;
  for (const folder of [root, home]) rmSync(folder, { recursive: true, force: true });
  return { program, contender, fixed, ...meter.spent, ending };
}

function readResults() {
  const lines = existsSync(results!) ? readFileSync(results!, 'utf8').split('\n') : [];
  return lines.filter(Boolean).map((line) => JSON.parse(line));
}

function report(names: string[]) {
  const all = readResults();
  const paired = all.filter(
    ({ program }) => all.filter((row) => row.program === program).length === names.length,
  );
  const rows = names.map((contender) => {
    const own = paired.filter((row) => row.contender === contender);
    const sum = (field: string) => own.reduce((total, row) => total + Number(row[field]), 0);
    const counts = Object.fromEntries(
      ['fixed', 'calls', 'rejected', 'input', 'output'].map((field) => [field, sum(field)]),
    );
    return { contender, programs: own.length, ...counts, tokens: sum('input') + sum('output') };
  });
  const peer = rows.at(-1)!.tokens;
  const title = `QuixBugs, ${scripted ? 'identical scripted replies' : 'a real model'}`;
  printTable(
    title,
    rows.map((row) => ({ ...row, 'share of aider': row.tokens / peer })),
  );
}

async function main() {
  const hash = (name: string) => createHash('sha256').update(name).digest('hex');
  const programs = readdirSync(join(quixbugs!, 'python_testcases'))
    .flatMap((name) => /^test_(\w+)\.py$/.exec(name)?.[1] ?? [])
    .sort((a, b) => (hash(a) < hash(b) ? -1 : 1));
  const names = Object.keys(WAYS);
  for (const program of programs.slice(0, Number(count ?? programs.length))) {
    for (const contender of names.filter((name) => name === (only ?? name))) {
      if (readResults().some((row) => row.program === program && row.contender === contender)) continue;
      const line = JSON.stringify(await contest(program, contender));
      appendFileSync(results!, `${line}\n`);
      console.error(line);
    }
  }
  report(names);
}

void main();
