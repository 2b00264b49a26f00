import { isRecord } from '../json';

/** Something that a manifest brings in, or a place that it fetches from. */
export interface Dependency {
  name: string;
  /** The version or source that is asked for, in a form that reformatting leaves the same. */
  wanted: string;
}

/** Throws if the text cannot be read. */
export type ManifestReader = (text: string) => Dependency[];

/** The values at a dotted path, in which `*` stands for every key or item. */
export function valuesAt(data: unknown, path: string): unknown[] {
  const step = (values: unknown[], key: string) =>
    values.flatMap((value): unknown[] => {
      if (key === '*') return Array.isArray(value) ? value : isRecord(value) ? Object.values(value) : [];
      return isRecord(value) && Object.hasOwn(value, key) ? [value[key]] : [];
    });
  return path.split('.').reduce(step, [data]);
}

function wantedIn(value: unknown): string {
  if (Array.isArray(value)) return value.map(wantedIn).sort().join(', ');
  if (!isRecord(value)) return String(value).trim();
  const { version, ...rest } = value;
  const others = Object.keys(rest)
    .sort()
    .map((key) => `${key}: ${wantedIn(rest[key])}`);
  return [...(version === undefined ? [] : [wantedIn(version)]), ...others].join('; ');
}

/** The entries of tables from a name to a version, or to a table that describes one. */
export function tablesAt(data: unknown, paths: string[]): Dependency[] {
  return paths
    .flatMap((path) => valuesAt(data, path))
    .filter(isRecord)
    .flatMap((table) => Object.entries(table).map(([name, value]) => ({ name, wanted: wantedIn(value) })));
}
