// What differs between two runs of the same failure. Merging two different failures is the worse error, so a
// value goes only when its shape or its label says that it is noise, and never when an assertion compares it.

interface Noise {
  /** A cheap test that spares most lines the pattern. */
  hint: RegExp;
  /** What matches is masked, apart from a first group, which is the label. */
  pattern: RegExp;
  /** Says that this match looks written by a person. */
  meant?: (value: string) => boolean;
}

const SOURCE = String.raw`\.(?:[cm]?[jt]sx?|py|go|rs|java|kts?|scala|rb|sh|bash|bats|p[lm]|t|c|cc|cpp|h|hpp|cs|php|exs?|swift|lua|vue|svelte|dart)`;
const CLOCK = String.raw`\d\d?:\d\d:\d\d(?:[.,]\d{1,9})?(?:Z| ?[+-]\d\d:?\d\d| ?[AP]M| [A-Z]{3,4}\b)?`;
const DAY = String.raw`(?:\d{4}[-/]\d\d[-/]\d\d[T _]|\d\d?/\d\d?/\d{4},? |(?:[A-Z][a-z]{2},? )?(?:[A-Z][a-z]{2} {1,2}\d\d?,?|\d\d? [A-Z][a-z]{2})(?: \d{4})? )`;
const UNIT = String.raw` ?(?:[nuµμm]?s|secs?|(?:milli)?seconds?|min|minutes?)\b`;
const SPAN = String.raw`(?:\d{1,3}m ?)?\d{1,12}(?:\.\d{1,20})?${UNIT}`;
const EPHEMERAL_PORT = String.raw`(?:3[2-9]|[45]\d|6[0-5])\d{3}\b`;

const noise = (hint: RegExp, source: string, flags = '', meant?: Noise['meant']): Noise => ({
  hint,
  pattern: new RegExp(source, `g${flags}`),
  meant,
});

