// Compares the symbol index with independent tools: `npm run bench -- symbols --typescript=FOLDER REPOSITORY…`.
// FOLDER is an installed `typescript` package that has the compiler API. Needs python3, go and universal-ctags.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { listFiles } from '../../core/git/files';
import { lastName, ownerOf } from '../../core/symbols/nearest-name';
import { SymbolIndex } from '../../core/symbols/symbol-index';
import { listTypeScript } from './listers/typescript';
import { printTable } from './measure';

const { values, positionals } = parseArgs({
  options: { typescript: { type: 'string' }, verbose: { type: 'boolean' } },
  allowPositionals: true,
});
const FALSE_NAMES = 1000;

const run = (root, paths, command, ...args) =>
  execFileSync(command, args, { cwd: root, input: paths.join('\n'), encoding: 'utf8', maxBuffer: 2 ** 28 })
    .split('\n')
    .filter(Boolean);
const pairs = (lines) => lines.map((line) => line.split('\t'));
const lister = (name) => resolve('test/bench/listers', name);
const compiler = (root, paths) =>
  listTypeScript(createRequire(__filename)(resolve(values.typescript)), root, paths);

/** ctags puts an anonymous class's members in the method around it, so those go by their bare names. */
const ctags = (root, paths) =>
  run(root, paths, 'ctags', '--output-format=json', '-L', '-', '-f', '-')
    .map((line) => JSON.parse(line))
    .filter(({ kind }) => !['package', 'implementation'].includes(kind))
    .map(({ path, name, scope, scopeKind }) => [
      path,
      scope && !['method', 'function'].includes(scopeKind) ? `${scope.split(/::|\./).at(-1)}.${name}` : name,
    ]);

const LANGUAGES = [
  { name: 'TypeScript', files: /\.[cm]?ts$/, list: compiler },
  { name: 'TSX', files: /\.tsx$/, list: compiler },
  { name: 'JavaScript', files: /\.[cm]?jsx?$/, list: compiler },
  {
    name: 'Python',
    files: /\.py$/,
    list: (root, paths) => pairs(run(root, paths, 'python3', lister('python.py'))),
  },
  {
    name: 'Go',
    files: /\.go$/,
    list: (root, paths) => pairs(run(root, paths, 'go', 'run', lister('go.go'))),
  },
  { name: 'Rust', files: /\.rs$/, list: ctags },
  { name: 'Java', files: /\.java$/, list: ctags },
];

const evenly = (items, count) =>
  items.filter(
    (_, at) => Math.floor((at * count) / items.length) !== Math.floor(((at - 1) * count) / items.length),
  );

/**
 * Names that are no definition, chosen without the index's help: a word whose every appearance in a file is a call
 * or in a comment, a definition with two letters swapped, and one type's member under another type.
 */
function falseNames(root, definitions) {
  const kinds = { mentioned: [], misspelt: [], misplaced: [] };
  for (const path of new Set(definitions.map(([file]) => file))) {
    const text = readFileSync(join(root, path), 'utf8');
    const names = definitions.filter(([file]) => file === path).map(([, name]) => name);
    const words = (source) => new Set(source.match(/[A-Za-z_]\w{2,}/g));
    const elsewhere = words(
      text.replace(/^\s*(?:\/\/|# |\* ).*|(?:\.|= |return )(?!function|async)\w+\(/gm, ' '),
    );
    const listed = new Set(names.map(lastName));
    for (const word of words(text))
      if (!elsewhere.has(word) && !listed.has(word)) kinds.mentioned.push([path, word]);
    for (const name of names) {
      const swapped = name.replace(/(\w)(\w)(\w)$/, '$2$1$3');
      if (!text.includes(lastName(swapped))) kinds.misspelt.push([path, swapped]);
    }
    const members = names.filter(ownerOf);
    members.forEach((member, at) => {
      const moved = `${ownerOf(members.at(-at - 1))}.${lastName(member)}`;
      const isUnique = text.split(lastName(member)).length === 2;
      if (isUnique && !names.some((name) => name.endsWith(moved))) kinds.misplaced.push([path, moved]);
    });
  }
  const misplaced = evenly(kinds.misplaced, FALSE_NAMES / 10);
  const misspelt = evenly(kinds.misspelt, FALSE_NAMES * 0.4);
  return [
    ...misplaced,
    ...misspelt,
    ...evenly(kinds.mentioned, FALSE_NAMES - misplaced.length - misspelt.length),
  ];
}

async function tally(index, names, expected) {
  const counts = { defined: 0, absent: 0, unknown: 0 };
  for (const [path, name] of names) {
    const { kind, reason = '' } = await index.lookUp(path, name);
    counts[kind]++;
    if (values.verbose && kind !== expected)
      console.log(`expected ${expected}, ${kind}: ${path} ${name} ${reason}`);
  }
  return counts;
}

async function main() {
  const rows = [];
  for (const root of positionals) {
    const files = await listFiles(root);
    for (const language of LANGUAGES) {
      const paths = files.filter((path) => language.files.test(path));
      if (paths.length < 20) continue;
      const definitions = language.list(root, paths).filter(([, name]) => !name.split('.').includes('_'));
      const invented = falseNames(root, definitions);
      const index = new SymbolIndex(root);
      const [real, unreal] = [
        await tally(index, definitions, 'defined'),
        await tally(index, invented, 'absent'),
      ];
      rows.push({
        Repository: basename(root),
        Language: language.name,
        Definitions: definitions.length,
        'Resolve, %': ((100 * real.defined) / definitions.length).toFixed(2),
        Unchecked: real.unknown,
        Refused: real.absent,
        'False names': invented.length,
        'That resolve': unreal.defined,
        'Left unchecked': unreal.unknown,
      });
    }
  }
  printTable('The symbol index against independent tools', rows);
}

void main();
