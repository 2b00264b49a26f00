import { type Tally, countOf } from '../output/tally';

const CLOCK = String.raw`(?:\[?[\d:.TZ -]{8,32}\]? +)?`;
const WORD = String.raw`(?:(ok|pass(?:ed)?|good|success|[✓✔√])|(not ok|fail(?:ed|ure)?|bad|[✗✘✖✕×])|skip(?:ped)?)`;
const VERDICT_FIRST = new RegExp(
  String.raw`^${CLOCK}(?:- (?=\[))?\[? ?${WORD} ?\]?:? +(?:\[fail\]: |- |\d+ )?([\w"'].*)$`,
  'i',
);
const VERDICT_LAST = new RegExp(String.raw`[ *.]${WORD}(?: {1,9}\(?[\d.]+ ?\w+\)?)?$`, 'i');
const NOT_A_NAME =
  /^(?:\d|(?:problems?|errors?|warnings?)(?: \(|$)|(?:all |some )?(?:result|status|build|tests?|checks?)(?::|$))/i;
/** oxlint marks an error as a failed test is marked, and names its rule: `× eslint(no-debugger): `. */
const LINT_RULE = /^[\w-]+\([a-z]+(?:[-/][a-z]+)+\): /;
const UNITS = 'tests?|checks?|specs?|examples?|runs?|cases?';
const TOTALS = new RegExp(
  String.raw`^\W{0,80}(?:(?:\w+ )?\w+: +|ran |executed |\d+% tests passed, )?\d+ (?:(?:${UNITS})(?:,|$| run\b| completed)|(?:\w+ )?(?:passed|failed|skipped)\b)`,
  'i',
);
const ALL_TESTS = new RegExp(
  String.raw`(?<!\d)(\d+) (?:${UNITS})(?:,|$| run\b| completed)|out of (\d+)`,
  'i',
);
const NO_TESTS = /^\W{0,80}no (?:tests?|specs?|examples?) (?:were )?(?:found|ran|run|to run|executed)\W*$/i;
const TRAILING_TIME = / [([]?\d[\d.]{0,20} ?(?:[nµm]?s|sec)[\])]?$/;

export function withoutTime(line: string): string {
  return TRAILING_TIME.test(line) ? line.replace(TRAILING_TIME, '').trimEnd() : line;
}

/** Finds tests and totals in an unknown runner's output, by the words that most runners use. */
export class Verdicts {
  /** The runner went on after a failure, or got as far as its totals. */
  wentOn = false;
  /** Under a heading such as "Failures:", each numbered line starts one. */
  private list?: 'failures' | 'name follows' | 'others';
  private failedAlone = 0;

  constructor(private readonly tally: Tally) {}

  /** Says what the line is, if it is one of these. */
  read(line: string): 'passed' | 'verdict' | 'totals' | undefined {
    if (TOTALS.test(line)) return this.readTotals(line);
    if (/\b(?:Total|Passed): +\d/.test(line)) this.wentOn = true;
    if (NO_TESTS.test(line)) this.tally.noTests();
    const first = VERDICT_FIRST.exec(line);
    const last = first ? null : VERDICT_LAST.exec(line);
    const text = first?.[3] ?? (last && withoutLeader(line.slice(0, last.index)));
    if (!text || NOT_A_NAME.test(text) || LINT_RULE.test(text)) return undefined;
    const [, passed, failed] = first ?? last ?? [];
    const details = text.search(/: | - | \(/);
    const name = details < 0 ? withoutTime(text) : text.slice(0, details);
    this.wentOn ||= this.tally.drafts.length > 0;
    if (failed) this.tally.fail(name.replace(/^"(.*)"$/, '$1')).say(text);
    else this.tally.note(passed ? 'passed' : 'skipped', name);
    return passed ? 'passed' : 'verdict';
  }

  /** Reads a line that may belong to a numbered list of failures. */
  readListed(line: string, isNumbered: boolean): void {
    if (this.list === 'name follows') {
      this.tally.fail(line.replace(/(?: \[.*\])?:$/, ''));
      this.list = 'failures';
    } else if (isNumbered && /^(?:Failure|Error):$/.test(line)) this.list = 'name follows';
    else if (/^(?:Failures|There (?:was|were) \d+ (?:failure|error)s?):$/.test(line)) this.list = 'failures';
    else if (/^(?:Pending|Skipped):/.test(line)) this.list = 'others';
    else if (isNumbered && this.list === 'failures') this.tally.fail(line);
  }

  private readTotals(line: string): 'totals' {
    const failed = countOf(line, '(?:tests? )?(?:failed|failures?|errors?|bad)');
    const skipped = countOf(line, '(?:tests? )?(?:skipped|skips|pending)');
    const total = ALL_TESTS.exec(line);
    this.wentOn = true;
    if (total) this.tally.totalOf(Number(total[1] ?? total[2]), failed, skipped);
    else if (/\d (?:\w+ )?passed/i.test(line)) {
      const passed = countOf(line, '(?:\\w+ )?passed');
      this.tally.total({ passed, failed: failed + this.failedAlone, skipped });
      this.failedAlone = 0;
    } else if (this.tally.counts) this.tally.total({ failed, skipped });
    // "2 failed" alone does not say how many ran, and so is no total yet.
    else this.failedAlone += failed;
    return 'totals';
  }
}

/** Without the dots that lead from a name to its verdict. */
function withoutLeader(text: string): string {
  let end = text.length;
  while (end > 0 && ' .*:'.includes(text.charAt(end - 1))) end--;
  return text.slice(0, end);
}
