import type { Draft } from '../output/draft';
import { readJavaError } from '../output/stacks';
import type { Reader } from '../output/tally';

const PLATFORM_TOTAL = /^\[ +(\d+) tests (successful|failed|skipped|aborted) +\]$/;

/** JUnit's own launchers: JUnit 4's `JUnitCore` and the JUnit Platform's console. */
export const junitConsole: Reader = {
  runner: 'junit',
  cue: /JUnit version|Failures \(|\[ +\d+ tests/,
  start(tally) {
    let list: 'core' | 'platform' | undefined;
    let draft: Draft | undefined;
    let ignored = 0;

    function readList(line: string): void {
      const [, method, owner] = (list === 'core' && /^\d+\) (.+?)(?:\(([\w.$]+)\))?$/.exec(line)) || [];
      if (method) draft = owner ? tally.fail(`${owner}.${method}`) : tally.fail(method, 'load');
      else if (list === 'platform' && /^ {2}\w[\w ]*:/.test(line)) draft = tally.fail(line.trim());
      else if (draft && !/^ {4}\w+Source \[/.test(line)) readJavaError(draft, line.replace(/^ {4}=> /, ''));
    }

    return (line) => {
      if (/^(?:FAILURES!!!|Test run finished after)/.test(line)) list = draft = undefined;
      if (list) return readList(line);
      if (line.startsWith('JUnit version 4')) return tally.begin();
      if (/^Failures \(\d+\):$/.test(line)) return void (list = 'platform');
      const [, count, word] = PLATFORM_TOTAL.exec(line) ?? [];
      const verdict = word === 'successful' ? 'passed' : word === 'failed' ? word : 'skipped';
      if (word) tally.total({ [verdict]: Number(count) });
      if (!tally.running) return;
      if (/^There (?:was|were) \d+ failures?:$/.test(line)) list = 'core';
      if (/^[.EI]+$/.test(line)) ignored += line.split('I').length - 1;
      const [, run, failed = 0] =
        /^(?:OK \(|Tests run: )(\d+)(?: tests?\)|, {2}Failures: (\d+))$/.exec(line) ?? [];
      if (run) tally.totalOf(Number(run) + ignored, Number(failed), ignored);
    };
  },
};
