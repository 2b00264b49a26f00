import * as z from 'zod/mini';
import type { Kind } from './layout';

/** What a schema says beyond its type. Messages, completion, hover and the reference all read it. */
export interface Note {
  description?: string;
  /** Completes "must be …", where the type alone does not say enough. */
  expects?: string;
  /** The value names a spec of this kind, or a Cog of `gatehouse.yaml`. */
  refers?: Kind | 'settings-cog';
  /** What each listed value means. */
  meanings?: Readonly<Record<string, string>>;
  /** Values to offer where any text is allowed. */
  examples?: readonly string[];
}

export const notes = z.registry<Note>();

export function noted<Schema extends z.ZodMiniType>(schema: Schema, note: Note | string): Schema {
  notes.add(schema, { ...notes.get(schema), ...(typeof note === 'string' ? { description: note } : note) });
  return schema;
}

/** A zod schema as plain data. */
export interface Field extends Note {
  type: 'text' | 'number' | 'boolean' | 'choice' | 'list' | 'mapping' | 'record';
  required: boolean;
  fallback?: unknown;
  values?: readonly string[];
  /** Of a list's items, or a record's values. */
  item?: Field;
  /** Of a record's keys. */
  key?: Field;
  fields?: ReadonlyMap<string, Field>;
}

export type Path = readonly (string | number)[];

export function describe(schema: z.core.$ZodType): Field {
  return { ...structureOf(schema), ...notes.get(schema) };
}

function structureOf(schema: z.core.$ZodType): Field {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  switch (def.type) {
    case 'optional':
      return { ...describe(def.innerType), required: false };
    case 'default':
    case 'prefault':
      return { ...describe(def.innerType), required: false, fallback: def.defaultValue };
    case 'pipe':
      return describe(def.out);
    case 'string':
      return { type: 'text', required: true };
    case 'number':
      return { type: 'number', required: true };
    case 'boolean':
      return { type: 'boolean', required: true, values: ['true', 'false'] };
    case 'literal':
      return { type: 'boolean', required: true, values: def.values.map(String) };
    case 'enum':
      return { type: 'choice', required: true, values: Object.keys(def.entries) };
    case 'array':
      return { type: 'list', required: true, item: describe(def.element) };
    case 'record':
      return { type: 'record', required: true, key: describe(def.keyType), item: describe(def.valueType) };
    case 'object': {
      const fields = new Map(Object.entries(def.shape).map(([name, inner]) => [name, describe(inner)]));
      return { type: 'mapping', required: true, fields };
    }
    default:
      throw new Error(`A schema of type ${def.type} cannot be described.`);
  }
}

export function fieldAt(root: Field, path: Path): Field | undefined {
  let field: Field | undefined = root;
  for (const step of path) field = field?.fields ? field.fields.get(String(step)) : field?.item;
  return field;
}
