// What the common scripts of `sed -i` and `perl -pi` make of a file. A model's script is read here, and never run.
import { wholeLines } from '../text';
import type { Rewrite } from './agent';
import { escapedBy } from './escapes';

type Dialect = 'basic' | 'extended' | 'perl';
/** Gives the line's new text, which is empty if it is deleted. */
type Command = (line: string, number: number, last: number, original: string) => string;

const ADDRESS = String.raw`\+?\d+|\$|/(?:\\.|[^\\/])*/`;
const PART = String.raw`((?:\\[^]|(?!\3)[^\\])*)\3`;
const COMMAND = new RegExp(
  String.raw`[\s;]*(${ADDRESS})?(?:,(${ADDRESS}))?[\s{]*` +
    String.raw`(?:s([^\w\s])${PART}${PART}([gimsI]*)|d|([aic])[ \t]*(?:\\\n?)?((?:\\[^]|.)*))[\s;}]*`,
  'gy',
);
const OPEN_BLOCK = /^(.*[\d$/])?\s*\{(?![^]*\}[\s;]*$)/;
const LETTERS = { lower: 'a-z', upper: 'A-Z', alpha: 'a-zA-Z', alnum: 'a-zA-Z0-9' };
const CLASSES: Record<string, string> = { ...LETTERS, digit: '0-9', space: '\\s', blank: ' \t' };

function patternOf(source: string, dialect: Dialect, flags = ''): RegExp {
  // Perl sees a line with its line break.
  const inPerl = (part: string) => (part === '$' && !flags.includes('m') ? String.raw`(?=\n?$)` : part);
  const inSed = (part: string) => {
    if (part.startsWith('['))
      return part.replace(/\[:(\w+):\]/g, (whole, name: string) => CLASSES[name] ?? whole);
    if (/^\\[<>]/.test(part)) return String.raw`\b`;
    if (dialect === 'extended' || !/[(){}|+?]$/.test(part)) return part;
    return part.startsWith('\\') ? part.slice(1) : `\\${part}`;
  };
  // In sed, a `$` before a name or a brace is a plain sign.
  const given = dialect === 'basic' ? source.replace(/\\?\$(?=[\w{(])/g, String.raw`\$`) : source;
  const parts = /\[\^?(?:\[:\w+:\]|[^\]])+\]|\\[^]|[(){}|+?$]/g;
  const own = dialect === 'perl' ? flags : `${flags.toLowerCase()}s`;
  return new RegExp(given.replace(parts, dialect === 'perl' ? inPerl : inSed), own);
}

/** As `String.replace` takes it. */
export function replacementOf(source: string, dialect: Dialect): string {
  return source.replace(/\\([^])|\$\{(\d)\}|[&$]/g, (part, sign?: string, group?: string) => {
    if (sign) return /\d/.test(sign) ? `$0${sign}` : escapedBy(sign).replace('$', '$$$$');
    if (group) return `$0${group}`;
    return dialect === 'perl' ? part : part === '&' ? '$&' : '$$';
  });
}

function matcherOf(address: string, dialect: Dialect) {
  const pattern = address.startsWith('/') && patternOf(address.slice(1, -1), dialect);
  return (line: string, number: number, last: number, first = 0) => {
    if (pattern) return pattern.test(line.replace(/\n$/, ''));
    return number === (address === '$' ? last : Number(address) + (address.startsWith('+') ? first : 0));
  };
}

function commandOf(match: RegExpMatchArray, dialect: Dialect): Command {
  const [, from, to, delimiter, source = '', put = '', flags, verb, given = ''] = match;
  const [opens, closes] = [from, to].map((address) => (address ? matcherOf(address, dialect) : undefined));
  // An empty pattern stands for that of the address.
  const pattern = delimiter && patternOf(source || (to ?? from ?? '').slice(1, -1), dialect, flags);
  const replacement = replacementOf(put, dialect);
  const text = `${given.replace(/\\([^])/g, (_, sign: string) => escapedBy(sign))}\n`;
  let first = from === '0' ? 1 : 0;
  return (line, number, last, original) => {
    const [isWithin, tested] = [first > 0, match[0].startsWith('{') ? original : line];
    if (!isWithin && opens?.(tested, number, last) === false) return line;
    if (!isWithin) first = closes && to !== String(number) ? number : 0;
    else if (closes?.(tested, number, last, first)) first = 0;
    if (pattern && dialect === 'perl') return line.replace(pattern, replacement);
    if (pattern) return line.replace(/^[^]*?(?=\n?$)/, (bare) => bare.replace(pattern, replacement));
    if (verb === 'a') return line.replace(/\n?$/, '\n') + text;
    return verb === 'i' ? text + line : verb === 'c' && first === 0 ? text : '';
  };
}

/** Undefined for a script with anything but `s`, `d`, `a`, `i` and `c`. */
export function sedRewriteOf([program, ...args]: string[]): Rewrite | undefined {
  const has = (option: RegExp) => args.some((word) => option.test(word));
  const dialect = program === 'perl' ? 'perl' : has(/^-([a-z]*[Er]|-regexp)/) ? 'extended' : 'basic';
  const given = args.flatMap((word, at) =>
    /^-\w*e$/.test(args[at - 1] ?? '') ? word : (/^--expression=([^]*)/.exec(word)?.[1] ?? []),
  );
  const script = given.join('\n') || (args.find((word) => word && !word.startsWith('-')) ?? '');
  const matches = [...script.matchAll(COMMAND)];
  if (matches.map(([text]) => text).join('') !== script) return undefined;
  // Each command of a block gets the block's addresses, which test the line as it was read.
  for (const [at, match] of matches.entries()) {
    const [last = '', from = '', to = ''] = matches[at - 1] ?? [];
    if (OPEN_BLOCK.test(last)) match.splice(0, 3, `{${match[0]}`, from, to);
  }
  return (text) => {
    const commands = matches.map((match) => commandOf(match, dialect));
    const lines = has(/^-(0|z)/) ? [text] : wholeLines(text);
    const after = (line: string, at: number) =>
      commands.reduce((now, command) => now && command(now, at + 1, lines.length, line), line);
    return lines.map(after).join('');
  };
}
