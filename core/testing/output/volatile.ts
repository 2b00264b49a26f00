// Takes the noise out of a line, and leaves whatever an assertion compares.
import {
  LABELLED,
  LABELLED_ID,
  LABELLED_TIME,
  NEVER_MEANT,
  type Noise,
  RANDOM_UUID,
  SHAPED,
  WORDY_TIME,
  type Word,
} from './noise';

/** `prose` compares nothing; a `comparison` holds compared values among other words; a `value` is compared whole. */
export type Role = 'prose' | 'comparison' | 'value';

/** Stops only at the start of a number, and looks back from there for a label. */
function anyNumberOf(kinds: Noise[], flags: string): RegExp {
  const each = kinds.map(({ label, value }) => (label ? `(?<=${label})${value}` : value));
  return new RegExp(`(?=\\d)(?<!\\d\\.?)(?:${each.join('|')})`, flags);
}

const withLabel = ({ label = '', value }: Noise) => new RegExp(`(${label})${value}`, 'gi');
const compiled = (word: Word) => ({ hint: word.hint, pattern: withLabel(word) });

const VALUE_NUMBERS = anyNumberOf(NEVER_MEANT, 'gi');
const PROSE_NUMBERS = anyNumberOf([...NEVER_MEANT, ...LABELLED, ...SHAPED], 'gi');
const PROSE_WORDS = [LABELLED_ID, RANDOM_UUID, WORDY_TIME].map(compiled);
const HAS_LABELLED_NUMBER = anyNumberOf(LABELLED, 'i');
const ASIDE_NUMBERS = LABELLED.map(withLabel);
const ASIDE_WORDS = [LABELLED_TIME, LABELLED_ID, RANDOM_UUID].map(compiled);

const JAVA_HASH = /(\b[A-Z][\w$]{0,80};?@|\[[A-Z]@)[\da-f]{5,8}\b(?![.@-]\w)/g;
/** What is left of an address when Python cuts the middle out of a long `repr`. */
const ADDRESS_TAIL = /\.{3}(?=\d*[a-fx])(?:0?x)?[\da-f]{4,13}[08]>/g;
const LONG_WORD = /(?<![A-Za-z\d])[A-Za-z\d]{16,}/g;
const TEMP_PATH =
  /(?<![\w.-])(?:(?:\/private)?(?:\/var\/folders\/[\w+-]+\/[\w+-]+\/T|(?:\/var)?\/tmp)|[A-Z]:(?:\\{1,2}[^\\\s]{1,60}){0,6}?\\{1,2}Temp)[\\/]{1,2}(?:pytest-of-[^\\/\s]+[\\/]+pytest-\d+(?:[\\/]+popen-gw\d+)?|([\w.+-]+))([\w.+\\/-]*)/g;
const GENERATED_NAME = /^\.?tmp\.?\w{6,}$|\d{4}|[-_.](?:[A-Za-z\d]{6}|\w{8})$|^(?=.*\d|.+[A-Z])\w{8,}$/;

const COMPARES =
  /\b(?:expect(?:ed|s)?|want(?:ed)?|got|actual|received|assert(?:_?(?:eq|equals?|that))?|should|must (?:be|equal)|differs?|difference|mismatch|not (?:equal|found in|assignable|(?:less|greater) than)|instead of|but (?:was|saw|found))\b|[!=]==? |^\s*(?:left|right):/i;
/** A line that is nothing but one side of a comparison. */
const VALUE =
  /^[\s#]*(?:[-+] |[-+]["'\w]|(?:expected|received|actual|got|want(?:ed)?|left|right)(?: \w+)? *:)|\((?:expected|actual)\)$/i;
const AFTER_OPERAND = /^[a-zµ]{0,2}\W{0,2}(?:[!=]=|want|expected|should|instead|but |to )/i;
const BEFORE_OPERAND = /(?:expected|want(?:ed)?|got|actual|received|was|saw|be|equal|=)\W{0,3}$/i;

export function roleOf(line: string): Role {
  return VALUE.test(line) ? 'value' : COMPARES.test(line) ? 'comparison' : 'prose';
}

/** The line without its noise. Unless its role is given, the line is judged by itself. */
export function steady(line: string, role = roleOf(line)): string {
  let text = /tmp|\/T\/|Temp/.test(line) ? line.replace(TEMP_PATH, steadyTempPath) : line;
  if (!/\d/.test(text)) return text;
  if (text.includes('@')) text = text.replace(JAVA_HASH, '$1#');
  if (text.includes('...')) text = text.replace(ADDRESS_TAIL, '...#>');
  if (role === 'prose') return steadyProse(text);
  text = text.replace(VALUE_NUMBERS, '#');
  if (role === 'value') return text;
  for (const { hint, pattern } of ASIDE_WORDS) if (hint.test(text)) text = maskAside(text, pattern);
  return HAS_LABELLED_NUMBER.test(text) ? ASIDE_NUMBERS.reduce(maskAside, text) : text;
}

function steadyProse(line: string): string {
  let text = line;
  for (const { hint, pattern } of PROSE_WORDS) if (hint.test(text)) text = text.replace(pattern, '$1#');
  text = text.replace(PROSE_NUMBERS, '#');
  if (!/\d[A-Za-z]|[A-Za-z]\d/.test(text) || text.search(LONG_WORD) < 0) return text;
  return text.replace(LONG_WORD, (word) => (isRandom(word) ? '#' : word));
}

/** In a comparison, masks only values that are not compared: unquoted, not an operand, and alone of their kind. */
function maskAside(text: string, pattern: RegExp): string {
  if (text.search(pattern) < 0) return text;
  const labels = Array.from(text.matchAll(pattern), ([, label]) => label);
  return text.replace(pattern, (whole, label: string, at: number) => {
    const [before, after] = [text.slice(0, at), text.slice(at + whole.length)];
    const opensLine = /^[\s[(#]*[\w./\\-]*$/.test(before) && /^[)\]]?:|^\]/.test(after);
    const isAside =
      labels.indexOf(label) === labels.lastIndexOf(label) &&
      !BEFORE_OPERAND.test(before.replace(/[\w./\\-]{1,200}$/, '').slice(-12)) &&
      !AFTER_OPERAND.test(after) &&
      !/["'`<[{]/.test(before.replace(/"[^"]*"|'[^']*'|`[^`]*`|<[^<>]*>|\[[^[\]]*\]|\{[^{}]*\}/g, ''));
    return opensLine || isAside ? `${label}#` : whole;
  });
}

/** The first name under the temporary folder is the generated one, unless it is a plain word or file name. */
function steadyTempPath(_: string, name: string | undefined, rest: string): string {
  const inside = rest.replace(/\btmp\w{8}\b|(?<!\d)(?!20\d{6}(?!\d))\d{7,}/g, '#');
  if (name === undefined) return `<tmp>/#${inside}`;
  const [, stem = '', extension = ''] = /^(.*?)(\.[a-z]{1,5})?$/.exec(name) ?? [];
  const wordy = /^(?!tmp)[a-z]+[-_.][a-z]+$/.test(stem) && extension !== '';
  return `<tmp>/${GENERATED_NAME.test(stem) && !wordy ? '#' : stem}${extension}${inside}`;
}

/** Long hex, or a word that changes between digits and cases more often than a name does. */
function isRandom(word: string): boolean {
  if (word.length > 128 || /^\d+$|^0x|(\w)\1{5}|12345678/.test(word)) return false;
  if (/^[\da-f]+$/i.test(word)) return true;
  const runs = word.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g)?.length ?? 0;
  return /\d/.test(word) && runs * 3 >= word.length;
}
