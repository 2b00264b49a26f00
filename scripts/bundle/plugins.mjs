import { build } from 'esbuild';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { compileFunction } from 'node:vm';

const BUILT_IN_FILES = resolve('core/spec/built-in-files.ts');

export const BASE_OPTIONS = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  external: ['vscode'],
  // This build of `yaml` can be tree-shaken, and does not read `process.env` for every token.
  alias: { yaml: resolve('node_modules/yaml/browser/index.js') },
  // Libraries pass it to `createRequire`, which takes a path too.
  define: { 'import.meta.url': '__filename' },
  logLevel: 'warning',
};

async function readBuiltInFiles() {
  const { outputFiles } = await build({ ...BASE_OPTIONS, entryPoints: [BUILT_IN_FILES], write: false });
  const module = {};
  const run = compileFunction(outputFiles[0].text, ['module', 'require', '__dirname']);
  run(module, createRequire(import.meta.url), resolve('core/spec'));
  return JSON.stringify(module.exports.readBuiltInFiles());
}

let builtInFiles;

/** Puts the built-in specs into a bundle, already read. */
export const embedBuiltInSpecs = {
  name: 'embed-built-in-specs',
  setup(bundler) {
    bundler.onLoad({ filter: /built-in-files\.ts$/ }, async () => {
      const json = await (builtInFiles ??= readBuiltInFiles());
      return { contents: `export const readBuiltInFiles = () => JSON.parse(${JSON.stringify(json)});` };
    });
  },
};

const OWN_REQUIRE = 'var require = createRequire(getCurrentScriptUrl());';

/** tree-sitter declares a `require` of its own, which would hide the one that its `import()` is compiled to. */
export const unshadowRequire = {
  name: 'unshadow-require',
  setup(bundler) {
    bundler.onLoad({ filter: /tree-sitter-wasm[\\/]wasm[\\/]tree-sitter\.js$/ }, async ({ path }) => {
      const source = await readFile(path, 'utf8');
      if (!source.includes(OWN_REQUIRE))
        throw new Error(`${path} has changed: see whether this plugin is still needed.`);
      return { contents: source.replace(OWN_REQUIRE, '') };
    });
  },
};

/** The protocol's libraries require these at once and seldom use them. Loading them delays the first answer. */
export const deferBuiltIns = {
  name: 'defer-built-ins',
  setup(bundler) {
    bundler.onResolve({ filter: /^(?:crypto|child_process)$/ }, ({ path, kind }) =>
      kind === 'require-call' ? { path, namespace: 'deferred' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'deferred' }, ({ path }) => ({
      contents: `module.exports = new Proxy({}, { get: (_, name) => name === '__esModule' || require('node:${path}')[name] });`,
    }));
  },
};

/** Leaves out every command but one, for a bundle that is started only for that command. */
export const onlyCommand = (name) => ({
  name: 'only-command',
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\/commands\// }, ({ path }) =>
      path === `./commands/${name}` ? undefined : { path, external: true },
    );
  },
});

/** Has `import()` load these source files from chunks that are built already. */
export const useChunks = (chunkOf) => ({
  name: 'use-chunks',
  setup(bundler) {
    bundler.onResolve({ filter: /^\./ }, ({ path, kind, resolveDir }) => {
      const source = Object.keys(chunkOf).find((file) => resolve(file) === resolve(resolveDir, `${path}.ts`));
      return source && kind === 'dynamic-import'
        ? { path: `./${chunkOf[source]}`, external: true }
        : undefined;
    });
  },
});
