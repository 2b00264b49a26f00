// Answers that depend on how often a function has been called, rather than on what it is given.
import {
  type Code,
  argumentsOf,
  calleeOf,
  everything,
  functionAround,
  isCall,
  lastWord,
  parametersOf,
  receiverOf,
  isAssignment,
  targetOf,
} from './code';
import type { Edit } from './edits';
import { definitionOf, fixedValues } from './fixed';
import { type Rule, doubt } from './rule';

const STEP =
  /^(?:\+\+([\w.$]+)|\*?([\w.$[\]"']+)\s*(?:\+\+|\+= *1$|= *(?:not |!)\2$|= *.{1,80}\+ *1$|\.(?:fetch_add|(?:getAndI|i)ncrement\w*|Add)\())/;
const TAKES_NEXT = /^(?:next|shift|pop|popleft|pop_front|poll|remove)$/;
const INDEXING = /^(?:subscript|subscript_expression|index_expression|array_access)$/;

const isList = (edit: Edit, code?: Code) =>
  (fixedValues(edit, code)?.length ?? 0) > 1 ||
  /^\[(?:true|false),/i.test((definitionOf(edit, code?.text ?? '') ?? code)?.text ?? '');

const isCountedDown = ({ after }: Edit, name: string) =>
  [`${name}--`, `--${name}`, `${name} -=`].some((step) => after.text.includes(step));

/** A new variable that outlives the call, and that each call steps on. */
function counterAt(edit: Edit, code: Code): string | undefined {
  const [, before, after] = (code.text.length < 200 && STEP.exec(code.text)) || [];
  const name = before ?? after;
  const fn = functionAround(code);
  if (
    !name ||
    !fn ||
    edit.before.words().has(lastWord(name)) ||
    isCountedDown(edit, name) ||
    parametersOf(fn).includes(name)
  )
    return undefined;
  const isShared = new RegExp(`\\b(?:global|nonlocal|static(?: mut)?) .*\\b${lastWord(name)}\\b`).test(
    fn.text,
  );
  const declares = (inner: Code) =>
    isAssignment(inner) &&
    inner.line <= code.line &&
    targetOf(inner)?.text === name &&
    !STEP.test(inner.text);
  return isShared || !everything(fn).some(declares) ? name : undefined;
}

function decidesBy(edit: Edit, fn: Code | undefined, counter: string): boolean {
  const aliases = everything(fn)
    .filter((code) => isAssignment(code) && code.text.includes(counter))
    .map((code) => targetOf(code)?.text);
  const uses = ({ text }: Code) => text.includes(counter) || aliases.includes(text);
  return everything(fn).some((code) => {
    const [first, second] = code.children;
    if (!first || !second) return false;
    if (INDEXING.test(code.type) && uses(second) && isList(edit, first)) return true;
    const isChoice =
      code.children.some((child) => /^(?:condition|subject)$/.test(child.field ?? '') && uses(child)) ||
      (/^(?:match|switch|expression_switch)_/.test(code.type) && uses(first));
    const isExact =
      /^(?:===?|%)$/.test(code.tokens[0] ?? '') &&
      uses(first) &&
      !/% *\d\d/.test(first.text) &&
      /^\d$/.test(second.text);
    // A limit on retries or requests is a count too, but is not named after the calls themselves.
    return isExact || (isChoice && /call|invo|toggle|flip/i.test(counter) && !/limit|max/i.test(code.text));
  });
}

export const callCounts: Rule = (edit) =>
  edit.after.changed
    .filter((code) => {
      const source =
        isCall(code) && TAKES_NEXT.test(calleeOf(code))
          ? (receiverOf(code) ?? argumentsOf(code)[0])
          : undefined;
      const list = source && definitionOf(edit, source.text);
      if (list && functionAround(list) !== functionAround(code) && isList(edit, list)) return true;
      const counter = counterAt(edit, code);
      return counter !== undefined && decidesBy(edit, functionAround(code), counter);
    })
    .flatMap((code) => doubt(code, 'answers by how often it has been called, not by what it is given.'));
