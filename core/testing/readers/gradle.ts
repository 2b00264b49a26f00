import type { Draft } from '../output/draft';
import { readJavaError } from '../output/stacks';
import { type Reader, countOf } from '../output/tally';

const RESULT = /^([A-Za-z_][^>]* > .+) (FAILED|PASSED|SKIPPED)$/;
/** All that Gradle says of a failure by default. Its message is in the XML reports. */
const BRIEF = /^ +(?:Caused by: )?(\S+) at (\w+\.\w+):(\d+)$/;

export const gradle: Reader = {
  runner: 'gradle',
  cue: /> Task :|\S+ > .* FAILED$/,
  start(tally) {
    let draft: Draft | undefined;
    return (line) => {
      const [, test, verdict] = (/(?:FAIL|PASS|SKIPP)ED$/.test(line) && RESULT.exec(line)) || [];
      if (!line.startsWith(' ')) draft = undefined;
      if (test && verdict === 'FAILED') draft = tally.fail(test);
      else if (test) tally.note(verdict === 'PASSED' ? 'passed' : 'skipped', test);
      else if (/^\d+ tests? completed, /.test(line))
        tally.totalOf(Number.parseInt(line), countOf(line, 'failed'), countOf(line, 'skipped'));
      else if (line.startsWith('> No tests found for given includes')) tally.noTests();
      else if (draft) {
        const [, exception, file = '', number = ''] = BRIEF.exec(line) ?? [];
        if (!exception) return readJavaError(draft, line);
        draft.say(exception);
        draft.frame(file, number);
      }
    };
  },
};
