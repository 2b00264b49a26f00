import type { Draft } from '../output/draft';
import { pythonTraceback, raisedIn } from '../output/stacks';

const FRAME = /^(\S[^:]*\.\w+):(\d+):(?: in (.+)| \w+)?$/;
const NATIVE_START = /^(?: {2}\+ Exception Group )?Traceback \(most/;
/** Doctests, `pytest.fail(pytrace=False)` and plugins report in plain lines, which start in no such way. */
const TRACEBACK_START = /^(?:\s|>|E |@|def |async def |\w+ += |ImportError while|file .*, line \d|<frozen )/;

/** Reads the traceback under one heading, in the long, short or native style. */
export function report(draft: Draft): (line: string) => void {
  let native: ((line: string) => void) | undefined;
  let source = { file: '', name: '', statement: '', follows: false };
  let inMessage = false;
  let isPlain: boolean | undefined;
  draft.innermostLast = true;
  return (line) => {
    if (NATIVE_START.test(line)) native ??= pythonTraceback(draft);
    if (native) return native(line);
    if (line === '') return void (inMessage = source.follows = false);
    if (!line.startsWith('[gw')) isPlain ??= !TRACEBACK_START.test(line) && !FRAME.test(line);
    if (isPlain && !FRAME.test(line))
      return /^\d{3,} /.test(line) ? draft.statement(line.slice(4)) : draft.say(line);
    const message = /^E(?: {3}|$)(.*)/.exec(line)?.[1]?.trim();
    if (message !== undefined) {
      if (inMessage) sayExplained(draft, message);
      else sayRaised(draft, message);
      inMessage = true;
      return;
    }
    inMessage = false;
    draft.heard = true;
    const [, file, number = '', name] = FRAME.exec(line) ?? [];
    if (file) {
      // The long style shows the source above the location, and the short style below it.
      draft.frame(file, number, name ?? source.name);
      draft.statement(source.statement, file);
      source = { file, name: '', statement: '', follows: name !== undefined };
    } else if (source.follows) {
      draft.statement(line, source.file);
      source.follows = false;
    } else if (line.startsWith('>')) source.statement = line.slice(1);
    else if (!source.statement) source.name ||= /^(?: {4})?(?:async )?def (\w+)/.exec(line)?.[1] ?? '';
  };
}

export function sayRaised(draft: Draft, message: string): void {
  draft.nextMessage();
  draft.exception = message.startsWith('assert ') ? 'AssertionError' : (raisedIn(message) ?? draft.exception);
  sayExplained(draft, message);
}

export function sayExplained(draft: Draft, message: string): void {
  const syntaxError = /^\s*File "(.+)", line (\d+)$/.exec(message);
  if (syntaxError) draft.frame(syntaxError[1] ?? '', syntaxError[2] ?? 0);
  else if (/^\s*\+ +(?:where|and) /.test(message)) draft.aside(message);
  else draft.say(message);
}
