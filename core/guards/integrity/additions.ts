// What can be added inside an existing test and only make it stricter.
import type { Node } from '@vscode/tree-sitter-wasm';
import { field, within } from '../../symbols/language';
import { BLOCK } from './syntax';

const ASSERTION =
  /^(?:await )?(?:(?:self\.|t\.|Assert\w*\.)?assert|expect\w*\(|(?:Verify|Checks?|Expect)\.|(?:require|check|is|qt|\w*test\w*)\.[A-Z]\w*\(|[\w.]+\(t, |(?:check|equal|eq|same|verify)\w*\(.*, |with (?:pytest\.r|self\.assertR)aises|if [^]*\{\s*t\.(?:Error|Fatal)f?\([^]*\)\s*\}$)/;
const REACHES_FURTHER =
  /\b(?:return|skip\w*|Skip\w*|todo|xfail|assum\w+|setattr|patch|mock\w*|spyOn|stub)\b|^[\w.]+[.[].*[^=!<>]= /m;
const EXPECTS_ERROR = /raises|throws|rejects|panic|expected *=|^(?:await )?expect\(/i;
const LIST = /^(?:list|tuple|dictionary|array|array_expression|literal_value)$/;
const LOOP = /^(?:for_statement|for_in_statement|for_expression)$/;
const CHECKS =
  /assert|expect|raises|\b(?:check|require)\b|\(t, |\bt\.(?:Run|Error|Fatal|Fail)|\b(?:it|test)\(/;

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

/** A word such as `expected` names a value, and checks nothing. */
const checks = (text = '') => ASSERTION.test(text) || CHECKS.test(text.replace(/expect(?:ed|ation)/g, ''));

/** Each test has an instance of its own, so a field that one sets in its last steps reaches no other. */
const setsOwnField = ({ text, parent }: Node) =>
  /^(?:self|this)\.\w+ = /.test(text) && /^(?:(?:async )?def test|@Test\b)/.test(parent?.parent?.text ?? '');

/** Nor does a part of a value that the test has made for itself. */
function setsOwnValue({ text }: Node, oldText: string): boolean {
  const name = /^(\w+)[.[]/.exec(text)?.[1];
  const made = new RegExp(`^\\s*(?:\\w+ )?${name} :?= (?:new |[[{]|(?:self\\.|\\w+\\.)?[A-Z]\\w*\\()`, 'm');
  return name !== undefined && made.test(oldText);
}

const MARKS = /^t\.(?:Helper|Parallel)\(\)$/;
const DECLARES = /^(?:\w+ )*(\w+)(?:, \w+)* :?= /;

/**
 * Assertions may go anywhere, and so may a new variable that is idle or serves one of them. After the last of the old
 * statements, so may any steps that lead up to one, but not in a block that checks nothing: that one sets other tests up.
 */
export function onlyAsserts(
  between: Node[],
  after: Node[],
  oldText: string,
  imported: Iterable<string>,
  isIdle: (statement: Node) => boolean = () => false,
): boolean {
  const wordsOf = (text: string): string[] => text.match(/\w+/g) ?? [];
  const added = [...between, ...after].map(({ text }) => text);
  const asserted = new Set(added.filter((text) => ASSERTION.test(text)).flatMap(wordsOf));
  // A variable may serve an assertion through later ones.
  for (const text of added.toReversed())
    if (asserted.has(DECLARES.exec(text)?.[1] ?? '')) for (const word of wordsOf(text)) asserted.add(word);
  const old = new Set([...wordsOf(oldText), ...imported]);
  const isAllowed = ({ text }: Node) => {
    const name = DECLARES.exec(text)?.[1];
    return (
      ASSERTION.test(text) || MARKS.test(text) || (name !== undefined && asserted.has(name) && !old.has(name))
    );
  };
  const [early = [], late = []] = [between, after].map((nodes) => nodes.filter((node) => !isIdle(node)));
  const harmless = [
    ...early.map(({ text }) => text),
    ...late.map((node) =>
      setsOwnField(node) || setsOwnValue(node, oldText) ? node.text.replace(/^[^=]*/, '') : node.text,
    ),
  ].every((text) => !REACHES_FURTHER.test(text));
  const leadsUp = checks(oldText) && checks(late.at(-1)?.text);
  return (
    harmless &&
    early.every(isAllowed) &&
    (leadsUp || late.every((node) => isAllowed(node) || checks(node.text)))
  );
}

/** An assertion gains a last argument that words its failure, or the message that an error must have. */
export function onlyExplains(list: Node, between: Node[], after: Node[]): boolean {
  const assertion = list.type === 'assert_statement' ? list : list.parent;
  return (
    /^(?:assert_statement|arguments|argument_list|token_tree)$/.test(list.type) &&
    /^(?:(?:self\.|Assert\w*\.)?assert[\w.!]*|pytest\.raises)(?:\(| |$)/.test(
      assertion?.text.slice(0, list === assertion ? 7 : -list.text.length) ?? '',
    ) &&
    between.length === 0 &&
    after.length === 1 &&
    /^(?:(?:match|msg)=)?[fr]?(["'`])(?:(?!\1)[^(])*\1$/.test(after[0]?.text ?? '')
  );
}

/** A printed value, outside a failure's message, may be the result that the test command compares. */
const REPORTS =
  /^(?:[tb]\.(?:Error|Fatal)f?|(?:new )?AssertionError)\(|^System\.out\.println\("(?:[^"]*"\)$|\W*(?:FAIL|[Ff]ail))/;
const FORMATS = /^(?:fmt\.Sprintf?|String\.format|JSON\.stringify|repr|str|len)\(/;

/** The words that a verdict is reported in, if working them out does nothing else. */
export function isFailureText(node: Node): boolean {
  const { parent } = node;
  const isText = /^argument(?:s|_list)$/.test(node.type)
    ? REPORTS.test(parent?.text ?? '')
    : parent?.type === 'assert_statement' && /^[,:]$/.test(node.previousSibling?.type ?? '');
  const calls = isText ? within(node, 'call', 'call_expression', 'method_invocation') : undefined;
  return calls?.every(({ text }) => FORMATS.test(text)) ?? false;
}

/** Whether each element of this expression is checked by itself. */
function givesCases(source: Node): boolean {
  let node = source;
  while (
    node.parent &&
    /^(?:attribute|member_expression|field_expression|reference_expression|composite_literal|range_clause|call(?:_expression)?)$/.test(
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
  if (!name || holder?.type === 'range_clause' || LOOP.test(holder?.type ?? '')) return givesCases(list);
  const uses = within(list.tree.rootNode, 'identifier').filter(
    ({ text, startIndex }) => text === name.text && startIndex > list.endIndex,
  );
  return uses.length > 0 && uses.every(givesCases);
}
