// The tests run without the edits that git will not commit. Some may need those on this machine, as for a database's
// port, and then fail on both sides, which would hide what the change does to them.
import type { Failure } from '../testing/types';
import type { GateSite } from './site';
import type { Doubted } from './test-doubts';
import { failsIn, tryTests } from './try-tests';

const NEEDS_THEM = 'New tests pass only with edits that are no part of the change.';

/** Tests both sides with those edits too, if any test failed on both. That never turns a verdict into a pass. */
export async function withLocalEdits(tried: Doubted, site?: GateSite): Promise<Doubted> {
  const { broken, added, old, doubt } = tried.sorted;
  const local = tried.whole.after?.status === 'passed' ? undefined : await site?.sides.local?.();
  if (!site || !local) return tried;
  const { span, paths: leftOut } = local;
  if (broken.length > 0 || old.length === 0) return { ...tried, leftOut };
  const edited = site.at(span);
  const { sorted: again, compared } = await tryTests(() => Promise.resolve(edited), {}, false);
  const wasHidden = ({ test }: Failure) => !tried.whole.after?.passed.includes(test);
  const stillAdded = added.filter(failsIn(compared.after ?? { failures: added }));
  const found = {
    broken: again.broken.filter(wasHidden),
    added: stillAdded.length > 0 ? stillAdded : again.added.filter(wasHidden),
  };
  const isFound = failsIn({ failures: [...found.broken, ...found.added] });
  const ofAdded = added.length > 0 && found.added.length === 0 ? NEEDS_THEM : undefined;
  const sorted = { ...tried.sorted, ...found, old: old.filter((failure) => !isFound(failure)) };
  return { ...tried, leftOut, sorted: { ...sorted, doubt: doubt ?? ofAdded ?? again.doubt } };
}
