import { Draft, exceptionIn } from '../output/draft';
import { readJsError } from '../output/stacks';
import type { Tally } from '../output/tally';

const MOST_WAITING = 1000;

/** node:test reports a file that died only as "test failed". The reason is what Node printed before that. */
export class NodeCrashes {
  private reading?: Draft;
  private readonly waiting: Draft[] = [];

  read(line: string): void {
    if (line.startsWith('Node.js v') && this.reading) {
      if (this.waiting.length < MOST_WAITING) this.waiting.push(this.reading);
      this.reading = undefined;
    } else if (/^\s*\^+$/.test(line)) this.reading = undefined;
    else if (this.reading) readJsError(this.reading, line);
    else if (exceptionIn(line)) {
      this.reading = new Draft('', 'load');
      this.reading.say(line);
    }
  }

  /** The failure of a whole file, with the oldest reason that no file has claimed. */
  claim(tally: Tally, file: string): Draft {
    const draft = this.waiting.shift() ?? new Draft('', 'crash');
    draft.test = file;
    return tally.add(draft);
  }
}

export function isScript(name: string): boolean {
  return /^[^\s]*[\w-]\.[cm]?[jt]sx?$/.test(name);
}
