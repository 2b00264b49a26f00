// Whether a change edits anything that one test may run, going by imports and by the names that code uses.
import { posix } from 'node:path';
import type { Change } from '../../change/change';
import { isCode, isProse } from '../../change/role';
import { isFunction, nameOf } from '../../guards/doubts/code';
import { once, oncePer } from '../../remember';
import { modulesIn } from '../../symbols/modules';
import { escaped } from '../../testing/names';
import { isTestFile } from '../../testing/paths';
import type { Failure } from '../../testing/types';
import { type Syntax, isNamedTest, spans } from './loops';
import { type Piece, piecesOf, wordsOf } from './pieces';

type Places = Failure['locations'];

/** A test that imports more files than this is taken to reach all source. */
const MOST_FILES = 300;
/** So is one that starts a program. */
const STARTS_PROGRAM =
  /(?<!::)\b(?:execa|spawn(?:Sync)?|exec(?:File|Sync|FileSync)|subprocess\.\w+|exec\.Command\w*|Command::\w+|ProcessBuilder)\(/;

/** A test file's text without its other tests. */
async function ownText(file: string, own: number[], syntax: Syntax): Promise<string> {
  const lines = (await syntax.read(file)).split('\n');
  for (const code of await syntax.nodesOf(file)) {
    const isTest = isFunction(code)
      ? /^test/i.test(nameOf(code)) || /^@\w*Test\b/.test(code.text)
      : isNamedTest(code);
    if (isTest && !own.some((line) => spans(code, line))) lines.fill('', code.line - 1, code.lastLine);
  }
  return lines.join('\n');
}

/** Go and Java need no import within a package, and pytest none of a `conftest.py`. */
function unimported(file: string, paths: string[]): string[] {
  const folderOf = (path: string) => posix.dirname(`/${path}`).replace('/src/main/', '/src/test/');
  if (/\.(?:go|java)$/.test(file))
    return paths.filter((path) => path.endsWith(posix.extname(file)) && folderOf(path) === folderOf(file));
  const isAbove = (path: string) => file.startsWith(path.slice(0, -'conftest.py'.length));
  return file.endsWith('.py') ? paths.filter((path) => path.endsWith('conftest.py') && isAbove(path)) : [];
}

/** A package of a JavaScript workspace is imported by a name, which is usually its folder's. */
function inPackage(module: string, paths: string[]): string[] {
  const name = /^(?:@[\w-]+\/)?([\w-]+)$/.exec(module)?.[1];
  const manifest = name && paths.find((path) => `/${path}`.endsWith(`/${name}/package.json`));
  const folder = manifest && `${posix.dirname(manifest)}/`;
  return folder ? paths.filter((path) => path.startsWith(folder) && isCode(path) && !isTestFile(path)) : [];
}

function used(pieces: Piece[]): Set<string> {
  const [texts, words] = [new Set<string>(), new Set<string>()];
  for (let size = -1; size < texts.size;) {
    size = texts.size;
    for (const { names, text } of pieces) {
      if (texts.has(text) || (names.length > 0 && !names.some((name) => words.has(name)))) continue;
      texts.add(text);
      for (const word of wordsOf(text)) words.add(word);
    }
  }
  return texts;
}

/** Gives the code that the test at some places may run, on one side of a change. Undefined if that cannot be told. */
export function reachIn(syntax: Syntax) {
  const finder = once(async () => modulesIn(await syntax.paths()));
  async function read(file: string, own: number[] = []) {
    const text = await (own.length > 0 ? ownText(file, own, syntax) : syntax.read(file));
    const { pieces, imports } = await piecesOf(file, text, own);
    const [find, paths] = [await finder(), await syntax.paths()];
    const imported = imports.flatMap((module) => [...find(module, file), ...inPackage(module, paths)]);
    return { pieces, leadsTo: [...imported, ...unimported(file, paths)] };
  }
  const readWhole = oncePer((file: string) => read(file));
  return async (places: Places): Promise<Set<string> | undefined> => {
    const files = new Set(places.map(({ file }) => file));
    const all: Piece[][] = [];
    for (const file of files) {
      if (files.size > MOST_FILES) return undefined;
      const own = places.flatMap((place) => (place.file === file ? place.line : []));
      const { pieces, leadsTo } = await (own.length > 0 ? read(file, own) : readWhole(file));
      all.push(pieces);
      for (const other of leadsTo) files.add(other);
    }
    const texts = used(all.flat());
    return [...files].every(isTestFile) || [...texts].some((text) => STARTS_PROGRAM.test(text))
      ? undefined
      : texts;
  };
}

/** `before` and `after` are what one test may run on each side. A file that this code names, such as data, counts too. */
export function isReached({ files }: Change, before?: Set<string>, after?: Set<string>): boolean {
  const edited = files.filter((file) => file.role !== 'output' && !isProse(file));
  if (!before || !after) return edited.some((file) => file.before || file.role !== 'test');
  const code = [...after];
  const all = code.join('\n');
  const isNamed = (path: string) =>
    new RegExp(`(?<![\\w-])${escaped(posix.basename(path))}(?!\\w)`).test(all);
  return (
    before.size !== after.size ||
    code.some((text) => !before.has(text)) ||
    edited.some(({ path }) => isNamed(path))
  );
}
