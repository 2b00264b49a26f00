// A new local variable that the old code of a test cannot notice.
import type { Node } from '@vscode/tree-sitter-wasm';
import { childrenOf, field, within } from '../../symbols/language';
import { NAME_TYPES } from './names';
import { bareCode } from './syntax';

const DECLARES = /^(?:(?:short_var|let)_declaration|(?:var|const|type)_spec|variable_declarator|assignment)$/;
const HOLDS_DECLARATIONS =
  /^(?:(?:lexical|(?:local_)?variable|var|const|type)_declaration|var_spec_list|expression_statement)$/;
const FUNCTION = /function|func_literal|method|lambda|closure/;
/** Where an error is swallowed, a value that cannot be worked out would cut the test short. */
const SWALLOWS = /\b(?:catch|except|recover|suppress)\b/;

const SCALAR =
  /^(?:true|false|null|nil|none|undefined|iota|number|integer|float|regex|(?!func|composite)\w+_literal)$/;
const HAS_NO_VALUE = /comment$|_type$|^(?:dimensions|(?:type|property|field)_identifier)$/;
const COMPOSITE =
  /^(?:array|object|pair|list|tuple|set|dictionary|array_initializer|array_creation_expression|dimensions_expr|composite_literal|literal_(?:value|element)|keyed_element|expression_list|(?:array|tuple|unary|binary|reference|parenthesized|type_conversion)_expression|(?:unary|binary)_operator|arguments|argument_list|token_tree)$/;
const CONSTANT = /^(?:None|NaN|Infinity|(?:\w+(?:\.|::))+[A-Z][A-Z_\d]+)$/;
/** Of the standard libraries. What the project's own constructors do is not known here. */
const CONSTRUCTORS: [files: RegExp, calls: RegExp][] = [
  [
    /\.[cm]?[jt]sx?$/,
    /^(?:new (?:Map|Set|Date|RegExp|Uint8Array|(?:Type|Range)?Error)|Symbol|BigInt|Buffer\.from)$/,
  ],
  [/\.py$/, /^(?:list|dict|set|frozenset|tuple|bytes|bytearray|object|int|float|range|Decimal)$/],
  [/\.go$/, /^(?:make|new|u?int\d*|float\d+|string|byte|rune|errors\.New|big\.New(?:Int|Float))$/],
  [
    /\.rs$/,
    /^(?:Some|Ok|Err|vec!|(?:String|Vec|Box|(?:Hash|BTree)(?:Map|Set))::(?:new|from)|"[^"]*"\.to_(?:string|owned))$/,
  ],
  [
    /\.java$/,
    /^(?:(?:List|Set|Map)\.of|Arrays\.asList|new (?:ArrayList|Hash(?:Map|Set)|StringBuilder|BigDecimal|Object)(?:<.*>)?)$/,
  ],
];

/** Whether working a value out runs none of the project's code. Only in Go is that sure of reading a variable. */
function isPlain(value: Node, path: string): boolean {
  const { type, text } = value;
  if (/^(?:template_)?string$/.test(type))
    return within(value, 'interpolation', 'template_substitution').length === 0;
  if (SCALAR.test(type) || CONSTANT.test(text) || HAS_NO_VALUE.test(type)) return true;
  if (path.endsWith('.go') && /^\w+(?:\.\w+)?$/.test(text)) return true;
  if (COMPOSITE.test(type))
    return !/^(?:<-|delete\b)/.test(text) && childrenOf(value).every((part) => isPlain(part, path));
  const given = type === 'macro_invocation' ? value.lastNamedChild : field(value, 'arguments');
  const [, calls] = CONSTRUCTORS.find(([files]) => files.test(path)) ?? [];
  return !!given && !!calls?.test(text.slice(0, -given.text.length)) && isPlain(given, path);
}

/** The names that a statement declares, if it does nothing else. */
function plainNames(node: Node, path: string): string[] | undefined {
  if (HOLDS_DECLARATIONS.test(node.type)) {
    const type = field(node, 'type');
    const parts = childrenOf(node).filter((part) => part.id !== type?.id && part.type !== 'modifiers');
    const names = parts.map((part) => plainNames(part, path));
    return names.every((some) => some !== undefined) ? names.flat() : undefined;
  }
  if (!DECLARES.test(node.type) || field(node, 'alternative')) return undefined;
  const value = field(node, 'value') ?? field(node, 'right');
  const names = ['name', 'left', 'pattern']
    .flatMap((key) => node.childrenForFieldName(key))
    .flatMap((target) => target?.text.split(',').map((name) => name.trim()) ?? [])
    .filter(Boolean);
  return names.every((name) => /^\w+$/.test(name)) && (!value || isPlain(value, path)) ? names : undefined;
}

/**
 * Whether a statement that is added to `block` only declares plain values, under names that the old function around it
 * does not use. `isTaken` knows the names that old code may have been respelt to.
 */
export function isIdleLocal(
  path: string,
  statement: Node,
  block: Node,
  isTaken: (name: string) => boolean,
): boolean {
  const names = plainNames(statement, path);
  if (!names?.length) return false;
  let scope = block.parent;
  while (scope && !FUNCTION.test(scope.type) && scope.type !== 'class_definition') scope = scope.parent;
  if (!scope || !FUNCTION.test(scope.type) || SWALLOWS.test(bareCode(scope))) return false;
  // Rust's format strings name variables too.
  const used = new Set([
    ...within(scope, ...NAME_TYPES).map(({ text }) => text),
    ...(scope.text.match(/(?<=\{)\w+|\b\w+(?=\$)/g) ?? []),
  ]);
  return !names.some((name) => used.has(name) || isTaken(name));
}
