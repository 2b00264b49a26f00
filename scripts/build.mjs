// Bundles the CLI, the language server, the extension and the library into dist/.
// `node scripts/build.mjs cli server` builds only those; GATEHOUSE_DIST names another output folder.
import { build } from 'esbuild';
import { cp } from 'node:fs/promises';
import { join } from 'node:path';

const dist = process.env.GATEHOUSE_DIST ?? 'dist';
const GRAMMARS = ['typescript', 'tsx', 'javascript', 'python', 'go', 'rust', 'java'];

const bundle = (entry, name) =>
  build({
    entryPoints: [entry],
    outfile: join(dist, name),
    bundle: true,
    platform: 'node',
    target: 'node20',
    mainFields: ['module', 'main'],
    external: ['vscode'],
    logLevel: 'warning',
  });

async function copyGrammars() {
  for (const name of ['tree-sitter', ...GRAMMARS.map((grammar) => `tree-sitter-${grammar}`)]) {
    await cp(`node_modules/@vscode/tree-sitter-wasm/wasm/${name}.wasm`, join(dist, 'wasm', `${name}.wasm`));
  }
}

const targets = {
  cli: () => Promise.all([bundle('cli/main.ts', 'gatehouse.js'), copyGrammars()]),
  server: () => bundle('server/main.ts', 'server.js'),
  extension: () =>
    Promise.all([bundle('client/extension.ts', 'extension.js'), bundle('client/host/main.ts', 'host.js')]),
  library: () => bundle('core/index.ts', 'library.js'),
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(targets);
await Promise.all(chosen.map((name) => targets[name]()));
