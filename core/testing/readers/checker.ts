import { type Diagnostic, diagnosticReader } from '../output/diagnostics';
import { detached } from '../output/lines';
import { Tally } from '../output/tally';

const WARNING = /^(?:\w*warning\b|⚠|! )/i;
/** Lines of the same shape from a test runner or a stack trace. */
const NOT_A_CHECK = /^(?:in \S+$|\w+(?:Error|Exception)$|(?:PASS|FAIL)\b)/;
const MOST_REMEMBERED = 50_000;

/** Reads any tool that prints `file:line: message`. Each diagnostic is a failure of its own. */
export class Checker {
  private readonly errors = new Tally('checker');
  private readonly warnings = new Tally('checker');
  private warningsCount = false;
  private readonly find = diagnosticReader();
  /** Build tools repeat the compiler's errors in their closing message. */
  private readonly seen = new Set<string>();

  read(line: string): void {
    const found = this.find(line);
    if (found && !NOT_A_CHECK.test(found.message)) this.add(found);
    else this.warningsCount ||= line.startsWith('ESLint found too many warnings');
  }

  /** What made the tool fail, if anything was found. */
  tallies(): Tally[] {
    const counted = this.warningsCount ? [this.errors, this.warnings] : [this.errors];
    return counted.filter(({ drafts }) => drafts.length > 0);
  }

  private add({ file, line, column, message }: Diagnostic): void {
    const key = `${file}:${line}:${column} ${message}`.slice(0, 300);
    if (this.seen.has(key)) return;
    if (this.seen.size < MOST_REMEMBERED) this.seen.add(detached(key, key.length));
    (WARNING.test(message) ? this.warnings : this.errors).failAt(file, line, message);
  }
}
