import type { Node } from '@vscode/tree-sitter-wasm';
import { childrenOf } from '../../symbols/language';
import { type Binding, type Dialect, type Meaning, type Statement } from './dialect';
import { referencesIn } from './names';
import { pairUp } from './pairing';
import { bareCode, partsOf, statementsOf, textOfStatement } from './syntax';

/** Something done to a file's tests. It never quotes code, which may hold a secret or be ignored by git. */
export interface Weakening {
  line?: number;
  removed?: true;
  what: string;
}

type Item = Statement & { meaning: Meaning };

/** Importing these changes no name's meaning: `describe` may have been a global, `pytest` imported further down. */
const FRAMEWORK = /^(?:(?:vitest|@jest\/globals|test|bun:test|mocha)#|#(?:pytest|unittest)$)/;

const lineOf = ({ node }: Statement) => node.startPosition.row + 1;
const bindingsOf = (items: Item[]) =>
  items.flatMap(({ meaning }) => (meaning.kind === 'import' ? meaning.bindings : []));
const keyOf = ({ name, origin }: Binding) => `${name} ${origin}`;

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

export function sabotageIn(dialect: Dialect, node: Node): Weakening[] {
  const code = bareCode(node);
  const found = dialect.sabotage.exec(code);
  if (!found) return [];
  const line = node.startPosition.row + code.slice(0, found.index).split('\n').length;
  return [{ line, what: 'adds code that can switch off or override other tests' }];
}

/**
 * Compares two versions of a file as syntax, so layout and comments do not count. Whatever was there must still be
 * there, and the only additions allowed are those that cannot reach it: tests, table rows, imports and
 * definitions under unused names.
 */
export class CodeComparison {
  readonly weakenings: Weakening[] = [];
  private readonly isReferenced: ReturnType<typeof referencesIn>;

  constructor(
    private readonly dialect: Dialect,
    oldFile: Node,
  ) {
    this.isReferenced = referencesIn(oldFile);
  }

  /** Compares the statements of a block: all of them, or those that `select` picks. */
  suite(oldBody: Node, newBody: Node, select: (body: Node) => Statement[] = statementsOf): void {
    const read = (body: Node) =>
      select(body).map((part) => ({ ...part, meaning: this.dialect.meaningOf(part) }));
    const [old, now] = [read(oldBody), read(newBody)];
    const declared = new Set(old.flatMap(namesOf));
    const isTaken = (name: string) =>
      name !== '_' && (declared.has(name) || this.isReferenced(name, oldBody));
    this.imports(old, now, isTaken, oldBody);

    const [oldCode = [], newCode = []] = [old, now].map((items) =>
      items.filter(({ meaning }) => meaning.kind !== 'import'),
    );
    const pairs = pairUp(oldCode, newCode, [textOfStatement, (item) => titleOf(item) ?? item.node.type]);
    this.kept(oldCode, pairs);
    const paired = new Set(pairs.values());
    for (const item of newCode) if (!paired.has(item)) this.added(item, isTaken);
  }

  private imports(old: Item[], now: Item[], isTaken: (name: string) => boolean, oldBody: Node): void {
    const had = new Set(bindingsOf(old).map(keyOf));
    const has = new Set(bindingsOf(now).map(({ name }) => name));
    for (const { name } of bindingsOf(old)) {
      if (!has.has(name) && this.isReferenced(name, oldBody))
        this.weakenings.push({ what: `drops the import of \`${name}\`` });
    }
    for (const item of now) {
      for (const binding of bindingsOf([item])) {
        const harmless =
          had.has(keyOf(binding)) || (FRAMEWORK.test(binding.origin) && !this.isRenamed(binding, old));
        if (!harmless && isTaken(binding.name))
          this.note(item, `imports \`${binding.name}\` from somewhere else`);
      }
    }
  }

  private isRenamed({ name, origin }: Binding, old: Item[]): boolean {
    return !origin.endsWith(`#${name}`) || old.some((item) => namesOf(item).includes(name));
  }

  private kept(old: Item[], pairs: Map<Item, Item>): void {
    let reached = -1;
    for (const item of old) {
      const partner = pairs.get(item);
      if (!partner) {
        this.weakenings.push({ line: lineOf(item), removed: true, what: `deletes ${labelOf(item)}` });
        continue;
      }
      const same = this.allSame([...item.attributes, item.node], [...partner.attributes, partner.node]);
      if (!same) this.note(partner, `edits ${labelOf(item)}`);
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
    if (typeof old === 'string' || typeof now === 'string') return old === now;
    if (old.type !== now.type) return false;
    if (old.text === now.text) return true;
    if (this.dialect.isTable(old)) return this.keepsRows(old, now);
    if (!this.dialect.isSuiteBody(old)) return this.allSame(partsOf(old), partsOf(now));
    this.suite(old, now);
    return true;
  }

  private keepsRows(old: Node, now: Node): boolean {
    const [oldRows = [], newRows = []] = [old, now].map((table) =>
      childrenOf(table).filter(({ type }) => !type.endsWith('comment')),
    );
    this.weakenings.push(...sabotageIn(this.dialect, now));
    return pairUp(oldRows, newRows, [({ text }) => text]).size === oldRows.length;
  }
}
