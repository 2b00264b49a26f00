import type { Node } from '@vscode/tree-sitter-wasm';
import { childrenOf } from '../../symbols/language';
import { type Statement, within } from './dialect';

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

/** A node's children, and the text between them that the grammar gives no node, without remarks and white space. */
export function partsOf(node: Node): (Node | string)[] {
  const { text, startIndex } = node;
  if (node.childCount === 0 || TEXT_TYPES.includes(node.type)) return [text];
  const parts: (Node | string)[] = [];
  let at = 0;
  for (const child of node.children.filter((found) => found !== null)) {
    parts.push(text.slice(at, child.startIndex - startIndex).trim());
    if (!isRemark(child) && child.text.trim() !== '') parts.push(child);
    at = child.endIndex - startIndex;
  }
  return [...parts, text.slice(at).trim()].filter((part) => part !== '');
}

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
