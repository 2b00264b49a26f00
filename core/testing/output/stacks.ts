// Error reports as each language prints them, whichever runner passes them on.
import { type Draft, exceptionIn } from './draft';

const JS_FRAME = /^\s*at (?:async )?(?:([^(]+) \()?(.+?):(\d+):\d+\)?(?: \{|,)?$/;
const JS_NATIVE_FRAME =
  /^\s*(?:at .*(?:<anonymous>|<Jasmine>|\(index \d+\)|\(native\))\)?(?: \{|,)?|\.\.\. \d+ lines matching .*)$/;
const CODE_FRAME = /^\s*(?:(>) *)?(?:\d+ ?)?\|(.*)$/;

export function readJsError(draft: Draft, line: string): void {
  const frame = JS_FRAME.exec(line);
  if (frame) return draft.frame(frame[2] ?? '', frame[3] ?? 0, frame[1]);
  const code = CODE_FRAME.exec(line);
  if (code?.[1]) draft.statement(code[2] ?? '');
  // A syntax error's message ends with its position, which shifts like any line number.
  if (!code && !JS_NATIVE_FRAME.test(line)) draft.say(line.replace(/ \(\d+:\d+\)$/, ''));
}

const PYTHON_FRAME = /^[\s|]*File "(.+)", line (\d+)(?:, in (.+))?$/;
const PYTHON_FILLER =
  /^[\s|+]*(?:Traceback \(most|During handling of|The above exception|\[Previous line rep)/;

/** Reads a Python traceback into a draft, a line at a time. */
export function pythonTraceback(draft: Draft): (line: string) => void {
  let source: { file: string; indent: number } | undefined;
  draft.innermostLast = true;
  return (line) => {
    const frame = PYTHON_FRAME.exec(line);
    if (frame) {
      source = { file: frame[1] ?? '', indent: line.indexOf('F') };
      return draft.frame(source.file, frame[2] ?? 0, frame[3]);
    }
    if (PYTHON_FILLER.test(line)) return;
    if (source && line.search(/[^\s|]/) > source.indent) return draft.statement(line, source.file);
    // The line after the frames names the exception, and the last of a chain is the one that escaped.
    if (source) draft.exception = raisedIn(line.trim()) ?? draft.exception;
    source = undefined;
    draft.say(line);
  };
}

/** The class of a line that is known to begin with one. */
export function raisedIn(line: string): string | undefined {
  return exceptionIn(line) ?? /^(?:[\w<>]+\.)*([A-Z]\w*)(?::|$)/.exec(line)?.[1];
}

const JAVA_FRAME =
  /^\s+(?:at )?(?:[\w.@-]*\/){0,2}([\w$.]+)\.([^.(]+)\(([^():]*)(?::(\d+))?\)(?: ~?\[.*\])?$/;
const JAVA_LIBRARY =
  /^(?:javax?|jdk|sun|com\.sun|kotlin|junit|org\.(?:junit|opentest4j|testng|hamcrest|assertj|mockito|gradle|springframework|apache\.maven))\./;

export function readJavaError(draft: Draft, line: string): void {
  const frame = JAVA_FRAME.exec(line);
  if (!frame) return /^\s*(?:\.\.\. \d+ |\[\.\.\.\])/.test(line) ? undefined : draft.say(line);
  const [, owner = '', method = '', file = '', number] = frame;
  if (!number || JAVA_LIBRARY.test(owner)) return;
  // Lambdas are numbered through the class, so the number shifts when another is added.
  draft.frame([...owner.split('.').slice(0, -1), file].join('/'), number, method.replace(/\$\d+$/, ''));
}
