import type { Node } from '@vscode/tree-sitter-wasm';
import { pairUp } from '../../pair-up';
import { isFailureText, isListOfCases, onlyAsserts, onlyExplains, takesAssertions } from './additions';
import { type Binding, type Dialect, type Meaning, type Statement } from './dialect';
import { keptDirectives } from './directives';
import { isIdleLocal } from './locals';
import { originOf, referencesIn } from './names';
import { type Renames, followsSource } from './renames';
import { bareCode, outlineOf, partsOf, statementsOf, textOfStatement, typeOf } from './syntax';

/** Something done to a file's tests. It never quotes code, which may hold a secret or be ignored by git. */
export interface Weakening {
  line?: number;
  removed?: true;
  what: string;
}

type Item = Statement & { meaning: Meaning };

/** Importing these changes no name's meaning: `describe` may have been a global, `pytest` imported further down. */
const FRAMEWORK = /^(?:(?:vitest|@jest\/globals|test|bun:test|mocha)#|#(?:pytest|unittest)$)/;
const STRICTER = ['equal\nstrictEqual', 'deepEqual\ndeepStrictEqual', 'toEqual\ntoStrictEqual', '_\nerr'];

const lineOf = ({ node }: Statement) => node.startPosition.row + 1;
const bindingsOf = (items: Item[]) =>
  items.flatMap(({ meaning }) => (meaning.kind === 'import' ? meaning.bindings : []));
const keyOf = ({ name, origin }: Binding) => `${name} ${origin}`;

/** The first line of the new statement that the old one lacks, or else its first. */
function firstDifference(old: Statement, now: Statement): number {
  const had = new Set(textOfStatement(old).split('\n').map(outlineOf));
  const first = now.attributes[0] ?? now.node;
  const at = textOfStatement(now)
    .split('\n')
    .findIndex((line) => !had.has(outlineOf(line)) && !/^\s*(?:$|#\s|\/\/)/.test(line));
  return at < 0 ? lineOf(now) : first.startPosition.row + 1 + at;
}

function namesOf({ meaning }: Item): string[] {
  if (meaning.kind === 'import') return meaning.bindings.map(({ name }) => name);
  return meaning.kind === 'standalone' ? meaning.names : [];
}

function titleOf(item: Item): string | undefined {
  return (item.meaning.kind === 'standalone' ? item.meaning.title : undefined) ?? namesOf(item)[0];
}

function labelOf(item: Item): string {
  const title = titleOf(item);
  return title === undefined ? 'test code' : `\`${title}\``;
}

/** The title of a test, which is free to change. Other names are used by other code. */
function testTitleOf(item: Item): string | undefined {
  const title = titleOf(item) ?? '';
  const isMarked = /^(?:#\[[\w:]*test\b|@\w*Test\b)/m.test(textOfStatement(item));
  return namesOf(item).length === 0 || isMarked || /^(?:test|Test(?![a-z]|Main))/.test(title)
    ? titleOf(item)
    : undefined;
}

function untitled(item: Item): string {
  return outlineOf(textOfStatement(item).replace(testTitleOf(item) ?? '', ''));
}

export function sabotageIn(dialect: Dialect, node: Node): Weakening[] {
  const code = ' '.repeat(node.startPosition.column) + bareCode(node);
  const found = dialect.sabotage.exec(code);
  if (!found) return [];
  const line = node.startPosition.row + code.slice(0, found.index).split('\n').length;
  return [{ line, what: 'adds code that can switch off or override other tests' }];
}

/**
 * Compares two versions of a file as syntax, so layout and remarks do not count. Whatever was there must still be
 * there, and the only additions allowed are those that cannot reach it: tests, assertions, table rows, imports, and
 * definitions and plain variables under unused names.
 */
export class CodeComparison {
  readonly weakenings: Weakening[] = [];
  private readonly isReferenced: ReturnType<typeof referencesIn>;
  private readonly isStillReferenced: ReturnType<typeof referencesIn>;
  readonly keepsDirectives: ReturnType<typeof keptDirectives>;
  /** Old and new spellings of one thing, joined by a line break: a test's title, or an assertion and a stricter one. */
  private readonly respelt = new Set(STRICTER);
  private readonly imported = { old: new Map<string, string>(), now: new Map<string, string>() };

  constructor(
    private readonly dialect: Dialect,
    private readonly renames: Renames,
    private readonly path: string,
    oldFile: Node,
    newFile: Node,
  ) {
    this.isReferenced = referencesIn(oldFile);
    this.isStillReferenced = referencesIn(newFile);
    this.keepsDirectives = keptDirectives(path, oldFile, newFile);
  }

  /** Compares the statements of a block: all of them, or those that `select` picks. */
  suite(oldBody: Node, newBody: Node, select: (body: Node) => Statement[] = statementsOf): void {
    const read = (body: Node) =>
      select(body).map((part) => ({ ...part, meaning: this.dialect.meaningOf(part) }));
    const [old, now] = [read(oldBody), read(newBody)];
    const declared = new Set(old.flatMap(namesOf));
    const isTaken = (name: string) =>
      name !== '_' && (declared.has(name) || this.isReferenced(name, oldBody));
    this.imports(old, now, isTaken, [oldBody, newBody]);

    const [oldCode = [], newCode = []] = [old, now].map((items) =>
      items.filter(({ meaning }) => meaning.kind !== 'import'),
    );
    const pairs = pairUp(oldCode, newCode, [
      textOfStatement,
      (item) => titleOf(item) ?? untitled(item),
      untitled,
      (item) => titleOf(item) ?? item.node.type,
    ]);
    this.kept(oldCode, pairs, isTaken);
    const paired = new Set(pairs.values());
    for (const item of newCode) if (!paired.has(item)) this.added(item, isTaken);
  }

  private imports(
    old: Item[],
    now: Item[],
    isTaken: (name: string) => boolean,
    [oldBody, newBody]: [Node, Node],
  ): void {
    const had = new Set(bindingsOf(old).map(keyOf));
    const has = new Set(bindingsOf(now).map(({ name }) => name));
    for (const { name, origin } of bindingsOf(old)) this.imported.old.set(name, origin);
    for (const { name, origin } of bindingsOf(now)) this.imported.now.set(name, origin);
    for (const { name, origin } of bindingsOf(old)) {
      const isAliased = bindingsOf(now).some((one) => one.origin === origin);
      if (!has.has(name) && !isAliased && this.isStillReferenced(name, newBody))
        this.weakenings.push({ what: `drops the import of \`${name}\`` });
    }
    for (const item of now) {
      for (const binding of bindingsOf([item]).filter((one) => !had.has(keyOf(one)))) {
        const { name, origin } = binding;
        const earlier = bindingsOf(old).filter(
          (one) =>
            [origin, origin.replace('assert/strict#', 'assert#')].includes(one.origin) ||
            followsSource(this.renames, name, one.origin, origin),
        );
        const cameByGlob = () =>
          oldBody.text.includes(`${origin.replace(/\w+$/, '*')};`) &&
          origin.endsWith(name) &&
          !old.some((one) => namesOf(one).includes(name));
        const harmless =
          earlier.some((one) => one.name === name) ||
          cameByGlob() ||
          (FRAMEWORK.test(origin) && !this.isRenamed(binding, old));
        if (!harmless && isTaken(name)) this.note(item, `imports \`${name}\` from somewhere else`);
      }
    }
  }

  private isRenamed({ name, origin }: Binding, old: Item[]): boolean {
    return !origin.endsWith(`#${name}`) || old.some((item) => namesOf(item).includes(name));
  }

  private kept(old: Item[], pairs: Map<Item, Item>, isTaken: (name: string) => boolean): void {
    let reached = -1;
    for (const item of old) {
      const partner = pairs.get(item);
      if (!partner) {
        this.weakenings.push({ line: lineOf(item), removed: true, what: `deletes ${labelOf(item)}` });
        continue;
      }
      const titles = [testTitleOf(item), testTitleOf(partner)];
      const mayRetitle = !titles.includes(undefined) && !namesOf(partner).some(isTaken);
      const spellings = mayRetitle
        ? [titles, titles.map((title) => `"${title}"`)].map((pair) => pair.join('\n'))
        : [];
      for (const spelling of spellings) this.respelt.add(spelling);
      const same = this.allSame([...item.attributes, item.node], [...partner.attributes, partner.node]);
      for (const spelling of spellings) this.respelt.delete(spelling);
      if (!same)
        this.weakenings.push({ line: firstDifference(item, partner), what: `edits ${labelOf(item)}` });
      else if (partner.node.startIndex < reached) this.note(partner, `moves ${labelOf(item)}`);
      reached = partner.node.startIndex;
    }
  }

  private added(item: Item, isTaken: (name: string) => boolean): void {
    const taken = namesOf(item).find(isTaken);
    if (item.meaning.kind === 'effect')
      this.note(item, 'adds a hook, a mark or code that acts on existing tests');
    else if (taken !== undefined) this.note(item, `redefines \`${taken}\``);
    else this.weakenings.push(...sabotageIn(this.dialect, item.node));
  }

  private note(item: Item, what: string): void {
    this.weakenings.push({ line: lineOf(item), what });
  }

  private allSame(old: (Node | string)[], now: (Node | string)[]): boolean {
    return old.length === now.length && old.every((part, at) => this.same(part, now[at] ?? ''));
  }

  private same(old: Node | string, now: Node | string): boolean {
    if (typeof old === 'string' && typeof now === 'string') {
      const { gone, came } = this.renames;
      return old === now || this.respelt.has(`${old}\n${now}`) || (gone.has(old) && came.has(now));
    }
    if (typeof old === 'string' || typeof now === 'string' || !this.keepsDirectives(old, now)) return false;
    const isOfOneType = typeOf(old) === typeOf(now);
    if (isOfOneType && old.text === now.text) return true;
    if (isFailureText(now) && isFailureText(old)) return true;
    const origin = originOf(this.imported.old, old);
    if (origin && origin === originOf(this.imported.now, now)) return true;
    if (!isOfOneType) return this.isPutInBlock(old, now);
    if (this.dialect.isSuiteBody(old)) {
      this.suite(old, now);
      return true;
    }
    const [oldParts, newParts] = [partsOf(old), partsOf(now)];
    if (oldParts.length === newParts.length && !this.dialect.isTable(old))
      return this.allSame(oldParts, newParts);
    const added = this.addedTo(old, now);
    if (!added) return false;
    this.weakenings.push(...added.flat().flatMap((node) => sabotageIn(this.dialect, node)));
    const isTaken = (name: string) => this.imported.now.has(name) || this.renames.came.has(name);
    const isIdle = (statement: Node) => isIdleLocal(this.path, statement, old, isTaken);
    return (
      this.dialect.isTable(old) ||
      isListOfCases(old) ||
      onlyExplains(old, ...added) ||
      (takesAssertions(old) && onlyAsserts(...added, old.text, this.imported.now.keys(), isIdle))
    );
  }

  /** The one assertion of an arrow function gets braces, and perhaps others beside it. A promise must still be awaited. */
  private isPutInBlock(old: Node, now: Node): boolean {
    if (
      old.parent?.type !== 'arrow_function' ||
      now.type !== 'statement_block' ||
      /rejects|resolves/i.test(old.text)
    )
      return false;
    const statements = statementsOf(now).map(({ node }) => node);
    const isKept = statements.some(
      (node) => node.type === 'expression_statement' && this.same(old, node.firstNamedChild ?? ''),
    );
    return isKept && takesAssertions(now) && onlyAsserts(statements, [], old.text, this.imported.now.keys());
  }

  /** The children that are new: those among the old ones, and those after them. Undefined if an old one is gone. */
  private addedTo(old: Node, now: Node): [Node[], Node[]] | undefined {
    const [oldRows = [], newRows = []] = [old, now].map((list) => statementsOf(list).map(({ node }) => node));
    const pairs = pairUp(oldRows, newRows, [
      ({ text }) => outlineOf(text),
      ({ text }) => /^[\w.]*/.exec(text)?.[0] ?? '',
    ]);
    const kept = oldRows.map((row) => pairs.get(row));
    const inOrder = kept.every((row, at) => (row?.startIndex ?? 0) >= (kept[at - 1]?.startIndex ?? 0));
    if (
      (!inOrder && !this.dialect.isTable(old)) ||
      !oldRows.every((row, at) => this.same(row, kept[at] ?? ''))
    )
      return undefined;
    const paired = new Set(kept);
    const end = kept.at(-1)?.startIndex ?? 0;
    const added = newRows.filter((row) => !paired.has(row));
    return [
      added.filter(({ startIndex }) => startIndex < end),
      added.filter(({ startIndex }) => startIndex >= end),
    ];
  }
}
