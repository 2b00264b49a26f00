import type { Draft } from '../output/draft';
import { type Reader, type Tally, countsIn } from '../output/tally';

const RESULT = /^test (.+?)(?: - should panic)? \.\.\. (ok|ignored)\b/;
const PANIC = /^thread '(.*)'(?: \(\d+\))? panicked at (?:'(.*)', )?(.+?):(\d+):\d+:?$/;
const COMPILER = /^error(?:\[(E\d+)\])?: (.*)$/;
const CLOSING = /^(?:could not compile|aborting due|test (?:run )?failed|doctest failed|\d+ targets? failed)/;

/** A documentation test is named by its line, which shifts. */
const nameOf = (test: string) => test.replace(/ \(line \d+\)/, '');

export const cargo: Reader = {
  runner: 'cargo',
  cue: /running \d|test result: |error[[:]/,
  start: (tally) => new CargoRun(tally).read,
};

/** Reads what one test printed. What it prints before it panics is not part of its failure. */
export function panicReader(draft: Draft, start: 'printed' | 'message' = 'printed'): (line: string) => void {
  let part: typeof start | 'backtrace' = start;
  let call = '';
  return (line) => {
    const [, , oldMessage, file, number = ''] = (line.startsWith('thread ') && PANIC.exec(line)) || [];
    if (file) {
      draft.exception = 'panic';
      draft.frame(file, number);
      if (oldMessage) draft.say(oldMessage);
      part = 'message';
    } else if (/^stack backtrace:$/i.test(line)) part = 'backtrace';
    else if (/^note: (?:run with|Some details)/.test(line)) part = 'printed';
    else if (/^(?:Error|note): /.test(line) || part === 'message') {
      part = 'message';
      draft.say(line.replace(/^ *\d+ +\|/, '|'));
    } else if (part === 'backtrace') {
      const [, path, at = ''] = /^ +at (.+?):(\d+)/.exec(line) ?? [];
      if (path) draft.frame(path, at, call);
      else call = line.replace(/^ *\d+: +(?:0x\w+ - )?|::h[\da-f]{16}$/g, '');
    }
  };
}

class CargoRun {
  private readSection?: (line: string) => void;
  private error?: { code?: string; message: string; draft?: Draft };
  /** The names under the closing `failures:`, for `--nocapture`, which prints no sections. */
  private listing = false;
  private sections = 0;

  constructor(private readonly tally: Tally) {}

  readonly read = (line: string): void => {
    const { tally } = this;
    if (/^running \d+ tests?$/.test(line)) return this.beginBinary();
    if (line.startsWith('test result: ')) return tally.total(countsIn(line, 'ignored|filtered out'));
    if (!tally.running) return this.readCompiler(line);
    const section = /^---- (.+) stdout ----$/.exec(line)?.[1];
    if (section) {
      this.sections++;
      this.listing = false;
      this.readSection = panicReader(
        tally.fail(nameOf(section)),
        section.includes(' (line ') ? 'message' : 'printed',
      );
    } else if (line === 'failures:') [this.readSection, this.listing] = [undefined, true];
    else if (this.readSection) this.readSection(line);
    else if (this.listing && this.sections === 0 && line) tally.fail(nameOf(line.trim())).unexplained = true;
    else if (line.includes("process didn't exit successfully")) this.crash(line);
    else {
      const [, test, verdict] = RESULT.exec(line) ?? [];
      if (test) tally.note(verdict === 'ok' ? 'passed' : 'skipped', nameOf(test));
    }
  };

  private beginBinary(): void {
    this.tally.begin();
    Object.assign(this, { readSection: undefined, listing: false, sections: 0 });
  }

  private crash(line: string): void {
    this.tally.fail('(test binary)', 'crash').say(line.replace(/`.*` /, ''));
    this.tally.running = false;
  }

  private readCompiler(line: string): void {
    const { tally, error } = this;
    const [, code, message] = COMPILER.exec(line) ?? [];
    if (message && CLOSING.test(message)) {
      // Cargo stops at the first binary that fails. Only with --no-fail-fast does it end on a count of them.
      tally.stopped = !/^\d/.test(message);
      tally.recognised ||= message.startsWith('could not compile');
      this.error = undefined;
    } else if (message) this.error = { code, message };
    else if (line === '' || line.startsWith('warning')) this.error = undefined;
    else if (error?.draft) {
      // The words under the carets, such as "expected `i32`, found `&str`", tell like errors apart.
      const label = /^ +\|[ |_]*[-^]+ (.+)$/.exec(line)?.[1];
      if (label) error.draft.quote(label);
    } else if (error) {
      const [, file, number = ''] = /^ *--> (.+?):(\d+):\d+$/.exec(line) ?? [];
      if (!file) return;
      error.draft = tally.failAt(file, number, error.message);
      error.draft.exception = error.code ?? error.draft.exception;
    }
  }
}
