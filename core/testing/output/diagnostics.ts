import { steady } from './volatile';

/** What a compiler, a type checker or a linter says of one place. */
export interface Diagnostic {
  file: string;
  line: number;
  column?: string;
  message: string;
}

const FILE = String.raw`((?:[A-Z]:)?[^\s:()"'][^:()"']{0,300}?\.[A-Za-z]\w{0,9})`;
/** `a.py:3: text`, `a.go:3:1: text`, `a.py:3:1 - text`, `a.py:3:1 E501 text` and `a.ts(3,1): text`. */
const ONE_LINE = new RegExp(
  String.raw`^ {0,2}(?:vet: |e: )?${FILE}(?::(\d+)(?::|:\d+(?::| -|(?= [A-Z])))|\((\d+),\d+\):) +(\S.*)$`,
);
/** Rust, ruff and oxlint give the message first, and point to its place on the next line. */
const ARROW = new RegExp(String.raw`^ *(?:--> |(?:╭─|,-)\[)${FILE}:(\d+):\d+\]?$`);
/** ESLint names a file, and lists its problems under it. XO adds a place to the name, and starts each with a sign. */
const HEADING = new RegExp(String.raw`^(?: {2})?${FILE}(?::\d+:\d+)?$`);
const LISTED = /^ +(?:([✖⚠]) +)?(\d+):\d+ +(.*)$/;
const SEVERITY = /^(?:error|warning|✖|⚠) /;
/** Prettier, black, ruff and rustfmt name only the file. */
const UNFORMATTED = new RegExp(
  String.raw`^(?:\[warn\]|[Ww]ould reformat:?|Diff in) ${FILE}(?::\d+:| at line \d+:)?$`,
);
/** oxfmt lists them under its heading, each with its time. */
const TIMED = new RegExp(String.raw`^${FILE} \(\d+ms\)$`);
const ASIDE = /^(?:note|help|info|information|hint)\b/i;

/** Finds the diagnostics in output, a line at a time. */
export function diagnosticReader(): (line: string) => Diagnostic | undefined {
  let previous = '';
  let heading: string | undefined;
  let checksFormat = false;

  function partsOf(line: string): (string | undefined)[] {
    const [, sign, listedAt, text = ''] = (heading && LISTED.exec(line)) || [];
    const listed = sign ? `${sign} ${text}` : text;
    if (SEVERITY.test(listed)) return [heading, listedAt, listed];
    heading = HEADING.exec(line)?.[1] ?? (line.startsWith(' ') ? heading : undefined);
    checksFormat = line === 'Checking formatting...' || (checksFormat && (line === '' || TIMED.test(line)));
    const unformatted = (checksFormat ? TIMED : UNFORMATTED).exec(line)?.[1];
    if (unformatted) return [unformatted, '1', 'is not formatted'];
    if (!/[:(]\d/.test(line)) return [];
    const arrow = ARROW.exec(line);
    if (arrow) return [arrow[1], arrow[2], previous];
    const [, file, number, bracketed, message] = ONE_LINE.exec(line) ?? [];
    return file && /^\S*(?:$|\/)/.test(file) ? [file, number ?? bracketed, message] : [];
  }

  return (line) => {
    const [file, number, message] = partsOf(line);
    previous = line;
    if (!file || !message || ASIDE.test(message)) return undefined;
    const path = file.replaceAll('\\', '/').replace(/^\.\//, '');
    return {
      file: path,
      line: Number(number),
      column: /\d[:,](\d+)/.exec(line)?.[1],
      message: message.trim().replace(/ {2,}/g, ' '),
    };
  };
}

/** What a diagnostic is known by from one run to the next: lines shift, and so do those that a message names. */
export function identityOf({ file, message }: Pick<Diagnostic, 'file' | 'message'>): string {
  return `${file}: ${steady(message, 'value').replace(/\b(line |\.\w+:)\d+(?::\d+)?/g, '$1#')}`;
}
