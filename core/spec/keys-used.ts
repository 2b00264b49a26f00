import type { Field, Path } from './field';
import type { Reference } from './file';
import { nearest } from './nearest';
import { splitReference } from './reference';
import type { Entry, Mapping, Node } from './yaml/tree';

export interface UnknownKey extends Entry {
  /** Of the mapping that holds it. */
  path: Path;
  holder: Field;
  /** The absent field that it is a near miss of. */
  meant?: string;
}

export interface KeysUsed {
  references: Reference[];
  unknownKeys: UnknownKey[];
}

/** Finds the references and unknown keys of a tree. Unlike validation it goes on past errors. */
export function keysUsed(root: Node, shape: Field): KeysUsed {
  const found: KeysUsed = { references: [], unknownKeys: [] };
  visit(root, shape, [], found);
  return found;
}

/** False for a scalar that is no reference. Most values are such, and skipping them saves building their paths. */
const matters = (node: Node, field: Field) => node.type !== 'scalar' || field.refers !== undefined;

function visit(node: Node, field: Field, path: Path, found: KeysUsed): void {
  if (node.type === 'scalar') {
    if (!field.refers || typeof node.data !== 'string') return;
    const named = field.refers === 'settings-cog' ? { id: node.data } : splitReference(node.data);
    found.references.push({ kind: field.refers, ...named, path });
  } else if (node.type === 'list') {
    const { item } = field;
    if (!item || field.type !== 'list') return;
    node.items.forEach((each, at) => matters(each, item) && visit(each, item, [...path, at], found));
  } else if (field.type === 'mapping' || field.type === 'record') {
    const kind = field.key?.refers;
    node.entries.forEach((entry, name) => {
      const inner = field.fields ? field.fields.get(name) : field.item;
      if (kind) found.references.push({ kind, id: name, path: [...path, name], isKey: true });
      const meant = inner ? undefined : meantField(name, entry.value, field, node);
      if (!inner) found.unknownKeys.push({ ...entry, path, holder: field, meant });
      else if (matters(entry.value, inner)) visit(entry.value, inner, [...path, name], found);
    });
  }
}

/**
 * The absent field that an unknown key is a near miss of. A key that holds a mapping matches only a field that takes
 * one.
 */
function meantField(name: string, value: Node, holder: Field, mapping: Mapping): string | undefined {
  const fits = ({ type }: Field) => value.type !== 'mapping' || type === 'mapping' || type === 'record';
  const absent = [...(holder.fields ?? [])].flatMap(([key, field]) =>
    !mapping.entries.has(key) && fits(field) ? key : [],
  );
  return nearest(name, absent);
}
