import { Digest } from '../output/digest';
import { Draft, exceptionIn, isAssertion } from '../output/draft';
import { Fields } from '../output/fields';
import { Tally } from '../output/tally';
import { roleOf, steady } from '../output/volatile';
import { isTestFile } from '../paths';
import { Verdicts, withoutTime } from './verdicts';

const ALARM =
  /error|fail|fatal|panic|exception|abort|denied|not found|no such|obsolete|expected|coverage.*threshold|^\S+:\d+:/i;
/** An earlier step of the command may say that it found nothing. */
const NONE = /\b(?:0|no) (?:errors|failures)\b/gi;
const PLACE = /(?:^|[\s("'[])([\w.@-][\w./\\@-]{0,200}\.[a-z]{1,6})(?::|", line |:? line )(\d+)/;
/** The first line of a runtime's crash report. */
const DEATH =
  /Fatal Python error|^(?:\w*Error|Exception in thread|Traceback \(most|FATAL ERROR|Segmentation fault)\b/;
const CODE_FRAME = /^(=?>)? *(\d+)(?: ?\||:(?: |$))(.*)/;

/** Lines that say nothing about what failed. */
const IDLE_LINES = [
  /^[\s.*=~^|_─│⎯•✘FES-]*(?:[[(][\d /%]+[\])])?$/,
  // A stack frame in the runtime or a library. Which of them show depends on the order of the tests.
  /^(?:at |❯ |› |from |File ").*(?:node:|node_modules|<anonymous>\)?$|\(index \d|site-packages|\/lib\/(?:python|ruby))/,
  // The progress of a C build, which may name `error.c` or a header that is not found.
  /^(?:\[[ \d/%]+\] (?:Building|Built|Linking) |-- (?:Looking for|Performing Test) |\S*(?:cc|\+\+|clang) (?:.* )?-[co] )/,
  /^(?:at )?(?:java\.base\/|org\.junit\.)/,
  /^(?:\[Previous line repeated|Compiling|Downloading|Downloaded|Finished|Start +\d+:|Progress|Files=\d|Run options:|Randomized with|Randomness seeded|Duration\b|Time:|Total (?:Test )?time|(?:real|user|sys)\s+\d|npm (?:notice|error A complete log)|\[INFO\] (?:Download|Compiling|Recompiling|Nothing to compile|Changes detected))/,
];
const IDLE = new RegExp(`^(?:${IDLE_LINES.map(({ source }) => source.slice(1)).join('|')})`);
/** A test's number changes with the order of the tests, and so do the marks of progress before a printed line. */
const ORDER =
  /^(?:\d+\) |\d+\/\d+ Test +#\d+: |\d+ - (?=\S+ \()|((?:not )?ok )\d+ |F?\.(?:\.|F(?![a-z]))*(?![./\\])|(?:[•✘] )*• )/;
/** Lines of a build, which vary with what is left to compile. */
const OF_A_BUILD = /: (?:warning|note):|^\[[ \d/%]+\] | -[co] \S/i;
/** Lines that a new passing test adds or alters, as in GoogleTest, Unity, Catch2 and Check. */
export const OF_PASSES =
  /^\[[ =-]+(?:(?:RUN|OK|PASSED) +)?\]|^(?:Running|Testing) \S+$|:PASS$|^\d+ Tests \d|\| +\d+ passed|\b(?:total|pass(?:ed)?|checks): +\d/i;
const MOST_PRINTED = 5000;

/** Reads the output of any runner or script, as the lines that say something, in any order. */
export class Generic {
  readonly tally = new Tally('generic');
  readonly verdicts = new Verdicts(this.tally);
  /** Covers only the lines that match `ALARM`. */
  readonly alarms = new Digest();
  /** Covers the lines from the start of a crash report on, if there was one. */
  death?: Digest;
  /** The best account of a failure that names no test. */
  readonly trouble = new Draft('(output)', 'crash');
  /** A digest of each alarm, and of each line from the first failing test on. The last covers all that do not fit. */
  readonly printed: Digest[] = [];
  lastLine = '';
  private readonly everything = new Digest();
  private readonly fields = new Fields();
  private previousValue = '';
  private pointedAt = '';

  constructor(private readonly isOfFailedTest = false) {}

  read(raw: string): void {
    const line = raw.trimStart();
    if (line === '') return;
    const isQuoted = raw.startsWith('    ') && this.isQuotedSource(line);
    this.lastLine = line;
    if (isQuoted || IDLE.test(line) || this.readCodeFrame(raw, line)) return;
    const bare = ORDER.test(line) ? line.replace(ORDER, '$1') : line;
    const verdict = this.verdicts.read(bare);
    if (!verdict) this.verdicts.readListed(bare, bare !== line && /^\d+\) /.test(line));
    const role = roleOf(bare);
    const text = steady(withoutPadding(verdict ? withoutTime(bare) : bare), role);
    const telling = Fields.mayBeIn(text) ? this.fields.mask(text) : text;
    this.include(telling, role === 'value');
    if (verdict === 'passed' || verdict === 'totals') return;

    const dying = this.death ? 0 : text.search(DEATH);
    if (dying >= 0) (this.death ??= new Digest()).include(text.slice(dying));
    const isAlarm = ALARM.test(bare);
    if (isAlarm) this.readAlarm(bare, text, verdict !== undefined);
    if (isAlarm || this.isOfFailedTest || this.tally.drafts.length > 0) this.notePrinted(telling);
    if (/\.[a-z]{1,6}(?::|", line |:? line )\d/.test(bare)) this.readPlace(bare);
  }

  /** Covers every line that is not idle. */
  digest(): string {
    return `${this.everything.toString()} ${this.fields.toString()}`;
  }

  /** The sides of a comparison belong together and in their order, whatever the order of the tests. */
  private include(text: string, isSide: boolean): void {
    this.everything.include(isSide && this.previousValue ? `${this.previousValue}\n${text}` : text);
    this.previousValue = isSide ? text : '';
  }

  private notePrinted(text: string): void {
    if (this.printed.length < MOST_PRINTED) {
      if (OF_A_BUILD.test(text) || OF_PASSES.test(text)) return;
      this.printed.push(new Digest());
    }
    this.printed.at(-1)?.include(text);
  }

  /** Python quotes the source under each frame. As in the known readers, only a test's counts. */
  private isQuotedSource(line: string): boolean {
    const file = /^File "(.+)", line \d+, in /.exec(this.lastLine)?.[1];
    return !!file && !line.startsWith('File ') && !isTestFile(file) && !isAssertion(line);
  }

  private readPlace(line: string): void {
    const [, file, number = ''] = PLACE.exec(line) ?? [];
    if (!file) return;
    if (this.trouble.locations.length < 10) this.trouble.frame(file, number, number);
    this.pointedAt = number;
  }

  /** Of the source around a failure, which changes with any edit, only the line that is pointed at counts. */
  private readCodeFrame(raw: string, line: string): boolean {
    const found = CODE_FRAME.exec(line);
    if (!found) return false;
    const [, mark, number, code = ''] = found;
    // At the margin, "3: got 4" is more likely a script's own message.
    if (raw === line && !mark && !line.startsWith(`${number} |`)) return false;
    if (mark || number === this.pointedAt) this.everything.include(code.trim());
    return true;
  }

  private readAlarm(line: string, text: string, isVerdict: boolean): void {
    this.alarms.include(text);
    if (isVerdict || this.trouble.weight > 4000 || !ALARM.test(line.replace(NONE, ''))) return;
    this.trouble.exception ??= exceptionIn(line) ?? null;
    this.trouble.say(line);
  }
}

/** Rules and leaders stretch to the terminal's width. */
function withoutPadding(line: string): string {
  const title = /^[=_]/.test(line) ? line.replace(/^[=_]+ | [=_]+$/g, '') : line;
  return /[=_.⎯─-][=_.⎯─-]{4}/.test(title) ? title.replace(/([=_.⎯─-])\1{4,} */g, '$1$1 ') : title;
}
