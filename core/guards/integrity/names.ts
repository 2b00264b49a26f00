import type { Node } from '@vscode/tree-sitter-wasm';
import { field, within } from '../../symbols/language';
import { groupBy } from '../../group-by';

export const NAME_TYPES = [
  'identifier',
  'type_identifier',
  'package_identifier',
  'shorthand_property_identifier',
  'shorthand_property_identifier_pattern',
  // The grammars set these apart, but JavaScript or Go lets code redefine them.
  'undefined',
  'nil',
  'true',
  'false',
  'iota',
];
const DECLARES_A_LOCAL =
  /^(?:variable_declarator|assignment|for_statement|for_in_statement|let_declaration|object_pattern|array_pattern|pattern_list)$/;
const FUNCTION = /function|method_declaration/;

const contains = (outer: Node, inner: Node) =>
  outer.startIndex <= inner.startIndex && inner.endIndex <= outer.endIndex;

/** False for the `b` of `a.b`, `f(b=1)`, `from b import` and `def b`, which a new definition of `b` does not reach. */
function isReference(name: Node): boolean {
  const before = name.previousSibling;
  if (name.parent?.previousSibling?.type === 'from') return false;
  if (before?.text === '.' || before?.text === '::')
    return /^(?:self|cls|this)$/.test(before.previousSibling?.text ?? '');
  return field(name.parent, 'name')?.id !== name.id || /invocation|parameter/.test(name.parent?.type ?? '');
}

/** The function in which this occurrence makes the name a local one. */
function localScope(name: Node): Node | undefined {
  const { parent } = name;
  if (!parent || !DECLARES_A_LOCAL.test(parent.type)) return undefined;
  if ([field(parent, 'right'), field(parent, 'value')].some((value) => value?.id === name.id))
    return undefined;
  let scope: Node | null = parent;
  while (scope && !FUNCTION.test(scope.type)) scope = scope.parent;
  return scope ?? undefined;
}

/** Those of the nodes, which come in the order of the text, that none of the scopes holds. */
function outside(nodes: Node[], scopes: Node[]): Node[] {
  const ahead = scopes.toSorted((a, b) => b.startIndex - a.startIndex);
  let coveredTo = 0;
  return nodes.filter(({ startIndex }) => {
    while ((ahead.at(-1)?.startIndex ?? Infinity) <= startIndex)
      coveredTo = Math.max(coveredTo, ahead.pop()?.endIndex ?? 0);
    return startIndex >= coveredTo;
  });
}

/** Answers whether the code in a block of this file would see a new definition of a name made in that block. */
export function referencesIn(file: Node): (name: string, block: Node) => boolean {
  let occurrences: Map<string, Node[]> | undefined;
  return (name, block) => {
    occurrences ??= groupBy(within(file, ...NAME_TYPES), ({ text }) => text);
    const inBlock = (occurrences.get(name) ?? []).filter((node) => contains(block, node));
    const locals = inBlock
      .flatMap((node) => localScope(node) ?? [])
      .filter((scope) => contains(block, scope));
    return outside(inBlock, locals).some(isReference);
  };
}

/** What an imported name, or a member of one, stands for. `cart.total` and a `total` taken from `cart` are one. */
export function originOf(imported: Map<string, string>, { text }: Node): string | undefined {
  const [, name = '', members = ''] = /^(\w+)((?:\.\w+)*)$/.exec(text) ?? [];
  const origin = imported.get(name)?.replace(/^#|#(?:namespace_import)?$/, '');
  return origin && origin.replace(/#\.?/, '.') + members;
}
