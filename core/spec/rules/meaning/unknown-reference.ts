import { contentSpan, fixOf, rewrite, scalarOf } from '../../edits';
import { type Fix, type Reference, type SpecFile, spanOf } from '../../file';
import { conditionOf, signalsFor } from '../../gate-reading';
import type { Signal } from '../../kinds';
import { ALL_KINDS, KINDS, type Kind, isUsableId } from '../../layout';
import type { Lookup, MeaningRule } from '../../rule';
import { code } from '../../wording';

type NewSignals = NonNullable<Fix['newGuard']>['signals'];

export const unknownReference: MeaningRule<'gate' | 'guard' | 'op' | 'settings'> = {
  code: 'unknown-reference',
  severity: 'error',
  about: "Every reference names a spec of the file's own catalogue or of the built-in one.",
  kinds: ['gate', 'guard', 'op', 'settings'],
  *check(file, lookup) {
    let unreported: NewSignals | undefined;
    for (const reference of file.references) {
      const { kind, id } = reference;
      if (kind === 'settings-cog' || lookup.find(kind, id) || (kind === 'guard' && isBound(file, reference)))
        continue;
      // Older releases of agentspecs have Guards extend these.
      if (kind === 'policy' && lookup.find('guardrail', id)) continue;
      const scalar = scalarOf(file, reference);
      const meant = lookup.find(kind, bareId(id))?.id ?? lookup.nearest(kind, id);
      const change =
        meant && scalar
          ? fixOf(`Change to ${code(meant)}`, rewrite(file, scalar, id.length, meant))
          : undefined;
      yield {
        at: scalar && id.trim() ? contentSpan(file, scalar, 0, id.length) : spanOf(file, ...reference.path),
        message: `There is no ${KINDS[kind].title} ${code(id)}. ${advice(kind, reference, meant, lookup)}`,
        fixes: [
          change,
          kind === 'guard' ? creation(id, (unreported ??= unreportedSignals(file, lookup))) : undefined,
        ],
      };
    }
  },
};

/** The id in `guards/size.yaml`, `size@1.0` or `size:1`. */
const bareId = (written: string) =>
  written
    .replace(/(?:[:@].*|\.ya?ml)$/, '')
    .split('/')
    .at(-1) ?? written;

/** In `gatehouse.yaml`, a bound command is a Guard even with no spec. */
function isBound(file: SpecFile, { id }: Reference): boolean {
  return file.kind === 'settings' && (!file.fields.guards || Object.hasOwn(file.fields.guards, id));
}

function advice(kind: Kind, { id, isKey }: Reference, meant: string | undefined, lookup: Lookup): string {
  const { folder } = KINDS[kind];
  if (lookup.hasFile(kind, `${id}.yml`)) return `Rename ${code(`${folder}/${id}.yml`)} to end in \`.yaml\`.`;
  if (meant && id.startsWith(`${meant}:`)) {
    return `${isKey ? 'A key here takes no version' : 'A version has a dot, as in `1.0`'}. Did you mean ${code(meant)}?`;
  }
  if (meant) return `Did you mean ${code(meant)}?`;
  const other = ALL_KINDS.find((each) => lookup.find(each, id));
  if (other) return `That is the id of a file in \`${KINDS[other].folder}/\`. Name one of \`${folder}/\`.`;
  return isUsableId(id)
    ? `Create ${code(`${folder}/${id}.yaml`)}, or name another.`
    : `Name a file of \`${folder}/\`.`;
}

function creation(id: string, signals: NewSignals): Fix | undefined {
  return isUsableId(id)
    ? { title: `Create the Guard ${code(id)}`, edits: [], newGuard: { id, signals } }
    : undefined;
}

/** The signals that a Gate reads and none of its Guards reports, typed by how they are compared. */
function unreportedSignals(file: SpecFile, lookup: Lookup): NewSignals {
  if (file.kind !== 'gate') return [];
  const { byName } = signalsFor(file, lookup);
  const types = new Map<string, Signal['type']>();
  for (const { signal, comparison } of conditionOf(file)?.clauses ?? []) {
    if (!byName.has(signal.text))
      types.set(signal.text, typeof (comparison?.value ?? true) as Signal['type']);
  }
  return [...types].map(([name, type]) => ({ name, type }));
}
