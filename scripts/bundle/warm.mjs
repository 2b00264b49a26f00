// A code cache holds only the functions that its first run happened to use. These runs use what matters.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { globSync } from 'tinyglobby';
import {
  StreamMessageReader,
  StreamMessageWriter,
  createMessageConnection,
} from 'vscode-languageserver/node';

const GATE = 'specs/gates/low-confidence-review.yaml';

async function warmServer(dist, root) {
  const server = spawn(process.execPath, [join(dist, 'server.js'), '--stdio'], {
    stdio: ['pipe', 'pipe', 'inherit'],
    timeout: 60_000,
  });
  const connection = createMessageConnection(
    new StreamMessageReader(server.stdout),
    new StreamMessageWriter(server.stdin),
  );
  const exited = once(server, 'close').then(() => connection.dispose());
  connection.listen();
  await connection.sendRequest('initialize', {
    rootUri: pathToFileURL(root).href,
    capabilities: { workspace: { workspaceFolders: true } },
  });
  await connection.sendNotification('initialized', {});
  const textDocument = {
    uri: pathToFileURL(join(root, GATE)).href,
    version: 1,
    text: readFileSync(join(root, GATE), 'utf8'),
  };
  await connection.sendNotification('textDocument/didOpen', { textDocument });
  for (const line of textDocument.text.split('\n').keys()) {
    for (const method of ['hover', 'completion']) {
      await connection.sendRequest(`textDocument/${method}`, {
        textDocument,
        position: { line, character: 6 },
      });
    }
  }
  await connection.sendRequest('shutdown');
  await connection.sendNotification('exit');
  await exited;
}

/** The first prompt in a project makes its store. A later one, after an edit, runs what every prompt does. */
function warmHook(dist, root) {
  const input = JSON.stringify({ hook_event_name: 'UserPromptSubmit', session_id: 'warm', cwd: root });
  const env = { PATH: process.env.PATH, GATEHOUSE_HOME: join(root, '.git', 'gatehouse') };
  const prompt = () =>
    spawnSync(process.execPath, [join(dist, 'gatehouse.js'), 'hook', 'claude'], { input, env });
  spawnSync('git', ['init', '-q'], { cwd: root, env });
  prompt();
  for (const cache of globSync('cache/*-hook-*', { cwd: dist, absolute: true })) rmSync(cache);
  writeFileSync(join(root, 'edited'), '');
  prompt();
}

/** Judges a change that needs a person, twice. In a job that installs Gatehouse, the first verdict is the only one. */
function warmGate(dist, root) {
  const env = { PATH: process.env.PATH, GATEHOUSE_HOME: join(root, '.git', 'gatehouse') };
  const git = (...args) => spawnSync('git', args, { cwd: root, env });
  const write = (version) => {
    writeFileSync(join(root, 'main.js'), `export function next(a) {\n  return a + ${version};\n}\n`);
    writeFileSync(join(root, 'package.json'), JSON.stringify({ dependencies: { a: version } }));
  };
  const gate = (...args) =>
    spawnSync(process.execPath, [join(dist, 'gatehouse.js'), 'gate', '--no-tests', ...args], {
      cwd: root,
      env,
    });
  writeFileSync(join(root, 'gatehouse.yaml'), "review: ['*.js']\ngates: [dependency-review]\n");
  write('1');
  git('add', 'gatehouse.yaml', 'main.js', 'package.json');
  git('-c', 'user.name=Build', '-c', 'user.email=build@example.com', 'commit', '-qm', 'Start');
  write('2');
  gate();
  for (const cache of globSync('cache/*.js-gate-*', { cwd: dist, absolute: true })) rmSync(cache);
  gate('--base', 'HEAD');
}

export async function warmCaches(dist, { withCli }) {
  const root = mkdtempSync(join(tmpdir(), 'gatehouse-warm-'));
  try {
    cpSync('specs', join(root, 'specs'), { recursive: true });
    writeFileSync(join(root, 'gatehouse.yaml'), 'gates: [release-approval]\n');
    const faulty = readFileSync(GATE, 'utf8').replace('when: confidence', 'when: confidance');
    writeFileSync(join(root, GATE), `${faulty}otherwise: procede # a comment\ntags: ["a"]\n`);
    if (withCli) spawnSync(process.execPath, [join(dist, 'gatehouse.js'), 'check'], { cwd: root });
    await warmServer(dist, root);
    if (withCli) warmHook(dist, root);
    if (withCli) warmGate(dist, root);
  } finally {
    rmSync(root, { recursive: true, force: true, maxRetries: 3 });
  }
}
