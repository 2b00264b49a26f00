// `yaml` passes every token up a chain of nested generators, which V8 runs and compiles slowly: about a third of
// the cost of checking a catalogue. In the bundles of `check` and the server, the same code collects its tokens in
// an array instead. `core/spec/yaml/eager.test.ts` holds the two to the same results, and
// package.json pins the version whose source this rewrites.
import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';

/** The generator methods that `core/spec/yaml/scan.ts` calls. They give arrays. */
const ENTRY_POINTS = { Lexer: ['lex'], Parser: ['next', 'end'] };

function eager(source, name) {
  const plain = source
    .replace(/^ {4}\*(?=\w+\()/gm, '    ')
    .replaceAll('yield* this.', 'this.')
    .replace(/^( +)yield (.+);$/gm, '$1this.yielded.push($2);')
    .replace(/^( +)yield (\{\n[^]*?\n\1\});$/gm, '$1this.yielded.push($2);');
  const methods = ENTRY_POINTS[name].map(
    (method) => `${method}(source) { this.yielded = []; super.${method}(source); return this.yielded; }`,
  );
  // A `yield` that was missed is a syntax error outside a generator, and so stops the build.
  return plain.replace(
    `export { ${name} };`,
    `class Eager${name} extends ${name} { ${methods.join('\n')} }\nexport { Eager${name} as ${name} };`,
  );
}

const REWRITES = {
  'lexer.js': (source) => eager(source, 'Lexer'),
  'parser.js': (source) => eager(source, 'Parser'),
  // `defineProperty` leaves optimised code, once for every node.
  'Node.js': (source) =>
    source.replace('Object.defineProperty(this, NODE_TYPE, { value: type })', 'this[NODE_TYPE] = type'),
  'Collection.js': (source) =>
    source.replace(/Object\.defineProperty\(this, 'schema', [^]*?\}\)/, 'this.schema = schema'),
  'Pair.js': (source) =>
    source.replace('Object.defineProperty(this, NODE_TYPE, { value: PAIR })', 'this[NODE_TYPE] = PAIR'),
};

export const eagerYaml = {
  name: 'eager-yaml',
  setup(bundler) {
    const filter =
      /yaml[\\/]browser[\\/]dist[\\/](?:parse[\\/](?:lexer|parser)|nodes[\\/](?:Node|Collection|Pair))\.js$/;
    bundler.onLoad({ filter }, async ({ path }) => ({
      contents: REWRITES[basename(path)](await readFile(path, 'utf8')),
    }));
  },
};
