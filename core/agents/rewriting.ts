// Works out what a call makes of a file. A wrong reading of the call does no harm: its result then matches no file.
import { isUtf8 } from 'node:buffer';
import { Script, createContext } from 'node:vm';
import { once } from '../remember';
import type { Rewrite, Target } from './agent';
import { withReplacements } from './replacements';

const PATIENCE_MS = 1000;
/** A pattern may take for ever on a long line, and only a script's run can be cut short. */
const timed = once(() => ({ call: new Script('work()'), context: createContext() }));
/** These took too long, or JavaScript has no such pattern. */
const givenUp = new WeakSet<Rewrite>();

export function rewritten(bytes: Buffer, { replacements = [], rewrite }: Target): Buffer {
  if (!rewrite || givenUp.has(rewrite)) return withReplacements(bytes, replacements) ?? bytes;
  const [{ call, context }, encoding] = [timed(), isUtf8(bytes) ? 'utf8' : 'latin1'] as const;
  context.work = () => Buffer.from(rewrite(bytes.toString(encoding)), encoding);
  try {
    return call.runInContext(context, { timeout: PATIENCE_MS }) as Buffer;
  } catch {
    givenUp.add(rewrite);
    return bytes;
  }
}
