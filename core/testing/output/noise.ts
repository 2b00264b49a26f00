// The kinds of value that differ between two runs of the same failure. Merging two different failures is the
// worse error, so a value is listed only when its shape or its label says that it is noise.

/** Patterns, in either case of letter. The value is masked and its label stays. */
export interface Noise {
  label?: string;
  value: string;
}

const pattern = String.raw;

const SOURCE = pattern`(?:\w\.(?:[cm]?[jt]sx?|py|go|rs|java|kts?|scala|rb|sh|bash|bats|p[lm]|t|c|cc|cpp|h|hpp|cs|php|exs?|swift|lua|vue|svelte|dart|mk|cmake)|[mr]akefile)`;
const IS = pattern`["']?(?: (?:was|is))?[ =:]+`;
/** A clock rarely shows a quarter hour exactly, and test data often does. */
const ROUND_TIME = pattern`\d\d?:(?:00|15|30|45):00(?![.,]0*[1-9])|23:59:59(?![.,][0-8])`;
const CLOCK = pattern`(?!${ROUND_TIME})\d\d?:\d\d:\d\d(?:[.,]\d+)?(?:Z| ?[+-]\d\d:?\d\d| ?[AP]M\b)?`;
const MONTH = pattern`(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)`;
const NUMERIC_DAY = pattern`(?:\d{4}[-/]\d\d[-/]\d\d[T _]|\d\d?/\d\d?/\d{4},? )`;
const NAMED_DAY = pattern`(?:[A-Z]{3},? )?(?:${MONTH} {1,2}\d\d?,?|\d\d? ${MONTH})(?: \d{4})? `;
const NAMED_TIME = pattern`${NAMED_DAY}${CLOCK}(?:(?: [A-Z]{3,4})? 20\d\d\b)?`;
/** A message quotes the input that it complains of. A log's quotes follow `=` or a quoted key. */
const UNQUOTED = pattern`(?<!(?<!=|["']: ?)["'])`;
const UNIT = pattern` ?(?:[nuµμm]?s|secs?|(?:milli)?seconds?|min|minutes?)\b`;
const EPHEMERAL_PORT = pattern`(?:3[2-9]|[45]\d|6[0-5])\d{3}\b`;
const SIX_ALIKE = Array.from('0123456789abcdef', (digit) => digit.repeat(6)).join('|');
/** Rules out values that a person typed: six equal digits, 12345678, or a well-known example UUID. */
const UNPATTERNED = pattern`(?![\w-]{0,35}?(?:${SIX_ALIKE}|12345678|123e4567|550e8400))`;
/** A UUID made from this century's clock ends in a hardware address, which may well have a pattern. */
const TIME_BASED = pattern`(?=\w{8}-\w{4}-1(?:1[ef]|20))`;
export const UUID = pattern`[\da-f]{8}-[\da-f]{4}-[147][\da-f]{3}-[\da-f]{4}-[\da-f]{12}`;

// The values of these three lists begin with a digit, which lets one pass over a line find them all.

/** No test can expect these, so they go even from compared values. */
export const NEVER_MEANT: Noise[] = [
  {
    label: pattern`(?:\bat |#<[\w:]{1,80}:|\b(?:HASH|ARRAY|CODE|SCALAR|GLOB|REF)\()(?=0x)`,
    value: pattern`0x(?:[\da-f]{6,16}\b|[\da-f]{1,16}(?=\.{3}))`,
  },
  { value: pattern`\b0x(?:c0[\da-f]{8}|(?:0000)?(?:7f|55|56)[\da-f]{10})\b` },
  // Elsewhere in a 48-bit address space, a pointer shows by its alignment.
  { value: pattern`(?<!["'\w])0x${UNPATTERNED}[1-7][\da-f]{9,10}[08]\b` },
  { label: pattern`, (?:started|stopped) (?:daemon )?`, value: pattern`\d{4,16}(?=\)>)` },
  // Ruby shows a block with the line that it starts on.
  { label: pattern`#<Proc:0x\w+ \S+\.rb:`, value: pattern`\d+` },
  { label: pattern`\[gw|worker 'gw`, value: pattern`\d+` },
  { label: pattern` id='`, value: pattern`\d{8,16}(?='>)` },
  { label: pattern`(?:localhost|127\.0\.0\.1|0\.0\.0\.0|::1?\]?)(?::|', )`, value: EPHEMERAL_PORT },
];

