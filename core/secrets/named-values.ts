import picomatch from 'picomatch';
import type { Span } from './span';

const KEY =
  /(?<!\w)(?<key>[A-Za-z_][\w.-]{0,63})(?:\\?["']\]?)?(?<sign>[ \t]{0,40}(?::=|=>|:(?!:)|=(?!=))[ \t]{0,40})/g;
const TYPE_THEN_VALUE = /[\w&.[\]| ]{1,40} = (?=["'`])/y;
const QUOTED =
  /\\"(?<escaped>[^\\\n]{1,4096})\\"|(?<quote>["'`])(?<plain>(?:\\.|(?!\k<quote>)[^\\\n]){1,4096})\k<quote>/dy;
const BARE = /(?:(?:Bearer|Basic) )?[^\s"'`,;&()[\]{}<>]{1,4096}(?: \d{2,4}(?!\S)){0,8}/y;
const LINE_END = /[ \t]{0,40}(?:#|\r|\n|$)/y;

const NOT_A_VALUE =
  /^(?:true|false|null|nil|none|undefined|str|string|bytes|int|float|number|bool|boolean|any|unknown|pass|return|break|continue|-?[\d.]{1,5}|\W+|%\w|\$.*)$/i;
const EXPRESSION = /^[!*+-]{0,2}[A-Za-z_][A-Za-z_]*\d?(?:(?:\??\.|::|->)\w+)*(?:[-+*/][A-Za-z_]*\d?)?[!?:]?$/;

function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

/** An unquoted value is data in `PASSWORD=swordfish` and `password: swordfish`, but code in `token = next`. */
function isData(value: string, sign: string, text: string, end: number): boolean {
  const next = text[end] ?? '';
  if (NOT_A_VALUE.test(value) || /[([{<]/.test(next)) return false;
  // `tokenizer.js:12:5` is a place in a file.
  if (sign === ':' && /^\d+(?::\d*)+$/.test(value)) return false;
  if (!EXPRESSION.test(value)) return true;
  if (/[.:>]/.test(value)) return false;
  if (sign === '=') return !/[,;)]/.test(next);
  const typeName = /^(?:[A-Z][a-z]+)+$/.test(value);
  return sign.trim() === ':' && !typeName && matchAt(LINE_END, text, end) !== null;
}

function valueAt(text: string, index: number, sign: string): Span | undefined {
  const annotation = sign.trim() === ':' ? matchAt(TYPE_THEN_VALUE, text, index) : null;
  const groups = matchAt(QUOTED, text, index + (annotation?.[0].length ?? 0))?.indices?.groups;
  const quoted = groups?.escaped ?? groups?.plain;
  if (quoted) return { start: quoted[0], end: quoted[1] };
  const bare = matchAt(BARE, text, index)?.[0];
  if (bare === undefined) return undefined;
  const end = index + bare.length;
  return isData(bare, sign, text, end) ? { start: index, end } : undefined;
}

/** Finds the literal values given to keys whose names match the globs, in any letter case. */
export function namedValues(globs: string[]): (text: string) => Span[] {
  const matcher = (dotted: boolean) =>
    picomatch(
      globs.filter((glob) => glob !== '' && glob.includes('.') === dotted),
      { nocase: true, nonegate: true },
    );
  const [matchesPath, matchesName] = [matcher(true), matcher(false)];
  // The key of `token.type = 'word'` is `type`, unless a glob spells out the dot.
  const isNamed = (key: string) => matchesName(key.slice(key.lastIndexOf('.') + 1)) || matchesPath(key);
  return (text) => {
    const spans: Span[] = [];
    for (const { 0: found, index, groups: { key = '', sign = '' } = {} } of text.matchAll(KEY)) {
      if (index < (spans.at(-1)?.end ?? 0)) continue;
      if (!isNamed(key)) continue;
      const value = valueAt(text, index + found.length, sign);
      if (value) spans.push(value);
    }
    return spans;
  };
}
