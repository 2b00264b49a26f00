import { looksGenerated } from './looks';
import type { Span } from './span';

const KEY =
  /(?<!\w)(?<key>[A-Za-z_][\w.-]{0,63})(?:\\?["']\]?| string)?(?<sign>[ \t]{0,40}(?::=|=>|:(?!:)|=(?!=))[ \t]{0,40})/g;
/** A type, a string's prefix, a wrapper, or the look-up to which the value is the default. */
const BEFORE_QUOTE =
  /(?:[\w&.'[\]| ]{1,40} = |[bru]|[\w.]{0,30}(?:env|ENV|environ)[\w.]{0,60}(?:[([]["']\w+["'][)\]]?)?(?:, (?:default=)?| (?:\|\||\?\?|or) )|\(\s{0,40}|\[\]byte\(|(?<==[ \t]?)\r?\n[ \t]{1,40})(?=["'`])/y;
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
  if (!EXPRESSION.test(value) || looksGenerated(value)) return true;
  if (/[.:>]/.test(value)) return false;
  if (sign === '=') return !/[,;)]/.test(next);
  const typeName = /^(?:[A-Z][a-z]+)+$/.test(value);
  return sign.trim() === ':' && !typeName && matchAt(LINE_END, text, end) !== null;
}

function valueAt(text: string, index: number, sign: string): Omit<NamedValue, 'name'> | undefined {
  const skipped = matchAt(BEFORE_QUOTE, text, index)?.[0].length ?? 0;
  const groups = matchAt(QUOTED, text, index + skipped)?.indices?.groups;
  const quoted = groups?.escaped ?? groups?.plain;
  if (quoted) return { start: quoted[0], end: quoted[1], quoted: true };
  const bare = matchAt(BARE, text, index)?.[0];
  if (bare === undefined) return undefined;
  const end = index + bare.length;
  return isData(bare, sign, text, end) ? { start: index, end, quoted: false } : undefined;
}

export interface NamedValue extends Span {
  name: string;
  quoted: boolean;
}

/** The literal values that a text gives to the keys with these names. */
export function namedValues(text: string, isNamed: (key: string) => boolean): NamedValue[] {
  const found: NamedValue[] = [];
  for (const { 0: lead, index, groups: { key = '', sign = '' } = {} } of text.matchAll(KEY)) {
    if (index < (found.at(-1)?.end ?? 0) || !isNamed(key)) continue;
    const value = valueAt(text, index + lead.length, sign);
    if (value) found.push({ ...value, name: key });
  }
  return found;
}
