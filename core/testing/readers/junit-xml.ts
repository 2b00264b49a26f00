import { SaxesParser } from 'saxes';
import type { Draft } from '../output/draft';
import { Lines } from '../output/lines';
import { pythonTraceback, readJavaError, readJsError } from '../output/stacks';
import type { Tally } from '../output/tally';
import { report } from './pytest-report';

/** The parser holds one text or attribute whole, and every open element. */
const LONGEST_TEXT = 16_000_000;
const DEEPEST = 1000;

/** What runners call the case that stands for a class or file whose set-up failed. */
const SET_UP = /^(?:initializationError|classMethod|TestMain)$|Test suite failed to run|" hook\b/;

export function looksLikeJunitXml(start: string): boolean {
  return /^\s*(?:<\?xml[^>]*>\s*)?(?:<!--[^]*?-->\s*)?<testsuites?[\s>/]/.test(start);
}

/** Reads one JUnit XML document as a stream. One that is broken or past the limits counts as cut short. */
export class JunitXml {
  private readonly parser = new SaxesParser();
  private test?: { name: string; isSetUp: boolean; verdict: 'passed' | 'failed' | 'skipped' };
  private failure?: { draft: Draft; message: string; text: string };
  private sinceTag = 0;
  private depth = 0;
  private broken = false;

  constructor(
    private readonly tally: Tally,
    private readonly roots: string[],
  ) {
    const onText = (text: string) => {
      if (this.failure && this.failure.text.length < LONGEST_TEXT) this.failure.text += text;
    };
    this.parser.on('opentag', ({ name, attributes }) => this.open(name, attributes));
    this.parser.on('closetag', ({ name }) => this.close(name));
    this.parser.on('text', onText);
    this.parser.on('cdata', onText);
    // Runners let colour codes and other control characters into their reports. The parser reads on past them.
    this.parser.on('error', () => {});
  }

  push(chunk: string): void {
    this.sinceTag += chunk.length;
    this.broken ||= this.sinceTag > LONGEST_TEXT || this.depth > DEEPEST;
    if (!this.broken) this.parser.write(chunk);
  }

  end(): void {
    if (this.broken || this.depth > 0)
      this.tally.fail('(report)', 'crash').say('The report is cut off or too large.');
    this.tally.total({});
  }

  private open(tag: string, attributes: Record<string, string>): void {
    this.sinceTag = 0;
    this.depth++;
    const { classname, name, message = '', type } = attributes;
    if (tag === 'testcase') {
      const parts = new Set([classname, name].filter(Boolean));
      const isSetUp = !name || SET_UP.test(name) || (name === classname && /^\S+\.\w+$/.test(name));
      this.test = { name: [...parts].join('.'), isSetUp, verdict: 'passed' };
    }
    if (!this.test) return;
    if (tag === 'skipped') this.test.verdict = 'skipped';
    if (tag !== 'failure' && tag !== 'error') return;
    this.test.verdict = 'failed';
    const isLoad = message === 'collection failure' || this.test.isSetUp;
    const draft = this.tally.fail(this.test.name, isLoad ? 'load' : 'test');
    draft.exception = /(?:^|\.)([A-Z]\w*)$/.exec(type ?? '')?.[1] ?? null;
    this.failure = { draft, message, text: '' };
  }

  private close(tag: string): void {
    this.sinceTag = 0;
    this.depth--;
    if (this.failure && (tag === 'failure' || tag === 'error')) {
      const { draft, message, text } = this.failure;
      this.readText(text, readerFor(draft, text));
      if (draft.isSilent || !text.includes(message.split('\n', 1)[0] ?? ''))
        this.readText(message, (line) => draft.say(line));
      this.failure = undefined;
    }
    if (tag !== 'testcase' || !this.test) return;
    const { name, verdict } = this.test;
    this.tally.total({ [verdict]: 1 });
    if (verdict !== 'failed') this.tally.note(verdict, name);
    this.test = undefined;
  }

  private readText(text: string, onLine: (line: string) => void): void {
    const lines = new Lines(this.roots, onLine);
    // pytest writes the escape character of a colour as `#x1B`.
    lines.push(text.replaceAll('#x1B[', '\x1b['));
    lines.end();
  }
}

/** The text is in the form of whichever runner wrote the report. */
function readerFor(draft: Draft, text: string): (line: string) => void {
  if (/^(?:#x1B\[\d+m)*E {3}/m.test(text)) return report(draft);
  if (text.includes('Traceback (most recent call last)')) return pythonTraceback(draft);
  const read = /\.(?:java|kt|scala|groovy):\d+\)/.test(text) ? readJavaError : readJsError;
  return (line) => read(draft, line);
}
