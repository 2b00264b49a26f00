// What can be added inside an existing test and only make it stricter.
import type { Node } from '@vscode/tree-sitter-wasm';
import { field, within } from './dialect';

const ASSERTION =
  /^(?:await )?(?:(?:self\.|t\.|Assert\w*\.)?assert|expect\(|(?:require|check|is|qt|\w*test\w*)\.[A-Z]\w*\(|(?:\w+\.)?(?:check|equal|eq|same|verify|must)\w*\((?:t, |.*, )|with (?:pytest\.r|self\.assertR)aises|if [^]*\{\s*t\.(?:Error|Fatal)f?\([^]*\)\s*\}$)/;
const REACHES_FURTHER =
  /\b(?:return|skip\w*|Skip\w*|todo|xfail|assum\w+|setattr|patch|mock\w*|spyOn|stub)\b|^[\w.]+[.[].*[^=!<>]= /m;
const EXPECTS_ERROR = /raises|throws|rejects|panic|expected *=|^(?:await )?expect\(/i;
const BLOCK = /^(?:block|statement_block|statement_list)$/;
const LIST = /^(?:list|tuple|dictionary|array|array_expression|literal_value)$/;
const LOOP = /^(?:for_statement|for_in_statement|for_expression)$/;
const CHECKS = /assert|expect|\b(?:check|require)\b|\(t, |\bt\.(?:Run|Error|Fatal)|\b(?:it|test)\(/;

/** Not a block that is meant to fail: there, a new assertion could supply the failure. */
export function takesAssertions(block: Node): boolean {
  if (!BLOCK.test(block.type)) return false;
  for (let around = block.parent; around?.parent; around = around.parent) {
    const isTitled =
      /^(?:(?:it|test|describe)\b|def |func |fn |\(.)/.test(around.text) || BLOCK.test(around.type);
    const heading =
      isTitled || /class|declaration_list|mod_item/.test(around.type)
        ? ''
        : (around.text.split('\n', 1)[0] ?? '');
    const mark =
      around.previousNamedSibling?.type === 'attribute_item' ? around.previousNamedSibling.text : '';
    if (EXPECTS_ERROR.test(heading) || EXPECTS_ERROR.test(mark)) return false;
  }
  return true;
}

/** Assertions may go anywhere. After the last of the old statements, so may the steps that lead up to one. */
export function onlyAsserts(between: Node[], after: Node[]): boolean {
  const asserts = ({ text }: Node) => ASSERTION.test(text);
  const harmless = [...between, ...after].every(({ text }) => !REACHES_FURTHER.test(text));
  return harmless && between.every(asserts) && after.slice(-1).every(({ text }) => CHECKS.test(text));
}

/** Whether each element of this expression is checked by itself. */
function givesCases(source: Node): boolean {
  let node = source;
  while (
    node.parent &&
    /^(?:attribute|member_expression|field_expression|reference_expression|range_clause|call(?:_expression)?)$/.test(
      node.parent.type,
    ) &&
    !node.text.endsWith('.forEach')
  )
    node = node.parent;
  const { parent } = node;
  if (node.text.endsWith('.forEach') || LOOP.test(parent?.type ?? '')) return CHECKS.test(parent?.text ?? '');
  return /\.(?:parametrize|expand|each|for)$/.test(field(parent?.parent, 'function')?.text ?? '');
}

/** A list that is only ever gone through case by case, where it stands or under a name. */
export function isListOfCases(list: Node): boolean {
  if (!LIST.test(list.type)) return false;
  let holder = list.parent;
  while (
    holder &&
    /^(?:composite_literal|expression_list|reference_expression|as_expression)$/.test(holder.type)
  )
    holder = holder.parent;
  const name = field(holder, 'left') ?? field(holder, 'name') ?? field(holder, 'pattern');
  if (!name || LOOP.test(holder?.type ?? '')) return givesCases(list);
  const uses = within(list.tree.rootNode, 'identifier').filter(
    ({ text, startIndex }) => text === name.text && startIndex > list.endIndex,
  );
  return uses.length > 0 && uses.every(givesCases);
}
