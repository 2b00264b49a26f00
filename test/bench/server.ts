// The language server beside yaml-language-server (given our JSON Schemas), and `check` beside PyYAML.
// `npm run bench -- server [start|requests|others|check|memory…]` runs only those parts. Build first.
import assert from 'node:assert';
import { execFileSync, execSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import envPaths from 'env-paths';

import { SERVER } from '../support/built';
import { fileUri, startLanguageClient } from '../support/language-client';
import { interleaved, median, printTable, timed } from './measure';
import { gateText, guardText, writeCatalogue } from './specs';

const CLI = join(SERVER, '../gatehouse.js');
const SIZES = [50, 5000];
/** The peer waits this long after an edit before it validates. It is taken off the peer's time. */
const PEER_DEBOUNCE_MS = 200;

const peerFolder = envPaths('gatehouse-bench', { suffix: '' }).cache;
const peerPackage = join(peerFolder, 'node_modules/yaml-language-server');
if (!existsSync(peerPackage)) {
  mkdirSync(peerFolder, { recursive: true });
  execSync('npm install --prefix . yaml-language-server', { cwd: peerFolder });
}
const schemas = Object.fromEntries(
  ['gate', 'guard'].map((kind) => [fileUri(resolve(`schemas/${kind}.schema.json`)), `${kind}s/*.yaml`]),
);
const offline = { schemaStore: { enable: false }, kubernetesCRDStore: { enable: false } };
const SERVERS = {
  peer: {
    args: [join(peerPackage, 'bin/yaml-language-server'), '--stdio'],
    configuration: { yaml: { validate: true, hover: true, completion: true, schemas, ...offline } },
  },
  ours: { args: [SERVER, '--stdio'] },
  cli: { args: [CLI, 'lsp', '--stdio'] },
  /** As client/language/client.ts starts it. */
  editor: { args: ['--max-semi-space-size=2', SERVER, '--stdio'] },
};

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'gatehouse-bench-')));
const folderOf = (size: number) => join(scratch, String(size));
/** With an error that both servers report. */
const faulty = (edit: number) => gateText(7).replace('otherwise: proceed', `otherwise: proceed${edit}`);
const hasError = (diagnostics: unknown[]) => diagnostics.length > 0;
const versus = (peer: number, ours: number) => ({
  'Peer, ms': peer,
  'Gatehouse, ms': ours,
  'Times as fast': peer / ours,
});

async function openGate(server: keyof typeof SERVERS, size: number) {
  const uri = fileUri(join(folderOf(size), 'gates/gate-7.yaml'));
  const client = await startLanguageClient([folderOf(size)], SERVERS[server]);
  client.open(uri, faulty(0));
  const [diagnostic] = await client.published(uri, hasError);
  return { client, uri, diagnostic };
}

async function start() {
  const rows = [];
  for (const size of SIZES) {
    const once = (server: keyof typeof SERVERS) => async () => {
      const began = performance.now();
      const { client } = await openGate(server, size);
      const took = performance.now() - began;
      await client.stop();
      return took;
    };
    const { peer, ours, cli } = await interleaved(
      { peer: once('peer'), ours: once('ours'), cli: once('cli') },
      9,
    );
    rows.push({ Specs: size, ...versus(peer, ours), '`lsp --stdio`, ms': cli });
  }
  printTable("Process start to the open file's first diagnostics", rows);
}

async function requests() {
  const rows = [];
  const lineOf = (start: string) =>
    faulty(0)
      .split('\n')
      .findIndex((line) => line.startsWith(start));
  const at = (method: string, start: string, character: number) => (side) =>
    timed(async () => {
      const position = { line: lineOf(start), character };
      const answer = await side.client.request(`textDocument/${method}`, {
        textDocument: { uri: side.uri },
        position,
      });
      if (!answer && side.mustAnswer) throw new Error(`No answer to ${method}.`);
    });
  let edits = 0;
  const edit = ({ client, uri }) =>
    timed(() => (client.change(uri, faulty(++edits)), client.published(uri, hasError)));
  const measures = {
    'Edit to diagnostics': edit,
    'Completion of an action': at('completion', 'then:', 6),
    'Completion of a Guard': at('completion', '  - guard', 4),
    'Completion in `when`': at('completion', 'when:', 6),
    'Hover on a field': at('hover', 'stage:', 2),
  };
  for (const size of SIZES) {
    const [peer, ours] = [
      await openGate('peer', size),
      { ...(await openGate('ours', size)), mustAnswer: true },
    ];
    await ours.client.request('workspace/symbol', { query: 'gate-7' });
    for (const [name, measure] of Object.entries(measures)) {
      const isEdit = measure === edit;
      const times = await interleaved(
        { peer: () => measure(peer), ours: () => measure(ours) },
        isEdit ? 41 : 201,
      );
      rows.push({
        Request: name,
        Specs: size,
        ...versus(times.peer - (isEdit ? PEER_DEBOUNCE_MS : 0), times.ours),
      });
    }
    await Promise.all([peer.client.stop(), ours.client.stop()]);
  }
  printTable(`Requests, with the peer's ${PEER_DEBOUNCE_MS} ms debounce taken off its edits`, rows);
}

