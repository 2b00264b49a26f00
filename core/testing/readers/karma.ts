import type { Draft } from '../output/draft';
import { readJsError } from '../output/stacks';
import { type Reader, countOf } from '../output/tally';

const BROWSER = String.raw`[A-Z][\w ]{1,30} [\d.]+ \([^()]+\)`;
const PROGRESS = new RegExp(String.raw`^(${BROWSER}): Executed (\d+) of (\d+)(.*)$`);
const HEADING = new RegExp(`^${BROWSER} (?:(.+) FAILED|ERROR)$`);
/** Only a browser's last line of progress has a total time. */
const LAST_PROGRESS = /\((?!0 secs)[^()]+ \/ [^()]+\)$/;

/** Karma, which `ng test` runs. */
export const karma: Reader = {
  runner: 'karma',
  cue: new RegExp(BROWSER),
  start(tally) {
    let draft: Draft | undefined;
    /** Each browser and each reporter lists a failure again. */
    const listed = new Set<string>();
    const finished = new Set<string>();

    function readProgress([, browser = '', ran, all, rest = '']: string[]): void {
      if (ran === '0' && !LAST_PROGRESS.test(rest)) finished.delete(browser);
      if (finished.has(browser)) return;
      tally.begin();
      if (!LAST_PROGRESS.test(rest)) return;
      finished.add(browser);
      const [failed, skipped] = [countOf(rest, 'failed'), Number(/skipped (\d+)/.exec(rest)?.[1] ?? 0)];
      tally.totalOf(Number(ran) + skipped, failed, skipped);
      tally.stopped ||= Number(ran) + skipped < Number(all);
      tally.foundNoTests = all === '0';
    }

    return (line) => {
      if (!/^\S/.test(line)) return draft && readJsError(draft, line);
      draft = undefined;
      const progress = PROGRESS.exec(line);
      if (progress) return readProgress(progress);
      const heading = HEADING.exec(line);
      const name = heading && (heading[1] ?? '(outside any test)');
      if (!name || listed.has(name)) return;
      if (!tally.overflowed) listed.add(name);
      tally.recognised = true;
      draft = tally.fail(name, heading[1] ? 'test' : 'load');
    };
  },
};