/** No test can expect these, so they go even from compared values. */
const NEVER_MEANT: Noise[] = [
  noise(/0x/, String.raw`(\bat |#<[\w:]{1,80}:|[A-Z]\()0x[\da-fA-F]{6,16}\b`),
  noise(/0x/, String.raw`()\b0x(?:c0[\da-f]{8}|(?:0000)?(?:7f|55|56)[\da-f]{10})\b`),
  noise(/@/, String.raw`(\b[A-Z][\w$]{0,80};?@|\[[A-Z]@)[\da-f]{5,8}\b(?![.@-]\w)`),
  noise(/gw\d/, String.raw`(\[gw|worker 'gw)\d+`),
  noise(/ id='/, String.raw`( id=')\d{8,16}(?='>)`),
  noise(/:\d{5}/, String.raw`((?:localhost|127\.0\.0\.1|0\.0\.0\.0|::1?\]?):)${EPHEMERAL_PORT}`),
];

/** These say what they are, by a label or by their place. */
const LABELLED: Noise[] = [
  noise(/\.\w+[:(]\[?\d/, String.raw`(\w${SOURCE})(?::\d+(?::\d+)?|\(\d+,\d+\)|:\[\d+,\d+\])`),
  noise(/line \d|sh: \d/, String.raw`(\w${SOURCE}["']?(?:[,:]?(?: on)? line|:)) \d+`),
  noise(
    /:\d\d:/,
    String.raw`(^[\s[(#]{0,9}|\b(?:at|on|time|timestamp|ts)["']?[ =:]{1,3})${DAY}?${CLOCK}(?: \d{4}\b)?`,
    '',
    isRoundTime,
  ),
  noise(
    /\d ?(?:[nuµμm]?s|mi)/,
    String.raw`(\b(?:after|in|took|elapsed|duration|time|latency|waited)[ =:]{1,9}|[([])${SPAN}`,
    'i',
  ),
  noise(
    /(?:_ms|elapsed|duration)\W+\d/i,
    String.raw`(\b(?:duration|elapsed|latency|took)(?:_?ms)?["']?[ =:]{1,3})[\d.]+`,
    'i',
  ),
  noise(
    /(?:id|process|thread|seed|goroutine|timestamp|\bts)\W{1,21}\d/i,
    String.raw`(\b(?:p?pid|tid|process|thread(?:[_ ]?id)?|goroutine|\w{0,20}seed|timestamp|ts)["']?[ =:#(-]{1,20})\d+(?:\.\d+)?\b(?! (?!at|is|has|was|exited|lost)[a-z]+s\b)`,
    'i',
  ),
  noise(/port|', \d/i, String.raw`(\bport["']?[ =:]{1,3}|\.[01]', )${EPHEMERAL_PORT}`, 'i'),
  noise(
    /req|trace|span|corr|sess/i,
    String.raw`(\b(?:request|req|trace|span|correlation|session)(?:[_ -]?id)?["']?[ =:]{1,3}["']?)(?=[\w-]{0,40}\d)(?=[\w-]{0,40}[a-z])[\w-]{8,64}`,
    'i',
  ),
];

/** These only look generated, so they stay in any line that compares. */
const SHAPED: Noise[] = [
  noise(/:\d\d:/, String.raw`()(?<![\w:])${DAY}?${CLOCK}`, '', isRoundTime),
  noise(
    /-[147]\w{3}-/,
    String.raw`()(?<![\da-f])[\da-f]{8}-[\da-f]{4}-[147][\da-f]{3}-[\da-f]{4}-[\da-f]{12}`,
    'i',
    isPatterned,
  ),
  noise(
    /\d[A-Za-z]|[A-Za-z]\d/,
    String.raw`()(?<![A-Za-z\d])[A-Za-z\d]{16,128}(?![A-Za-z\d])`,
    '',
    (word) => !isRandom(word),
  ),
  noise(
    /(?:1[6-9]|2[01])\d{8}/,
    String.raw`()\b(?:1[6-9]|2[01])\d{8}(?:\.\d{3,9}|\d{3}|\d{6}|\d{9})\b`,
    '',
    (epoch) => /^\d{10}\.?0+$/.test(epoch),
  ),
  noise(
    /0x/,
    String.raw`()\b0x[\da-f]{9,16}\b`,
    '',
    (hex) => isPatterned(hex.replace(/^0x0*/, '')) || hex.length === 18,
  ),
  noise(/\.\d\d/, String.raw`()(?<![\w.])\d{1,9}\.\d{2,20}${UNIT}`),
  noise(/20\d{12}/, String.raw`()(?<!\d)20\d\d[01]\d[0-3]\d[0-2]\d{5,8}(?!\d)`, '', isPatterned),
  noise(/\dT\d\d[-_]/, String.raw`()\d{4}-\d\d-\d\dT\d\d[-_]\d\d[-_]\d\d[-_.]\d{3}`),
  noise(/node:\d|==\d/, String.raw`(\(node:|^==)\d+`),
];

const TEMP_FOLDER =
  /(?<![\w.-])(?:(?:\/private)?(?:\/var\/folders\/[\w+-]+\/[\w+-]+\/T|(?:\/var)?\/tmp)|[A-Z]:(?:\\{1,2}[^\\\s]{1,60}){0,6}?\\{1,2}Temp)[\\/]{1,2}(?:pytest-of-[^\\/\s]+[\\/]+pytest-\d+(?:[\\/]+popen-gw\d+)?|([\w.+-]+))/g;

const COMPARES =
  /\b(?:expect(?:ed|s)?|want(?:ed)?|got|actual|received|assert(?:_?(?:eq|equals?|that))?|should|must (?:be|equal)|differs?|difference|mismatch|not (?:equal|found in|assignable|(?:less|greater) than)|instead of|but (?:was|saw|found))\b|[!=]==? |^\s*(?:left|right):/i;
/** A line that is nothing but one side of a comparison. */
const VALUE =
  /^[\s#]*(?:[-+] |[-+]["'\w]|(?:expected|received|actual|got|want(?:ed)?|left|right)(?: \w+)? *:)|\((?:expected|actual)\)$/i;
const AFTER_OPERAND = /^[a-zµ]{0,2}\W{0,2}(?:[!=]=|want|expected|should|instead|but |to )/i;
const BEFORE_OPERAND = /(?:expected|want(?:ed)?|got|actual|received|was|saw|be|equal|=)\W{0,3}$/i;

export const compares = (line: string): boolean => COMPARES.test(line);
export const isValue = (line: string): boolean => VALUE.test(line);

/**
 * The line without its noise. `prose` compares nothing; a `comparison` holds compared values among other words;
 * a `value` is compared as a whole.
 */
export function steady(line: string, role: 'prose' | 'comparison' | 'value'): string {
  let text = /tmp|\/T\/|Temp/.test(line) ? line.replace(TEMP_FOLDER, steadyTempFolder) : line;
  if (!/\d/.test(text)) return text;
  for (const kind of NEVER_MEANT) text = mask(text, kind);
  if (role === 'value') return text;
  for (const kind of LABELLED) text = role === 'prose' ? mask(text, kind) : maskAside(text, kind);
  if (role === 'prose') for (const kind of SHAPED) text = mask(text, kind);
  return text;
}

function mask(text: string, { hint, pattern, meant }: Noise): string {
  if (!hint.test(text)) return text;
  if (!meant) return text.replace(pattern, '$1#');
  return text.replace(pattern, (whole, label: string) => (meant(whole) ? whole : `${label}#`));
}

/** In a comparison, noise is an aside: outside quotes, not an operand, and with no counterpart to be compared to. */
function maskAside(text: string, { hint, pattern, meant }: Noise): string {
  if (!hint.test(text)) return text;
  const matches = text.match(pattern)?.length;
  return text.replace(pattern, (whole, label: string, at: number) => {
    const before = text.slice(0, at);
    const opensLine = /^[\s[(#]*[\w./\\-]*$/.test(before) && /^[:\]]/.test(text.slice(at + whole.length));
    const isAside =
      matches === 1 &&
      !BEFORE_OPERAND.test(before.replace(/[\w./\\-]{1,200}$/, '').slice(-12)) &&
      !AFTER_OPERAND.test(text.slice(at + whole.length)) &&
      !/["'`<[{]/.test(before.replace(/"[^"]*"|'[^']*'|`[^`]*`|<[^<>]*>|\[[^[\]]*\]|\{[^{}]*\}/g, ''));
    return (opensLine || isAside) && !meant?.(whole) ? `${label}#` : whole;
  });
}

/** The first name under the temporary folder is the generated one, unless it is a plain word or file name. */
function steadyTempFolder(_: string, name: string | undefined): string {
  if (name === undefined) return '<tmp>/#';
  const [, stem = '', extension = ''] = /^(.*?)(\.[a-z]{1,5})?$/.exec(name) ?? [];
  const generated = /^\.?tmp\.?\w{6,}$|\d{4}|[-_.][A-Za-z\d]{6}$|[-_.]\w{8}$|^(?=.*\d)\w{8,}$/.test(stem);
  const wordy = /^(?!tmp)[a-z]+[-_.][a-z]+$/.test(stem) && extension !== '';
  return `<tmp>/${generated && !wordy ? '#' : stem}${extension}`;
}

/** A clock rarely shows a quarter hour exactly, and test data often does. */
function isRoundTime(time: string): boolean {
  return /:(?:00|15|30|45):00(?![.,]0*[1-9])|23:59:59(?![.,][0-8])/.test(time);
}

function isPatterned(id: string): boolean {
  return /(\w)\1{5}|12345678/.test(id);
}

/** Long hex, or a word that changes between digits and cases more often than a name does. */
function isRandom(word: string): boolean {
  if (/^\d+$/.test(word) || isPatterned(word)) return false;
  if (/^[\da-f]+$/i.test(word)) return true;
  const runs = word.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g)?.length ?? 0;
  return /\d/.test(word) && runs * 3 >= word.length;
}

/** The role of a line that is read by itself. */
export function steadyLine(line: string): string {
  return steady(line, isValue(line) ? 'value' : compares(line) ? 'comparison' : 'prose');
}