/** The requests that the peer has no counterpart of, or answers only within one file. */
async function others() {
  const rows: Record<string, Record<string, string | number>> = {};
  for (const size of SIZES) {
    const { client, uri, diagnostic } = await openGate('ours', size);
    const textDocument = { uri };
    const line = faulty(0)
      .split('\n')
      .findIndex((text) => text.startsWith('  - guard'));
    const onGuard = { textDocument, position: { line, character: 6 } };
    const asked = {
      'workspace/symbol': { query: 'gate-7' },
      'textDocument/definition': onGuard,
      'textDocument/references': { ...onGuard, context: { includeDeclaration: true } },
      'textDocument/rename': { ...onGuard, newName: 'renamed' },
      'textDocument/codeAction': {
        textDocument,
        range: diagnostic.range,
        context: { diagnostics: [diagnostic] },
      },
      'textDocument/documentSymbol': { textDocument },
      'textDocument/semanticTokens/full': { textDocument },
    };
    for (const [method, parameters] of Object.entries(asked)) {
      const ask = async () => assert(await client.request(method, parameters), `No answer to ${method}.`);
      const { ours } = await interleaved({ ours: () => timed(ask) }, 21);
      rows[method] = { Request: method, ...rows[method], [`${size} specs, ms`]: ours };
    }
    await client.stop();
  }
  printTable('Other requests', Object.values(rows));
}

const SAFE_LOAD = `
import pathlib, sys, time, yaml
texts = [path.read_text() for path in pathlib.Path(sys.argv[1]).glob('*/*.yaml')]
start = time.perf_counter()
for text in texts: yaml.safe_load(text)
print((time.perf_counter() - start) * 1000)`;

async function check() {
  const folder = folderOf(5000);
  const { peer, ours } = await interleaved(
    {
      peer: async () => Number(execFileSync('python3', ['-c', SAFE_LOAD, folder], { encoding: 'utf8' })),
      ours: () => timed(() => execFileSync(process.execPath, [CLI, 'check', '--strict', folder])),
    },
    3,
  );
  printTable("The whole of `gatehouse check`, against PyYAML's `safe_load` alone", [
    { Specs: 5000, ...versus(peer, ours) },
  ]);
}

const residentMiB = (pid: number) =>
  Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)], { encoding: 'utf8' })) / 1024;

async function memory() {
  await memoryOf('editor');
  await memoryOf('cli');
}

async function memoryOf(server: keyof typeof SERVERS) {
  const { client, uri } = await openGate(server, 5000);
  const guard = fileUri(join(folderOf(5000), 'guards/guard-7.yaml'));
  client.open(guard, guardText(7));
  await client.request('workspace/symbol', { query: 'gate-7' });
  await sleep(500);
  const rows = [
    { Edits: 0, 'Resident, MiB': residentMiB(client.pid), 'Median edit, ms': '' as string | number },
  ];
  for (let edits = 0; edits < 20_000;) {
    const times = [];
    for (const until = edits + 5000; edits < until; edits++) {
      // Every edit makes a new name, so that anything kept by name would show.
      const [target, text] =
        edits % 2
          ? [uri, gateText(7, `typo_${edits}`)]
          : [guard, guardText(7).replace('flagged_7', `flag_${edits}`)];
      times.push(await timed(() => (client.change(target, text), client.published(uri))));
    }
    rows.push({ Edits: edits, 'Resident, MiB': residentMiB(client.pid), 'Median edit, ms': median(times) });
  }
  await client.stop();
  printTable(`Memory with 5,000 specs read, editing a Gate and its Guard in turn (${server})`, rows);
}

async function main() {
  const parts = { start, requests, others, check, memory };
  console.log(
    `Peer: yaml-language-server ${JSON.parse(readFileSync(join(peerPackage, 'package.json'), 'utf8')).version}`,
  );
  for (const size of SIZES) writeCatalogue(folderOf(size), size);
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts))
    await parts[name]();
}

void main().finally(() => rmSync(scratch, { recursive: true }));
