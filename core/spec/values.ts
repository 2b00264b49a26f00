import * as z from 'zod/mini';
import { type Note, noted } from './field';

export const text = (fallback: string) => z._default(z.string(), fallback);

export const list = <Item extends z.ZodMiniType>(item: Item) => z._default(z.array(item), () => []);

export const reference = (refers: Note['refers']) => noted(z.string(), { refers });

/** One of the keys of `meanings`. */
export function choice<const Value extends string>(meanings: Record<Value, string>) {
  return noted(z.enum(Object.keys(meanings) as Value[]), { meanings });
}

function toBoolean(value: unknown): unknown {
  if (typeof value !== 'string' && typeof value !== 'number') return value;
  if (/^(?:true|yes|on|t|y|1)$/i.test(String(value))) return true;
  return /^(?:false|no|off|f|n|0)$/i.test(String(value)) ? false : value;
}

/** A boolean, in every spelling that upstream takes. */
export const flag = (fallback: boolean) => z._default(z.pipe(z.transform(toBoolean), z.boolean()), fallback);

export const onlyFalse = z.pipe(
  z.transform((value) => (value === 0 ? false : value)),
  z.literal(false),
);

function toNumber(value: unknown): unknown {
  return typeof value === 'string' && /^\s*[-+]?\d+(?:\.\d*)?\s*$/.test(value) ? Number(value) : value;
}

/** A number, which may be written in quotes. */
export function numeric(schema: z.ZodMiniNumber, expects: string) {
  return noted(z.pipe(z.transform(toNumber), schema), { expects });
}

export const wholeNumber = (least: number) =>
  numeric(z.int().check(z.gte(least)), `a whole number, ${least} or more`);
