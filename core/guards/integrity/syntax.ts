import type { Node } from '@vscode/tree-sitter-wasm';
import { childrenOf, within } from '../../symbols/language';
import { type Statement } from './dialect';

export const BLOCK = /^(?:block|statement_block|statement_list)$/;
const TEXT_TYPES = [
  'comment',
  'line_comment',
  'block_comment',
  'string',
  'template_string',
  'regex',
  'string_literal',
  'raw_string_literal',
  'interpreted_string_literal',
];

/** A comment or a docstring, but no doctest, and none of Go's comments that decide whether a file is compiled. */
function isRemark(node: Node): boolean {
  const { type, text } = node;
  if (type === 'expression_statement') {
    return (
      /^r?(?:"""|''')/.test(text) &&
      node.childCount === 1 &&
      node.firstChild?.type === 'string' &&
      !text.includes('>>>')
    );
  }
  return type.endsWith('comment') && !/^\/\/(?:go:build| ?\+build)\b/.test(text);
}

export function statementsOf(body: Node): Statement[] {
  const statements: Statement[] = [];
  let attributes: Node[] = [];
  for (const node of childrenOf(body)) {
    if (isRemark(node) || /^(?:empty_statement|hash_bang_line)$/.test(node.type)) continue;
    if (node.type === 'attribute_item') attributes.push(node);
    else {
      statements.push({ node, attributes });
      attributes = [];
    }
  }
  return statements;
}

export function textOfStatement({ node, attributes }: Statement): string {
  return [...attributes, node].map(({ text }) => text).join('\n');
}

/** One spelling of a string, whichever quotes it has. */
function unquoted({ type, text }: Node): string {
  return type === 'string'
    ? text.replace(/^(\w*)(["'])([^]*)\2$/, '$1"$3"').replace(/\\(["'])/g, '$1')
    : text;
}

function isTypeHint(node: Node): boolean {
  const annotates = /parameter|function|method|^assignment$/.test(node.parent?.type ?? '');
  const isPython = node.tree.rootNode.type === 'module';
  const type = /^(?::|->)$/.test(node.type) ? node.nextSibling?.type : node.type;
  return annotates && type === (isPython ? 'type' : 'type_annotation');
}

/** The node without the brackets and wrappers that a formatter or a type hint puts around it. */
export function bare(node: Node): Node {
  if (!/^(?:parenthesized_expression|(?:typed|required)_parameter|formal_parameters)$/.test(node.type))
    return node;
  const [only, more] = childrenOf(node).filter((child) => !isRemark(child) && !isTypeHint(child));
  return only && !more ? bare(only) : node;
}

export const typeOf = ({ type }: Node) => type.replace('typed_default', 'default');

/** A node's children, and the text between them that the grammar gives no node, without remarks, hints and layout. */
export function partsOf(node: Node): (Node | string)[] {
  const { text, startIndex } = node;
  if (node.childCount === 0 || TEXT_TYPES.includes(node.type)) return [unquoted(node)];
  const parts: (Node | string)[] = [];
  let at = 0;
  for (const child of node.children.filter((found) => found !== null)) {
    parts.push(
      text
        .slice(at, child.startIndex - startIndex)
        .trim()
        .replace(/^\\$/, ''),
    );
    const isLayout =
      child.type === ';'
        ? child.nextSibling === null
        : child.type === ',' && /^[)\]}]$/.test(child.nextSibling?.type ?? '');
    if (!isLayout && !isRemark(child) && !isTypeHint(child) && child.text.trim() !== '')
      parts.push(bare(child));
    at = child.endIndex - startIndex;
  }
  return [...parts, text.slice(at).trim()].filter((part) => part !== '');
}

/** Enough of a text to find its like after a formatter has been at it. */
export const outlineOf = (text: string) => text.replace(/[\s,;()'"\\]+/g, '');

/** The node's text with each string as `""` and no comments. Its line breaks stay. */
export function bareCode(node: Node): string {
  const { text, startIndex } = node;
  let code = '';
  let at = 0;
  for (const inner of within(node, ...TEXT_TYPES)) {
    if (inner.startIndex - startIndex < at || !inner.isNamed) continue;
    code += text.slice(at, inner.startIndex - startIndex) + (inner.type.endsWith('comment') ? '' : '""');
    code += inner.text.replace(/[^\n]+/g, ' ');
    at = inner.endIndex - startIndex;
  }
  return code + text.slice(at);
}
