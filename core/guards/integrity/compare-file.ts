import type { Node } from '@vscode/tree-sitter-wasm';
import { field } from '../../symbols/language';
import { languageOf } from '../../symbols/languages';
import { withTrees } from '../../symbols/trees';
import { CodeComparison, type Weakening, sabotageIn } from './compare-code';
import { compareLines } from './compare-lines';
import { type Dialect, type Statement } from './dialect';
import { go } from './go';
import { java } from './java';
import { javascript } from './javascript';
import { python } from './python';
import type { Renames } from './renames';
import { isTestItem, rust } from './rust';
import { statementsOf } from './syntax';
import { compareTypeTests } from './type-tests';

const DIALECTS = [javascript, python, go, rust, java];
const MAX_CHARACTERS = 4 * 2 ** 20;

type Inspect = (dialect: Dialect, old: Node, now: Node) => Weakening[];

/** Undefined for a language with no grammar here. */
async function inspect(
  path: string,
  before: string,
  after: string,
  use: Inspect,
): Promise<Weakening[] | undefined> {
  const dialect = DIALECTS.find(({ files }) => files.test(path));
  const grammar = languageOf(path)?.grammar;
  if (!dialect || !grammar) return undefined;
  const fits = Math.max(before.length, after.length) <= MAX_CHARACTERS;
  const found = fits && (await withTrees(grammar, (parse) => use(dialect, parse(before), parse(after))));
  return found || [{ what: 'is too large or too deeply nested to compare' }];
}

function comparing(path: string, renames: Renames, select?: (body: Node) => Statement[]): Inspect {
  return (dialect, old, now) => {
    const comparison = new CodeComparison(dialect, renames, path, old, now);
    comparison.suite(old, now, select);
    if (!select && !comparison.keepsDirectives(old, now))
      comparison.weakenings.push({ what: 'changes a comment that says how its tests are run' });
    return comparison.weakenings;
  };
}

export async function compareTestFile(
  path: string,
  before: string,
  after: string,
  renames: Renames,
): Promise<Weakening[]> {
  const found = await inspect(path, before, after, comparing(path, renames));
  return found ? [...found, ...compareTypeTests(before, after)] : compareLines(path, before, after);
}

/** A new test file may hold anything but what reaches the tests of other files. */
export async function inspectNewTestFile(path: string, text: string): Promise<Weakening[]> {
  const sign = DIALECTS.find(({ files }) => files.test(path))?.sabotage;
  const asText = text.replace(/"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`|\/\*[^]*?\*\//g, (found) =>
    found.startsWith('/') ? '' : '""',
  );
  if (!sign?.test(text) && !sign?.test(asText)) return [];
  return (await inspect(path, '', text, (dialect, _, now) => sabotageIn(dialect, now))) ?? [];
}

/** Every test in its folder loads such a file, so even a new one may only define things, and none that skips. */
export async function compareSharedSetup(
  path: string,
  before: string,
  after: string,
  renames: Renames,
): Promise<Weakening[]> {
  const skips = (text: string) => text.match(/\b(?:skip|skipif|importorskip|xfail|SkipTest)\b/g)?.length ?? 0;
  const found = await compareTestFile(path, before, after, renames);
  return found.length === 0 && skips(after) > skips(before) ? [{ what: 'adds a way to skip tests' }] : found;
}

function testItems(body: Node): Statement[] {
  return statementsOf(body).flatMap((statement) => {
    const { node } = statement;
    if (isTestItem(statement) || node.text.startsWith('#![cfg(')) return statement;
    const inner = node.type === 'mod_item' ? field(node, 'body') : undefined;
    return inner ? testItems(inner) : [];
  });
}

/** A Rust file from the end of the item before its first test or `#![cfg]`. */
function fromFirstTest(text: string): string {
  const first = text.search(/#\[[^\]\n]{0,200}test|#!\[cfg\(/);
  if (first < 0) return '';
  return text.slice(Math.max(text.lastIndexOf('}\n', first), text.lastIndexOf(';\n', first)) + 1);
}

/** Rust keeps tests in its source files, where everything else is free to change. */
export async function compareInlineTests(
  path: string,
  before: string,
  after: string,
  renamed: () => Promise<Renames>,
): Promise<Weakening[]> {
  if (!rust.files.test(path) || fromFirstTest(before) === fromFirstTest(after)) return [];
  return (await inspect(path, before, after, comparing(path, await renamed(), testItems))) ?? [];
}
