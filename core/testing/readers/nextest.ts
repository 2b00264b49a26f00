import { type Reader, countOf } from '../output/tally';
import { panicReader } from './cargo';

const RESULT = /^ *(?:TRY \d+ )?([A-Z][A-Z +-]*?) \[[ \d.]+s\] (?:\([^)]*\) +)?(\S+ \S+)$/;
const SUMMARY = /^ *Summary \[.*\] (\d+)(?:\/(\d+))? tests? run: (.*)$/;

/** `cargo nextest run`. A test is named after its binary. Cargo's reader sees to compile errors. */
export const nextest: Reader = {
  runner: 'nextest',
  cue: / *Starting \d+ tests? across /,
  start(tally) {
    let readPanic: ((line: string) => void) | undefined;
    return (line) => {
      if (/^ *Starting \d+ tests? across /.test(line)) return tally.begin();
      if (!tally.running) return;
      const [, ran, planned, totals] = SUMMARY.exec(line) ?? [];
      if (totals) {
        const passed = countOf(totals, 'passed');
        tally.stopped = planned !== undefined;
        return tally.total({ passed, failed: Number(ran) - passed, skipped: countOf(totals, 'skipped') });
      }
      const [, verdict = '', test] = RESULT.exec(line) ?? [];
      if (!test)
        return /^ *(?:─+$|Cancell?ing )/.test(line) ? undefined : readPanic?.(line.replace(/^ {4}/, ''));
      readPanic = undefined;
      // Only the last try counts.
      if (line.includes('TRY ')) tally.withdraw(tally.drafts.findIndex((draft) => draft.test === test));
      if (/^(?:PASS|LEAK|SKIP)$/.test(verdict))
        return tally.note(verdict === 'SKIP' ? 'skipped' : 'passed', test);
      const draft = tally.fail(test);
      if (verdict !== 'FAIL') draft.say(verdict);
      readPanic = panicReader(draft);
    };
  },
};
