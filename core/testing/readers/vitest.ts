import type { Draft } from '../output/draft';
import { readJsError } from '../output/stacks';
import { type Reader, countsIn } from '../output/tally';

const HEADING = /^ FAIL {2}(.+?)( \[ .+ \])?$/;
const FRAME = /^ ❯ (?:(.+) )?(\S+?):(\d+):\d+$/;
const VERBOSE = /^ ([✓↓]) (\S.* > .+?)(?: \d+ms)?$/;

/** Vitest prints these on stdout and its reports on stderr, and a tool that passes both on may mix them. */
const PROGRESS = /^ +(?:[✓↓×→] |❯ \S.* \(\d+ tests?\b|(?:Test Files|Start at|Duration|Snapshots|Errors) {2})/;

export const vitest: Reader = {
  runner: 'vitest',
  cue: /⎯| {6}Tests | (?:RUN|DEV) |No test files/,
  start(tally) {
    /** Tests that fail with the same error share one report, under a run of headings. */
    let drafts: Draft[] = [];
    let afterHeading = false;
    let section = '';
    let source = '';
    let hasTotals = false;

    function readReport(draft: Draft, line: string): void {
      const frame = FRAME.exec(line);
      if (frame) draft.frame(frame[2] ?? '', frame[3] ?? 0, frame[1]);
      else if (/^ +\| *\^/.test(line)) draft.statement(source);
      else if (!/^(?:This error originated|The latest test that|- The error was|- If the error)/.test(line)) {
        readJsError(draft, line);
      }
    }

    function readRule(title: string): void {
      drafts = /^(?:Unhandled (?:Rejection|Error)|Uncaught Exception|Startup Error)$/.test(title)
        ? [tally.fail(title, 'load')]
        : [];
      if (!hasTotals && /^(?:Failed|Unhandled|Startup) /.test(title)) tally.begin();
      section = title || section;
    }

    function finish(line: string): void {
      const { passed, failed, skipped } = countsIn(line, 'skipped|todo|expected fail');
      tally.total({ passed, failed, skipped });
      tally.stopped ||= passed + failed + skipped < Number(/\((\d+)\)$/.exec(line)?.[1] ?? 0);
      hasTotals = true;
    }

    return (line) => {
      if (line.startsWith('⎯')) return readRule(/^⎯+ (.+) ⎯+$/.exec(line)?.[1] ?? '');
      if (/^ {6}Tests {2}(?:\d+ [a-z]|no tests)/.test(line)) return finish(line);
      if (/^ (?:RUN|DEV) {2}v\d/.test(line)) {
        [drafts, section, hasTotals] = [[], '', false];
        return tally.begin();
      }
      if (line.startsWith('No test files found, exiting')) return tally.noTests();
      const [, mark, name] = (tally.running && VERBOSE.exec(line)) || [];
      if (name) tally.note(mark === '✓' ? 'passed' : 'skipped', name);
      if (line === '' || PROGRESS.test(line)) return;
      const heading = section ? HEADING.exec(line)?.[1] : undefined;
      // With CI set, Vitest reports snapshots that no test uses as a failure of their file.
      if (line.startsWith('Error: Obsolete snapshots found'))
        for (const draft of drafts.splice(0)) tally.withdraw(tally.drafts.lastIndexOf(draft));
      if (heading) {
        const draft = tally.fail(heading, section.startsWith('Failed Suites') ? 'load' : 'test');
        if (!afterHeading || tally.overflowed) drafts = [];
        drafts.push(draft);
      } else for (const draft of drafts) readReport(draft, line);
      afterHeading = heading !== undefined;
      if (section) source = /^ +\d+\|(.*)/.exec(line)?.[1] ?? '';
    };
  },
};
