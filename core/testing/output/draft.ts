import { posix } from 'node:path';
import { isTestFile } from '../paths';
import type { Failure } from '../types';
import { Digest } from './digest';
import { Fields } from './fields';
import { detached } from './lines';
import { roleOf, steady } from './volatile';

const LONGEST_NAME = 500;
const LONGEST_ASSERTION = 2000;
const MOST_FRAMES = 30;

export const EXCEPTION =
  /^(?:Uncaught )?(?:[\w$]+(?:\.|::))*((?:[A-Z][\w$]*)?(?:Error|Exception|Failure|Failed|Exit|Interrupt|Warning|DoesNotExist))(?: \[\w+\])?(?::|$)/;
const LIBRARY =
  /^(?:node:|ext:|<|internal\/|\/rustc\/)|(?:^|\/)(?:node_modules|site-packages|dist-packages|\.?venv|lib\/python[\d.]*)\//;
const OUTSIDE_ROOT = /^(?:[a-z]+:|[A-Z]:|\/|\.\.)/;
/** The lines that follow come from a set, in an order that changes with each process. */
const UNORDERED =
  /^(?:AssertionError: )?(?:Extra items in the|Items in the (?:first|second) set|Differing items)/;

export function exceptionIn(line: string): string | undefined {
  return EXCEPTION.exec(line)?.[1];
}

export function isAssertion(statement: string): boolean {
  return /assert|expect|should|\bt\.(?:Error|Fatal|Fail)/i.test(statement);
}

/** One failure while it is being read. Every line reaches its digest; only the first few are kept to show. */
export class Draft {
  readonly locations: Failure['locations'] = [];
  /** Python lists the innermost frame last. */
  innermostLast = false;
  hasStack = false;
  /** The reason is somewhere else in the output, so all of the output identifies this failure. */
  unexplained = false;
  /** Set for each line of its report, so that the line need not be read again as unknown output. */
  heard = false;
  program?: Failure['program'];
  private name = '';
  private raised: string | null = null;
  private assertion = '';
  private isSubtest?: boolean;
  private linesCut?: number;
  private readonly digest = new Digest();
  private readonly frames: string[] = [];
  private fields?: Fields;
  private comparing = false;
  private unorderedUnder?: string;

  constructor(
    test: string,
    public kind: Failure['kind'] = 'test',
  ) {
    this.test = test;
  }

  get test(): string {
    return this.name;
  }

  set test(name: string) {
    this.name = testName(name);
  }

  get exception(): string | null {
    return this.raised;
  }

  set exception(name: string | null) {
    this.raised = name && detached(name, LONGEST_NAME);
  }

  get isSilent(): boolean {
    return this.assertion === '';
  }

  /** Roughly the characters that it holds on to. */
  get weight(): number {
    return 500 + this.name.length + this.assertion.length + 200 * this.locations.length;
  }

  /** A line of the failure's message. Once a comparison has begun, the lines after it are its values. */
  say(text: string): void {
    const line = text.trim();
    this.heard = true;
    if (/^[\s^~?]*$/.test(line)) return;
    this.exception ??= exceptionIn(line) ?? null;
    const role = this.comparing ? 'value' : roleOf(line);
    this.comparing = role !== 'prose';
    if (UNORDERED.test(line)) this.unorderedUnder = detached(line, LONGEST_NAME);
    const steadied = steady(line, role);
    const telling = Fields.mayBeIn(steadied) ? (this.fields ??= new Fields()).mask(steadied) : steadied;
    if (this.unorderedUnder) this.digest.include(this.unorderedUnder + telling);
    else this.digest.append(telling);
    this.show(line);
  }

  /** A line that explains the message, and holds no compared value of its own. */
  aside(text: string): void {
    this.heard = true;
    this.digest.append(steady(text.trim(), 'prose'));
    this.show(text.trim());
  }

  /** Says which of its test's subtests failed. It comes before any message. */
  subtest(label: string): void {
    this.isSubtest = true;
    this.aside(label);
  }

  /** A line of a compiler's message. Its values come from the source, so none is masked as noise. */
  quote(text: string): void {
    this.comparing = true;
    this.say(text);
  }

  /** Starts a further message of the same failure. */
  nextMessage(): void {
    this.comparing = false;
    this.unorderedUnder = undefined;
  }

  /** Adds text to the fingerprint as it is, without showing it. */
  distinguish(text: string): void {
    this.digest.append(text);
  }

  /** A line of source. Only a test's counts: a patch that rewrites the code and fails alike changed nothing. */
  statement(code: string, file = ''): void {
    if (isAssertion(code) || isTestFile(file)) this.distinguish(code.trim());
  }

  /** A stack frame. Those of libraries are left out, and recursion counts once. */
  frame(path: string, line: string | number, name = ''): void {
    this.nextMessage();
    this.hasStack = this.heard = true;
    const file = path.replaceAll('\\', '/').replace(/^\.\//, '');
    if (LIBRARY.test(file)) return;
    // A file outside the root may still be the user's: a sibling package, or the project under another root.
    const isOutside = OUTSIDE_ROOT.test(file);
    const key = `${isOutside ? posix.basename(steady(file, 'prose')) : file} ${name}`;
    if (this.frames.includes(key)) return;
    this.digest.append(key);
    if (this.frames.length >= MOST_FRAMES) return;
    const kept = detached(key, LONGEST_NAME);
    this.frames.push(kept);
    if (!isOutside) this.locations.push({ file: kept.slice(0, file.length), line: Number(line) });
  }

  identity(): string {
    return `${steady(this.name, 'value')}\n${this.digest.toString()} ${this.fields?.toString() ?? ''}`;
  }

  toFailure(): Failure {
    const { kind, test, exception, assertion, isSubtest, linesCut, program } = this;
    const locations = this.innermostLast ? this.locations.toReversed() : this.locations;
    return { kind, test, exception, assertion, isSubtest, linesCut, program, locations };
  }

  /** Adds a line to the message, but not to the fingerprint. */
  show(line: string): void {
    const room = LONGEST_ASSERTION - this.assertion.length;
    if (room > 0) this.assertion += detached(this.isSilent ? line : `\n${line}`, room);
    else this.linesCut = (this.linesCut ?? 0) + 1;
  }
}

export function testName(name: string): string {
  return detached(name, LONGEST_NAME);
}
