import { Digest } from '../output/digest';
import { Draft, exceptionIn } from '../output/draft';
import { Tally, countOf } from '../output/tally';
import { isValue, steadyLine } from '../output/volatile';

const PREFIX = String.raw`^\s*(?:\[?[\d:.TZ -]{8,32}\]? +)?`;
const PASSED = String.raw`ok|pass(?:ed)?|good|success|[✓✔√]`;
const FAILED = String.raw`not ok|fail(?:ed|ure)?|bad|[✗✘✖✕×]`;
const WORD = String.raw`(?:(${PASSED})|(${FAILED})|skip(?:ped)?)`;
const VERDICT_FIRST = new RegExp(
  String.raw`${PREFIX}\[? *${WORD} *\]?:? +(?:\[fail\]: |- |\d+ )?([^\s\d].*)$`,
  'i',
);
const VERDICT_LAST = new RegExp(String.raw`(?:\.\.\.|:) *\**${WORD}(?: +\(?[\d.]+ ?\w+\)?)?$`, 'i');
const TOTAL_WORDS = 'tests?|checks?|specs?|examples?|runs?|cases?';
const TOTALS = new RegExp(
  String.raw`^\W*(?:\w+:? ){0,2}\d+ (?:(?:${TOTAL_WORDS}),|(?:\w+ )?(?:passed|failed)\b)`,
  'i',
);
const ALARM = /error|fail|fatal|panic|exception|abort|denied|not found|no such|expected|^\S+:\d+:/i;
const PLACE = /(?:^|[\s("'[])([\w.@-][\w./\\@-]{0,200}\.[a-z]{1,6})(?::|", line |:? line )(\d+)/;

/** Lines that say nothing about what failed. */
const IDLE = [
  /^[\s.*=~^_─│⎯•✘FES-]*(?:[[(] ?[\d /%]+[\])])?$/,
  // A stack frame in the runtime or a library. Which of them show depends on the order of the tests.
  /^\s*(?:at |❯ |› |from |File ").*(?:node:|node_modules|<anonymous>\)?$|\(index \d|site-packages|\/lib\/(?:python|ruby))/,
  /^\s*(?:at )?(?:java\.base\/|org\.junit\.)/,
  // The source around a failure, which moves and changes with any edit.
  /^\s*\d+(?: ?\||:(?: |$))/,
  /^\s*(?:Compiling|Downloading|Downloaded|Finished|Start +\d+:|Progress|Files=\d|Run options:|Randomized with|Duration\b|Time:|Total (?:Test )?time|real\s|user\s|sys\s|npm (?:notice|error A complete log))/,
];
/** A test's number changes with the order of the tests. */
const ORDINAL = /^\s*(?:\d+\) |\d+\/\d+ Test +#\d+: |\d+ - (?=\S+ \()|((?:not )?ok )\d+ )/;
const TRAILING_TIME = /(?: +[([]?\d[\d.]* ?(?:[nµm]?s|sec)[\])]?)$/;

/**
 * Reads the output of any runner or script. Its digest is of every line that says something, in any order, and
 * its tests and totals are those that common words reveal.
 */
export class Generic {
  readonly tally = new Tally('generic');
  readonly everything = new Digest();
  /** Of the lines that speak of trouble alone. */
  readonly alarms = new Digest();
  /** The best account of a failure that names no test. */
  readonly trouble = new Draft('(output)', 'crash');
  /** A verdict came after a failure, so this runner does not stop at the first. */
  wentOn = false;
  lastLine = '';
  private previousValue = '';

  read(line: string): void {
    if (line === '') return;
    this.lastLine = line;
    if (IDLE.some((pattern) => pattern.test(line))) return;
    const bare = line.replace(ORDINAL, '$1').trim();
    const isVerdict = this.readVerdict(bare);
    const text = steadyLine(isVerdict ? bare.replace(TRAILING_TIME, '').replace(/\.{3,} */, '… ') : bare);
    // The sides of a comparison belong together and in their order, whatever the order of the tests.
    const value = isValue(line) ? text : '';
    this.everything.include(value && this.previousValue ? `${this.previousValue}\n${text}` : text);
    this.previousValue = value;
    if (!isVerdict && TOTALS.test(bare)) this.readTotals(bare);
    else if (ALARM.test(bare)) this.readAlarm(bare, text, isVerdict);
    this.readPlace(bare);
  }

  private readVerdict(line: string): boolean {
    const first = VERDICT_FIRST.exec(line);
    const last = first ? null : VERDICT_LAST.exec(line);
    const [, passed, failed] = first ?? last ?? [];
    const text = first?.[3] ?? (last && line.slice(0, last.index).replace(/[ .]{1,200}$/, ''));
    if (!text || /^(?:Result|Status|Tests?)$/i.test(text)) return false;
    const name = text.replace(TRAILING_TIME, '').split(/: | - | \(/, 1)[0] ?? '';
    this.wentOn ||= this.tally.drafts.length > 0;
    if (failed) this.tally.fail(name).say(text);
    else this.tally.note(passed ? 'passed' : 'skipped', name);
    return true;
  }

  private readTotals(line: string): void {
    const failed = countOf(line, '(?:tests? )?(?:failed|failures?|errors?|bad)');
    const skipped = countOf(line, '(?:tests? )?(?:skipped|skips|pending)');
    const total = countOf(line, `(?:${TOTAL_WORDS})(?=,)`);
    const passed = countOf(line, '(?:tests? )?passed') || Math.max(total - failed - skipped, 0);
    this.tally.total({ passed, failed, skipped });
  }

  private readAlarm(line: string, text: string, isVerdict: boolean): void {
    this.alarms.include(text);
    if (isVerdict || this.trouble.weight > 2000) return;
    this.trouble.exception ??= exceptionIn(line) ?? null;
    this.trouble.say(line);
  }

  private readPlace(line: string): void {
    if (this.trouble.locations.length >= 10 || !/(?::|line )\d/.test(line)) return;
    const [, file, number = ''] = PLACE.exec(line) ?? [];
    if (file) this.trouble.frame(file, number);
  }
}
