// Finds, in a failing test's syntax, what runs its check once for each row of a table.
import { posix } from 'node:path';
import type { Side } from '../../change/change';
import {
  type Code,
  argumentsOf,
  assignedBy,
  calleeOf,
  codeOf,
  everything,
  functionAround,
  isAssignment,
  isCall,
  isCollection,
  isFunction,
  nameOf,
  part,
  receiverOf,
  targetOf,
} from '../../guards/doubts/code';
import { splitInlineTests } from '../../guards/doubts/text';
import { once, oncePer } from '../../remember';
import { languageOf } from '../../symbols/languages';
import { withTrees } from '../../symbols/trees';
import { isAssertion } from '../../testing/output/draft';
import { isTestFile } from '../../testing/paths';
import type { Failure } from '../../testing/types';

export interface Loop {
  /** Equal for the same loop on both sides of a change. */
  id: string;
  file: string;
  line: number;
  /** The code that is repeated. */
  body: string;
  /** Empty if they are computed, or written in another file. */
  rows: Code[];
}

const LOOP = /^(?:(?:enhanced_)?for(?:_in)?|while|do|loop)_(?:statement|expression)$/;
const VISITS_ROWS = /^(?:forEach|for_each|each|every|all|allMatch|allSatisfy)$/;
const MAY_REPEAT = /\b(?:for|while|loop|each|every|all|map)/;
const NAMES_A_TEST =
  /^(?:(?:\w+\.)?(?:test|it|specify|dynamicTest)(?:\.\w+)*|\w+\.(?:Run|step))\(|^with\b.*\b(?:subTest|subtests\.test)\([^)]/;
const MOST_PARSE_MS = 5000;

export const spans = (code: Code, line: number) => code.line <= line && line <= code.lastLine;
const takesCode = (call: Code) =>
  argumentsOf(call).some(isFunction) || part(call, 'arguments')?.type === 'generator_expression';

/** A test or subtest that the runner reports under a name of its own. */
export const isNamedTest = (code: Code) =>
  (code.type === 'with_statement' || (isCall(code) && takesCode(code))) && NAMES_A_TEST.test(code.text);

function repeats(code: Code): boolean {
  if (!isCall(code) || !takesCode(code)) return LOOP.test(code.type);
  const callee = calleeOf(code);
  return VISITS_ROWS.test(callee) || (callee === 'map' && isAssertion(part(code, 'arguments')?.text ?? ''));
}

/** Reads the files of one side of a change, each as all of its nodes in the order of the text. */
export function syntaxOf(side: Side) {
  const read = oncePer(side.read);
  const nodesOf = oncePer(async (file: string) => {
    const [grammar, text] = [languageOf(file)?.grammar, await read(file)];
    const root =
      grammar && (await withTrees(grammar, (parse) => codeOf(parse(text), text, () => true), MOST_PARSE_MS));
    return root ? everything(root) : [];
  });
  return { read, paths: once(() => side.paths()), nodesOf };
}
export type Syntax = ReturnType<typeof syntaxOf>;

/** The first list that this code holds, or that the file gives to a name in it. */
function tableIn(codes: (Code | undefined)[], nodes: Code[]): Code[] {
  const inside = codes.flatMap((code) => everything(code, (inner) => !isFunction(inner)));
  const names = new Set(inside.filter(({ type }) => type === 'identifier').map(({ text }) => text));
  const isGiven = (code: Code) => isAssignment(code) && names.has(targetOf(code)?.text ?? '');
  const at = inside[0]?.line ?? 0;
  const given = nodes.filter(isGiven).filter((code) => spans(functionAround(code) ?? nodes[0] ?? code, at));
  const nearest = given.findLast(({ line }) => line <= at) ?? given[0];
  const isTable = (code: Code) => isCollection(code) && code.field !== 'left';
  const table = [...inside, ...everything(nearest && assignedBy(nearest))].find(isTable);
  return table ? (isCall(table) ? argumentsOf(table) : table.children) : [];
}

/** `lines` are those of the stack in this file. A helper that loops may be handed its table at one of them. */
function loopOf(file: string, loop: Code, nodes: Code[], lines: number[]): Loop {
  const clause = everything(loop).find(({ type }) => /^(?:range|for_in)_clause$/.test(type));
  const over = part(loop, 'right', 'value') ?? receiverOf(loop) ?? part(clause, 'right');
  const body = (part(loop, 'body') ?? argumentsOf(loop).at(0) ?? loop).text;
  const id = `${loop.type} ${everything(loop).find(({ type }) => type === 'identifier')?.text}`;
  const helper = functionAround(loop);
  const call = nodes.find(
    (code) => lines.includes(code.line) && isCall(code) && helper && calleeOf(code) === nameOf(helper),
  );
  const own = tableIn([over], nodes);
  return {
    id,
    file,
    line: loop.line,
    body,
    rows: own.length === 0 && call ? tableIn(argumentsOf(call), nodes) : own,
  };
}

/** Go and Rust give one place for a failure, which may lie in a helper or in the source. Their tests are functions. */
async function functionOf({ test, locations }: Failure, syntax: Syntax) {
  const place = locations.at(-1);
  const name = /\.(Test\w*)(?:\/|$)/.exec(test)?.[1] ?? /\w+$/.exec(test)?.[0];
  if (!place || !/\.(?:go|rs)$/.test(place.file)) return undefined;
  const isNear = (path: string) =>
    path.endsWith('.go') ? posix.dirname(path) === posix.dirname(place.file) : path.endsWith('.rs');
  for (const file of [place.file, ...(await syntax.paths()).filter((at) => isTestFile(at) && isNear(at))]) {
    if (!(await syntax.read(file)).includes(` ${name}(`)) continue;
    const code = (await syntax.nodesOf(file)).find((node) => isFunction(node) && nameOf(node) === name);
    if (code) return { file, code };
  }
  return undefined;
}

/** The loops around a failure's check, and its places in the test's code, innermost first. */
export async function loopsAround(failure: Failure, syntax: Syntax) {
  const places = failure.locations.filter(({ file }) => isTestFile(file) || file.endsWith('.rs'));
  const loops: Loop[] = [];
  const test = await functionOf(failure, syntax);
  if (test) {
    const { file, code } = test;
    const isInside = places.some((place) => place.file === file && spans(code, place.line));
    const own = everything(code, (inner) => !isNamedTest(inner));
    // Go goes on after a failed check, and only the first is located.
    if (!isInside || (file.endsWith('.go') && failure.assertion.includes('\n')))
      places.push(...own.filter(repeats).map(({ line }) => ({ file, line })));
    if (!isInside) {
      const [{ file: other, line } = { file, line: 0 }] = places;
      const helper = (await syntax.nodesOf(other)).find((node) => isFunction(node) && spans(node, line));
      const rows = own.filter((node) => helper && isCall(node) && calleeOf(node) === nameOf(helper));
      if (helper && rows.length > 1)
        loops.push({ id: 'calls', file, line: code.line, body: helper.text, rows });
      places.push({ file, line: code.line });
    }
  }
  for (const { file, line } of places) {
    const text = await syntax.read(file);
    const isOfTest = isTestFile(file) || splitInlineTests(file, text).tests.split('\n')[line - 1];
    if (!isOfTest || !MAY_REPEAT.test(text)) continue;
    const lines = places.flatMap((place) => (place.file === file ? place.line : []));
    const nodes = await syntax.nodesOf(file);
    const around = nodes.filter((code) => spans(code, line));
    const isInTest = (loop: Code) =>
      !everything(loop).some((inner) => spans(inner, line) && isNamedTest(inner));
    loops.push(
      ...around
        .filter((code) => repeats(code) && isInTest(code))
        .map((one) => loopOf(file, one, nodes, lines)),
    );
  }
  return { loops, places };
}
