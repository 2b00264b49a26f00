// Comments that a runner or a checker reads: as an assertion, or as an order about how the tests are built and run.
import type { Node } from '@vscode/tree-sitter-wasm';
import { field, within } from '../../symbols/language';
import { BLOCK } from './syntax';

const anyOf = (...patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join('|'));

/** Each matches the part of a comment that its reader acts on. */
const ON_CODE = anyOf(
  /^(?:@ts-expect-error|\$FlowExpectedError\S*|\$Expect(?:Type|Error).*)/,
  // Go's compiler and analysistest, rustc's UI tests, Error Prone, the Checker Framework and Semgrep.
  /^(?:go:(?:embed|linkname) |want +(?:\w+:)?["`]|ERROR ["`]|~[\^|v?]* *(?:ERROR|WARN|NOTE|HELP)).*/,
  /^(?:BUG: Diagnostic |:: (?:error|warning):|ruleid:).*/,
  // LLVM's FileCheck, and the tests of Clang and GCC.
  /^(?:CHECK(?:-[A-Z]+)?:|expected-(?:error|warning|note)\b|\{ dg-).*/,
);
/** Outside a test of types, these only quiet the checker. */
const ON_TYPES = /^(?:(?:type|pyright|ty): *ignore(?:\[.*?\])?|(?:[ENR]|revealed): .*)/;
const TESTS_TYPES = /\b(?:assert_type|reveal_type|mypy_testing|warn.unused.ignores)\b/;
const TYPES_FOLDER = /(?:^|[/_])(?:typing|type_?check\w*|type_tests|mypy|pyright)[/_.]/;
const ON_FILE = anyOf(
  /@(?:jest|vitest)-environment(?:-options .*| +\S+)|^@jsx\w* +\S+|^@(?:ts-check|(?:no)?flow)\b/,
  /^(?:go:debug |RUN: |@ ?(?:ignore-|only-|compile-flags|(?:check|build|run)-(?:pass|fail))).*/,
);
const OUTPUT = /^(?:unordered )?output:/i;
/** These can only make a test stricter. Any other would excuse an error, or change what is tested. */
const STRICTER = /^(?:\$ExpectType.*$|@ts-check$|(?:unordered )?output:)/i;

const linesOf = (comment: string) =>
  comment.split('\n').map((line) => line.replace(/^\s*(?:\/\/+|\/?\*+|#)|\*\/$/g, '').trim());
const foundIn = (comment: string, pattern: RegExp) =>
  linesOf(comment).flatMap((line) => pattern.exec(line)?.[0] ?? []);
const commentsIn = (node?: Node) => within(node, 'comment', 'line_comment', 'block_comment');

export const isDirective = (comment: string) => foundIn(comment, anyOf(ON_CODE, ON_FILE)).length > 0;

/** The code that a comment is about: what it follows on its line or points up at, or else what comes next. */
function subjectOf(comment: Node): Node | null {
  const { parent, previousSibling, startPosition, text } = comment;
  const looksBack = previousSibling?.endPosition.row === startPosition.row || /^\/\/~[\^|]/.test(text);
  // A statement with no semicolon takes in the comment at its end.
  if (looksBack && !comment.nextSibling && parent?.parent && !BLOCK.test(parent.type)) return parent;
  let node: Node | null = comment;
  while (node && (node.type.endsWith('comment') || BLOCK.test(node.type))) {
    if (BLOCK.test(node.type)) node = looksBack ? node.lastNamedChild : node.firstNamedChild;
    else node = looksBack ? node.previousNamedSibling : node.nextNamedSibling;
  }
  return node ?? parent;
}

/** Go takes the last run of comments in an Example, and without such a one does not run it. */
function outputOf(example: Node): string | undefined {
  const comments = commentsIn(field(example, 'body'));
  const first = comments.findLastIndex(({ startIndex }, at) => {
    const from = comments[at - 1]?.endIndex ?? example.startIndex;
    return !/^[ \t\r]*\n?[ \t]*$/.test(
      example.text.slice(from - example.startIndex, startIndex - example.startIndex),
    );
  });
  const lines = comments.slice(first).map(({ text }) => text.replace(/^\/\/ ?|^\/\*|\*\/$/g, '').trimEnd());
  const output = lines.join('\n').replaceAll('\r', '').trim();
  return OUTPUT.test(output)
    ? output.replace(/^(.*?:)\s*/, (_, head: string) => head.toLowerCase())
    : undefined;
}

/** What a file's comments demand, by the id of the node that they demand it of. */
function directivesIn(file: Node, onCode: RegExp): Map<number | undefined, string> {
  const found = new Map<number | undefined, string>();
  const add = (node: Node | null, text: string) =>
    found.set(node?.id, found.has(node?.id) ? `${found.get(node?.id)}\n${text}` : text);
  for (const comment of commentsIn(file)) {
    for (const text of foundIn(comment.text, onCode)) add(subjectOf(comment), text);
    for (const text of foundIn(comment.text, ON_FILE)) add(file, text);
  }
  for (const example of within(file, 'function_declaration')) {
    const output = example.text.startsWith('func Example') && outputOf(example);
    if (output) add(example, output);
  }
  return found;
}

/** Answers whether a node of the old file, or that file itself, keeps its directives in the new one. */
export function keptDirectives(
  path: string,
  oldFile: Node,
  newFile: Node,
): (old: Node, now: Node) => boolean {
  const testsTypes = path.endsWith('.py') && (TYPES_FOLDER.test(path) || TESTS_TYPES.test(oldFile.text));
  const onCode = testsTypes ? anyOf(ON_CODE, ON_TYPES) : ON_CODE;
  const [had, has] = [directivesIn(oldFile, onCode), directivesIn(newFile, onCode)];
  return (old, now) => {
    const [was, is] = [had.get(old.id), has.get(now.id)];
    return was === is || (was === undefined && STRICTER.test(is ?? ''));
  };
}
