import { basename, dirname, join } from 'node:path';

/** Each kind of spec: the folder of a catalogue that holds it, and its name in messages. */
export const KINDS = {
  gate: { folder: 'gates', title: 'Gate' },
  guard: { folder: 'guards', title: 'Guard' },
  op: { folder: 'ops', title: 'Op' },
  track: { folder: 'tracks', title: 'Track' },
  policy: { folder: 'policies', title: 'Policy' },
  guardrail: { folder: 'guardrails', title: 'Guardrail' },
  cog: { folder: 'cogs', title: 'Cog' },
  frame: { folder: 'frames', title: 'Frame' },
} as const;

export type Kind = keyof typeof KINDS;
export type FileKind = Kind | 'settings';
export const ALL_KINDS = Object.keys(KINDS) as Kind[];

export function kindOfFolder(name: string): Kind | undefined {
  return ALL_KINDS.find((kind) => KINDS[kind].folder === name);
}

/** Editors' lock files and macOS's resource forks end in `.yaml` too. */
export function isYamlName(name: string): boolean {
  return (
    (name.endsWith('.yaml') || /\.ya?ml$/i.test(name)) && !name.startsWith('.#') && !name.startsWith('._')
  );
}

/** The id that a file's name gives it; none for a name such as `a.yml`, which is not read as a spec. */
export function idOfName(name: string): string | undefined {
  return name.endsWith('.yaml') ? name.slice(0, -'.yaml'.length) : undefined;
}

export function specPath(folder: string, kind: Kind, id: string): string {
  return join(folder, KINDS[kind].folder, `${id}.yaml`);
}

/** The catalogue and kind that a file would have, going by its path alone. */
export function placeOf(path: string): { folder: string; kind: Kind } | undefined {
  const kind = kindOfFolder(basename(dirname(path)));
  return kind && isYamlName(basename(path)) ? { folder: dirname(dirname(path)), kind } : undefined;
}

/** Whether an id can be the name of a file on every system. Its `.yaml` is no part of it. */
export function isUsableId(id: string): boolean {
  return (
    !/\.ya?ml$/i.test(id) &&
    /^[^\s.<>:"/\\|?*\p{Cc}][^<>:"/\\|?*\p{Cc}]{0,199}$/u.test(id) &&
    id === id.trim()
  );
}
