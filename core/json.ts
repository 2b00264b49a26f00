// Reading JSON of unknown shape: a missing or mistyped field is empty, never an exception.
type Path = (string | number)[];

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function valueAt(json: unknown, ...path: Path): unknown {
  let value = json;
  for (const key of path) {
    if (typeof value !== 'object' || value === null) return undefined;
    value = (value as Record<string | number, unknown>)[key];
  }
  return value ?? undefined;
}

export function textAt(json: unknown, ...path: Path): string {
  const value = valueAt(json, ...path);
  return typeof value === 'string' ? value : '';
}

/** A count or an amount, which cannot be negative. */
export function amountAt(json: unknown, ...path: Path): number | undefined {
  const value = valueAt(json, ...path);
  return typeof value === 'number' && Number.isFinite(value) && value >= 0 ? value : undefined;
}

export function listAt(json: unknown, ...path: Path): unknown[] {
  const value = valueAt(json, ...path);
  return Array.isArray(value) ? value : [];
}

/** The fields of some objects, each with the last value that is not null. */
export function merged(objects: unknown[]): object {
  const fields = objects.flatMap((each) => (typeof each === 'object' ? Object.entries(each ?? {}) : []));
  return Object.fromEntries(fields.filter(([, value]) => value != null));
}