/** These say what they are, by a label or by their place. */
export const LABELLED: Noise[] = [
  { label: pattern`${SOURCE}(?::\[?|\((?=\d+,\d))`, value: pattern`\d+(?:[:,]\d+)?` },
  { label: pattern`${SOURCE}["']?(?:[,:]?(?: on)? line|:) `, value: pattern`\d+` },
  {
    label: pattern`\b(?:after|in|took|elapsed|duration|time|latency|waited)${IS}|[([]`,
    value: pattern`(?:\d+m ?)?\d+(?:\.\d+)?${UNIT}`,
  },
  { label: pattern`\b(?:duration|elapsed|latency|took)(?:_?ms)?${IS}`, value: pattern`\d[\d.]*(?![\d.:])` },
  {
    label: pattern`(?:\b(?:p?pid|tid|process|thread(?:[_ ]?id)?|goroutine|timestamp|ts|tv_n?sec)|seed)["']?(?: (?:was|is))?[ =:#(-]+`,
    value: pattern`\d+(?:\.\d+)?\b(?![-:]\d| (?!at|is|has|was|exited|lost)[a-z]+s\b)`,
  },
  { label: pattern`\bport${IS}`, value: EPHEMERAL_PORT },
];

/** These only look generated, so they stay in any line that compares. */
export const SHAPED: Noise[] = [
  { value: pattern`(?<![\w:]|[-/]\d\d )${UNQUOTED}${NUMERIC_DAY}?${CLOCK}` },
  { value: pattern`\d{4}-\d\d-\d\dT\d\d[-_]\d\d[-_]\d\d[-_.]\d{3}` },
  { value: pattern`20\d\d[01]\d[0-3]\d[0-2]\d(?!0000)\d{4,7}(?!\d)` },
  { label: pattern`datetime\(`, value: pattern`(?:\d+, ){6}\d{1,6}(?<!000|999)\b` },
  { value: pattern`\b(?:1[6-9]|2[01])\d{8}(?!\.?0+\b)(?:\.\d{3,9}|\d{3}|\d{6}|\d{9})\b` },
  // Go's monotonic clock.
  { label: pattern` m=\+`, value: pattern`\d+\.\d+` },
  { value: pattern`(?<![\w.])\d+\.\d\d+(?:${UNIT}| (?:tests|runs|assertions)/s)` },
  { value: pattern`\b0x0{0,7}(?!0)${UNPATTERNED}[\da-f]{9,15}\b(?<!0x\w{16})` },
  // Process ids.
  { label: pattern`\(node:|^==`, value: pattern`\d+` },
  { label: pattern`\bpid=\d+ parent=`, value: pattern`\d+` },
  { label: pattern`\b(?:child|worker) `, value: pattern`\d{3,7}(?= (?:exited|died|was killed))` },
  {
    label: pattern`line \d+: +`,
    value: pattern`\d+(?= (?:Killed|Terminated|Aborted|Segmentation|Bus error))`,
  },
  { label: pattern`\w\[`, value: pattern`\d{2,7}(?=\]: (?:debug|info|warn|error|fatal))` },
];

/** Noise that may begin with a letter. A cheap `hint` spares most lines the pattern. */
export interface Word extends Noise {
  hint: RegExp;
}

export const LABELLED_ID: Word = {
  hint: /req|trace|span|corr|sess/i,
  label: pattern`\b(?:request|req|trace|span|correlation|session)(?:[_ -]?id)?${IS}["']?`,
  value: pattern`(?=[\w-]{0,40}\d)(?=[\w-]{0,40}[a-z])[\w-]{8,64}`,
};

export const RANDOM_UUID: Word = {
  hint: /-[147]\w{3}-/,
  value: pattern`(?<![\da-f])(?=${UUID})(?:${UNPATTERNED}|${TIME_BASED})${UUID}`,
};

export const WORDY_TIME: Word = {
  hint: /[\d,] \d\d?:\d\d:/,
  value: pattern`\b${UNQUOTED}(?<!["']\w{3},? )${NAMED_TIME}`,
};

/** A time that opens a line or follows its label, which makes it an aside even where something is compared. */
export const LABELLED_TIME: Word = {
  hint: /:\d\d:/,
  label: pattern`^[\s[(#]{0,9}|\b(?:at|on|time|timestamp|ts)${IS}`,
  value: pattern`(?:${NAMED_TIME}|${NUMERIC_DAY}?${CLOCK})`,
};
