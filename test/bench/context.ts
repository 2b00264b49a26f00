// How often the first prompt holds every line that the real fix changes, beside another build's:
//
//   npm run build && npm run bench -- context PROJECTS.json --peer=OTHER/dist/gatehouse.js [--tuned] [--prompts=FOLDER]
//     [--tokenizer=node_modules/gpt-tokenizer]
//
// PROJECTS.json lists clones, from its own folder, whose tests can run: [{ "root", "test", "tuned", "tasks" }], as in
// reverted-fixes.ts. Both builds get the same recorded output of the failing tests. --tuned leaves out the projects
// that are kept from tuning. --prompts keeps the prompts, and one that is there already is not asked for again.
// A build sees the faulty code as a new repository of one commit, so neither history nor file times give the fix away.
import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { CLI } from '../support/built';
import { startModelServer } from '../support/model-server';
import { printTable } from './measure';
import { git, type Project, revert, revertedFixes } from './reverted-fixes';
import { holdsFix } from './shown-lines';

const { values, positionals } = parseArgs({
  options: {
    peer: { type: 'string' },
    tuned: { type: 'boolean' },
    prompts: { type: 'string' },
    tokenizer: { type: 'string' },
  },
  allowPositionals: true,
});
const BUILDS = { ours: CLI, ...(values.peer && { peer: resolve(values.peer) }) };
const tokenizer = values.tokenizer && require(resolve(values.tokenizer));

const REPLAY = `const { output, ranIn } = require('./fix.json');
process.stdout.write(output.replaceAll(ranIn, process.cwd()));
process.exitCode = 1;`;

async function firstPrompt(cli: string, faulty: string, scratch: string): Promise<string> {
  const trial = mkdtempSync(join(scratch, 'trial-'));
  const root = join(trial, 'project');
  cpSync(faulty, root, {
    recursive: true,
    verbatimSymlinks: true,
    filter: (path) => basename(path) !== '.git',
  });
  git(root, 'init');
  git(root, 'add', '--force', '.');
  git(root, '-c', 'user.name=Bench', '-c', 'user.email=bench@example.com', 'commit', '-qm', 'Start');
  const server = await startModelServer({ status: 401, body: '{}' });
  const cogs = [{ id: 'model', api: 'openai-chat', base_url: server.url, model: 'model' }];
  writeFileSync(join(root, 'gatehouse.yaml'), JSON.stringify({ test: `node ${scratch}/replay.cjs`, cogs }));
  const env = { PATH: process.env.PATH, HOME: trial, GATEHOUSE_HOME: join(trial, 'state') };
  const printed = await new Promise<string>((done) => {
    execFile(process.execPath, [cli, 'run'], { cwd: root, env }, (_, out, error) =>
      done(out + error),
    ).stdin!.end();
  });
  await server.close();
  rmSync(trial, { recursive: true });
  const prompt = server.requests.find((request) => request.prompt)?.prompt;
  if (!prompt) throw new Error(`${cli} sent no prompt: ${printed}`);
  return prompt;
}

async function measure(project: Project) {
  const scratch = mkdtempSync(join(tmpdir(), 'gatehouse-context-'));
  const [root, name] = [join(scratch, 'project'), basename(project.root)];
  const results = [];
  try {
    git(scratch, 'clone', '--shared', project.root, root);
    writeFileSync(join(scratch, 'replay.cjs'), REPLAY);
    for (const fix of revertedFixes(project)) {
      revert(root, fix.patch);
      writeFileSync(join(scratch, 'fix.json'), JSON.stringify(fix));
      for (const [build, cli] of Object.entries(BUILDS)) {
        const kept = join(values.prompts ?? scratch, `${name}-${fix.commit}.${build}.txt`);
        if (!existsSync(kept)) writeFileSync(kept, await firstPrompt(cli, root, scratch));
        const prompt = readFileSync(kept, 'utf8');
        results.push({
          name,
          tuned: project.tuned,
          build,
          holds: holdsFix(prompt, root),
          size: tokenizer ? tokenizer.encode(prompt).length : prompt.length,
        });
      }
      git(root, 'checkout', '.');
    }
    return results;
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

function rowOf(title: string, results) {
  const columns = Object.keys(BUILDS).flatMap((build) => {
    const own = results.filter((result) => result.build === build);
    return [
      [`Holds the fix, ${build}`, `${own.filter(({ holds }) => holds).length} of ${own.length}`],
      [
        `Mean ${tokenizer ? 'tokens' : 'characters'}, ${build}`,
        own.reduce((sum, { size }) => sum + size, 0) / own.length,
      ],
    ];
  });
  return { Tasks: title, ...Object.fromEntries(columns) };
}

async function main() {
  const [list] = positionals;
  const projects: Project[] = JSON.parse(readFileSync(list, 'utf8'));
  if (values.prompts) mkdirSync(values.prompts, { recursive: true });
  const results = [];
  for (const project of projects.filter(({ tuned }) => tuned || !values.tuned))
    results.push(...(await measure({ ...project, root: resolve(dirname(list), project.root) })));
  const groups = [
    ...[...new Set(results.map(({ name }) => name))].map((name) => [name, (one) => one.name === name]),
    ['Tuned to', ({ tuned }) => tuned],
    ...(values.tuned
      ? []
      : [
          ['Not tuned to', ({ tuned }) => !tuned],
          ['All', () => true],
        ]),
  ];
  printTable(
    'First prompts',
    groups.map(([title, isIn]) => rowOf(title, results.filter(isIn))),
  );
}

void main();
