import type { SpecFile } from '../file';
import type { Lookup } from '../rule';

const ANY_NAME = '*';

/** Which lookups each file's check made, so that an edit rechecks only the files that it can affect. */
export class Dependents {
  readonly #byFact = new Map<string, Set<string>>();
  readonly #byPath = new Map<string, string[]>();

  /** Runs a file's check, and notes everything that it looks up. */
  track<Result>(path: string, lookup: Lookup, check: (lookup: Lookup) => Result): Result {
    const facts = new Set<string>();
    const noting = <Value>(fact: string, value: Value) => (facts.add(fact), value);
    const result = check({
      find: (kind, id) => noting(`${kind}/${id}`, lookup.find(kind, id)),
      nearest: (kind, id) => noting(ANY_NAME, lookup.nearest(kind, id)),
      hasFile: (kind, name) => noting(ANY_NAME, lookup.hasFile(kind, name)),
      isEmpty: () => noting(ANY_NAME, lookup.isEmpty()),
      reporters: (signal) => noting(`signal/${signal}`, lookup.reporters(signal)),
    });
    this.forget(path);
    if (facts.size > 0) this.#byPath.set(path, [...facts]);
    for (const fact of facts) this.#byFact.set(fact, (this.#byFact.get(fact) ?? new Set<string>()).add(path));
    return result;
  }

  forget(path: string): void {
    for (const fact of this.#byPath.get(path) ?? []) {
      const paths = this.#byFact.get(fact);
      paths?.delete(path);
      if (paths?.size === 0) this.#byFact.delete(fact);
    }
    this.#byPath.delete(path);
  }

  /** The paths to check again after a file was added, changed or removed. */
  *affectedBy(before: SpecFile | undefined, after: SpecFile | undefined): Generator<string> {
    if (before && after && outward(before) === outward(after)) return;
    const facts = new Set([before, after].flatMap((file) => (file ? factsOf(file) : [ANY_NAME])));
    for (const fact of facts) yield* this.#byFact.get(fact) ?? [];
  }
}

function factsOf({ kind, id, fields, signals = [] }: SpecFile): string[] {
  const declaredId = 'id' in fields ? fields.id : id;
  return [`${kind}/${id}`, `${kind}/${declaredId}`, ...signals.map(({ name }) => `signal/${name}`)];
}

const PROSE = new Set(['description', 'check', 'goal']);

/** The parts of a file that can affect another file's check. */
function outward({ fields, signals, references }: SpecFile): string {
  return JSON.stringify([fields, signals, references], (key, value: unknown) =>
    PROSE.has(key) ? undefined : value,
  );
}
