import { existsSync } from 'node:fs';
import { join } from 'node:path';
import treeSitter, { type Parser } from '@vscode/tree-sitter-wasm';
import pLimit from 'p-limit';

/** Beside a bundle, the build has copied the grammars. Run from source, they are in their package. */
function wasmFile(name: string): string {
  const bundled = join(__dirname, 'wasm', name);
  return existsSync(bundled)
    ? bundled
    : join(__dirname, '../../node_modules/@vscode/tree-sitter-wasm/wasm', name);
}

let runtime: Promise<void> | undefined;
const inTurn = pLimit(1);
const parsers = new Map<string, Promise<Parser>>();

async function load(grammar: string): Promise<Parser> {
  await (runtime ??= treeSitter.Parser.init({ locateFile: wasmFile }));
  const language = await treeSitter.Language.load(wasmFile(`tree-sitter-${grammar}.wasm`));
  return new treeSitter.Parser().setLanguage(language);
}

export function parserFor(grammar: string): Promise<Parser> {
  let parser = parsers.get(grammar);
  if (!parser) {
    // Grammars link into one shared runtime, so they are loaded one at a time.
    parser = inTurn(load, grammar);
    parsers.set(grammar, parser);
  }
  return parser;
}
