import type { Draft } from '../output/draft';
import type { Reader } from '../output/tally';

const DIAGNOSTIC = /^(?:(\S.*?)(?:\((\d+),\d+\):|:(\d+):\d+ -) )?error (TS\d+): (.*)$/;

export const tsc: Reader = {
  runner: 'tsc',
  start(tally) {
    let draft: Draft | undefined;
    return (line) => {
      const found = line.includes('error TS') ? DIAGNOSTIC.exec(line) : null;
      if (!found) {
        // An explanation is indented under its error. In the pretty format, a blank line and the source follow.
        if (!draft || !line.startsWith('  ')) draft = undefined;
        else draft.quote(line);
        return;
      }
      const [, file, plainLine, prettyLine, code = '', message = ''] = found;
      tally.recognised = true;
      // A syntax error keeps the compiler from checking types at all.
      tally.stopped ||= /^TS1\d{3}$/.test(code);
      draft = tally.fail(file ?? 'tsconfig.json', 'load');
      draft.exception = code;
      draft.quote(`${code}: ${message}`);
      if (file) draft.frame(file, plainLine ?? prettyLine ?? 0);
    };
  },
};
