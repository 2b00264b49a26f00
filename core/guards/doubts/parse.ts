// Reads as syntax the definitions that an edit touches.
import { groupBy } from '../../group-by';
import { languageOf } from '../../symbols/languages';
import { withTrees } from '../../symbols/trees';
import { ancestors, type Code, codeOf, everything, isFunction, nameOf, parametersOf, part } from './code';
import { type Edit, touches } from './edits';
import { endOfBlock, proseOf } from './text';

type Matters = Parameters<typeof codeOf>[2];

const DEFINITION =
  /^\s*(?:(?:export|default|async|pub(?:\(\w+\))?|const|unsafe) )*(?:(?:def|func|fn|function|class|impl|mod|struct|enum|trait|interface|public|private|protected|static|void)\b|(?!if|for|while|switch|catch)[\w$#]+\([^()]*\)[^()]* \{$)/;
const PADDING = ' '.repeat(80);

/** The text with blank lines for comments and for the bodies of definitions that do not matter. Most of a large file goes unparsed. */
function hollowed(path: string, text: string, matters: Matters): string {
  const lines = text.split('\n');
  // A string of several lines is indented as it likes, so what is left of its lines is pushed to the right.
  const code = text.replace(proseOf(path), (prose) => prose.replace(/[^\n]+/g, PADDING)).split('\n');
  for (let at = 0; at < lines.length; at++) {
    if (code[at]?.trim() === '' && /^\s*\/\/(?!.*\*\/)/.test(lines[at] ?? '')) lines[at] = '';
    // Python's parser takes quadratic time over a run of comments.
    if (path.endsWith('.py') && /^#(?!.*(?:"""|'''))/.test(lines[at] ?? '')) lines[at] = '';
    if (!DEFINITION.test(code[at] ?? '')) continue;
    let [opener, end] = [at, endOfBlock(code, at)];
    while (/^\s*(?:\)|\{$|where\b)/.test(code[end] ?? '')) [opener, end] = [end, endOfBlock(code, end)];
    if (!/[{:]$/.test(lines[opener] ?? '') || end === opener + 1 || matters(at + 1, end + 1)) continue;
    lines.fill('', opener + 1, end);
    if (lines[opener]?.endsWith(':')) lines[opener] += ' pass';
    at = end - 1;
  }
  return lines.join('\n');
}

/** Fills in the syntax of both sides. */
export async function parse({ path, before, after }: Edit): Promise<void> {
  const grammar = languageOf(path)?.grammar;
  if (!grammar) return;
  const isRead = await withTrees(grammar, (rootOf) => {
    for (const version of [before, after]) {
      const matters: Matters = (line, lastLine) =>
        touches(version.lines, line, lastLine) || touches(version.gaps, line, lastLine);
      let text = hollowed(path, version.text, matters);
      let root = rootOf(text);
      // Indentation can mislead.
      if (root.hasError) root = rootOf((text = version.text));
      version.code = everything(codeOf(root, text, matters));
      version.changed = version.code.filter(({ line }) => version.lines.has(line));
      version.functions = groupBy(version.code.filter(isFunction), nameOf);
    }
    return true;
  });
  if (!isRead) throw new Error(`${path} is nested too deeply to read.`);
}

/** The same function before the change. */
export function earlier({ before }: Edit, fn: Code): Code | undefined {
  const ownerOf = (code: Code) =>
    ancestors(code)
      .map((around) => part(around, 'name', 'type')?.text)
      .join();
  const name = nameOf(fn);
  const namesakes = (name ? (before.functions.get(name) ?? []) : []).filter(
    (code) => ownerOf(code) === ownerOf(fn),
  );
  return namesakes.find((code) => parametersOf(code).join() === parametersOf(fn).join()) ?? namesakes[0];
}
