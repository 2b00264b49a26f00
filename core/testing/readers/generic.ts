import { Digest } from '../output/digest';
import { Draft, exceptionIn, isAssertion } from '../output/draft';
import { Tally } from '../output/tally';
import { isValue, steadyLine } from '../output/volatile';
import { isTestFile } from '../paths';
import { TRAILING_TIME, Verdicts } from './verdicts';

const ALARM = /error|fail|fatal|panic|exception|abort|denied|not found|no such|expected|^\S+:\d+:/i;
const PLACE = /(?:^|[\s("'[])([\w.@-][\w./\\@-]{0,200}\.[a-z]{1,6})(?::|", line |:? line )(\d+)/;
/** The start of a runtime's own report that it is dying. */
const DEATH =
  /Fatal Python error|^(?:\w*Error|Exception in thread|Traceback \(most|FATAL ERROR|Segmentation fault)\b/;
const CODE_FRAME = /^(>)? *(\d+)(?: ?\||:(?: |$))(.*)/;

/** Lines that say nothing about what failed. */
const IDLE = [
  /^[\s.*=~^|_─│⎯•✘FES-]*(?:[[(][\d /%]+[\])])?$/,
  // A stack frame in the runtime or a library. Which of them show depends on the order of the tests.
  /^(?:at |❯ |› |from |File ").*(?:node:|node_modules|<anonymous>\)?$|\(index \d|site-packages|\/lib\/(?:python|ruby))/,
  /^(?:at )?(?:java\.base\/|org\.junit\.)/,
  /^(?:\[Previous line repeated|Compiling|Downloading|Downloaded|Finished|Start +\d+:|Progress|Files=\d|Run options:|Randomized with|Duration\b|Time:|Total (?:Test )?time|(?:real|user|sys)\s+\d|npm (?:notice|error A complete log)|\[INFO\] (?:Download|Compiling|Recompiling|Nothing to compile|Changes detected))/,
];
/** A test's number changes with the order of the tests, and so do the marks of progress before a printed line. */
const ORDER =
  /^(?:\d+\) |\d+\/\d+ Test +#\d+: |\d+ - (?=\S+ \()|((?:not )?ok )\d+ |F?\.(?:\.|F(?![a-z]))*(?![./\\])|(?:[•✘] )*• )/;

/** Reads the output of any runner or script, as the lines that say something, in any order. */
export class Generic {
  readonly tally = new Tally('generic');
  readonly verdicts = new Verdicts(this.tally);
  readonly everything = new Digest();
  /** Of the lines that speak of trouble alone. */
  readonly alarms = new Digest();
  /** Of the lines from a runtime's dying words on, if there were any. */
  death?: Digest;
  /** The best account of a failure that names no test. */
  readonly trouble = new Draft('(output)', 'crash');
  lastLine = '';
  private previousValue = '';
  private pointedAt = '';

  read(raw: string): void {
    const line = raw.trimStart();
    if (line === '') return;
    const quotedFile = /^File "(.+)", line \d+, in /.exec(this.lastLine)?.[1];
    this.lastLine = line;
    // Python quotes the source under each frame. As in the known readers, only a test's counts.
    if (
      quotedFile &&
      raw.startsWith('    ') &&
      !line.startsWith('File ') &&
      !isTestFile(quotedFile) &&
      !isAssertion(line)
    )
      return;
    if (IDLE.some((pattern) => pattern.test(line)) || this.readCodeFrame(raw, line)) return;
    const bare = line.replace(ORDER, '$1');
    const verdict = this.verdicts.read(bare);
    if (!verdict) this.verdicts.readListed(bare, /^\d+\) /.test(line));
    const text = steadyLine(withoutPadding(verdict ? bare.replace(TRAILING_TIME, '').trimEnd() : bare));
    // The sides of a comparison belong together and in their order, whatever the order of the tests.
    const value = isValue(line) ? text : '';
    this.everything.include(value && this.previousValue ? `${this.previousValue}\n${text}` : text);
    this.previousValue = value;
    if (verdict === 'passed' || verdict === 'totals') return;

    const dying = this.death ? 0 : text.search(DEATH);
    if (dying >= 0) (this.death ??= new Digest()).include(text.slice(dying));
    if (ALARM.test(bare)) this.readAlarm(bare, text, verdict !== undefined);
    const [, file, number = ''] = (/(?::|line )\d/.test(bare) && PLACE.exec(bare)) || [];
    if (file && this.trouble.locations.length < 10) this.trouble.frame(file, number, number);
    if (file) this.pointedAt = number;
  }

  /** Of the source around a failure, which changes with any edit, only the line that is pointed at counts. */
  private readCodeFrame(raw: string, line: string): boolean {
    const [, mark, number, code = ''] = CODE_FRAME.exec(line) ?? [];
    // At the margin, "3: got 4" is more likely a script's own message.
    if (!number || (raw === line && !mark && !line.startsWith(`${number} |`))) return false;
    if (mark || number === this.pointedAt) this.everything.include(code.trim());
    return true;
  }

  private readAlarm(line: string, text: string, isVerdict: boolean): void {
    this.alarms.include(text);
    if (isVerdict || this.trouble.weight > 4000) return;
    this.trouble.exception ??= exceptionIn(line) ?? null;
    this.trouble.say(line);
  }
}

/** Rules and leaders stretch to the terminal's width. */
function withoutPadding(line: string): string {
  return line.replace(/^[=_]+ | [=_]+$/g, '').replace(/([=_.⎯─-])\1{4,} */g, '$1$1 ');
}
