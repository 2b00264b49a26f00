import { readFileSync } from 'node:fs';
import * as z from 'zod/mini';
import { defaultOf } from '../../core/spec/assist/explain';
import { builtInFiles } from '../../core/spec/built-in';
import { MEANING_RULES } from '../../core/spec/check';
import { DEFAULT_GATES } from '../../core/spec/defaults';
import { expectation } from '../../core/spec/expectation';
import { type Field, notes } from '../../core/spec/field';
import { READING_RULES } from '../../core/spec/read';
import type { Rule } from '../../core/spec/rule';
import { SCHEMAS, shapeOf } from '../../core/spec/schemas';

const SPECS = ['gate', 'guard', 'op', 'track'] as const;
const DESCRIBED = [...SPECS, 'settings'] as const;
type Described = (typeof DESCRIBED)[number];

function jsonSchema(kind: Described): string {
  const schema = z.toJSONSchema(SCHEMAS[kind], {
    target: 'draft-7',
    io: 'input',
    override({ zodSchema, jsonSchema: part, path }) {
      const { description, examples } = notes.get(zodSchema) ?? {};
      Object.assign(part, description && { description }, examples && { examples });
      if (kind === 'guard' && path.length === 0) part.additionalProperties = false;
    },
  });
  return `${JSON.stringify({ title: `Gatehouse ${kind}`, ...schema }, null, 2)}\n`;
}

function table(columns: string[], rows: string[][]): string {
  const line = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [line(columns), `|${'---|'.repeat(columns.length)}`, ...rows.map(line)].join('\n');
}

/** What a field takes, in fewer words than a message has for it. */
function shortType(field: Field): string {
  if (field.type === 'list' && field.item) return `list of ${shortType(field.item)}`;
  return expectation(field)
    .replace(/^the id of an? (\w+)/, '$1 id')
    .replace('`true` or `false`', 'boolean')
    .replace(/^an? | that is not blank|, such as .*/g, '');
}

function fieldRows(holder: Field, prefix = ''): string[][] {
  return [...(holder.fields ?? [])].flatMap(([name, field]) => {
    const inner = field.item?.fields ? field.item : field;
    const step = field.type === 'list' ? '[]' : field.type === 'record' ? '.ID' : '';
    const what = inner.fields
      ? ({ list: 'list', record: 'mapping by id' }[field.type as string] ?? 'mapping')
      : shortType(field);
    const note = field.required ? 'required' : defaultOf(field);
    const row = [`\`${prefix}${name}\``, note ? `${what} (${note})` : what, field.description ?? ''];
    return [row, ...fieldRows(inner, `${prefix}${name}${step}.`)];
  });
}

const rowsOf = (kind: Described) => fieldRows(shapeOf(kind));

const isCommon = (row: string[]) =>
  SPECS.every((kind) => rowsOf(kind).some((other) => other.join() === row.join()));

const fieldTable = (rows: string[][]) => table(['Field', 'Takes (default)', 'Meaning'], rows);

const ruleTable = (rules: readonly Rule[]) =>
  table(
    ['Code', 'What must hold'],
    rules.map(({ code, severity, about }) => [
      `\`${code}\`${severity === 'error' ? '' : ` (${severity})`}`,
      about,
    ]),
  );

function builtInGates(): string {
  const rows = builtInFiles()
    .filter((file) => file.kind === 'gate')
    .map(({ id, fields }) => [
      DEFAULT_GATES.includes(id) ? `**\`${id}\`**` : `\`${id}\``,
      `${fields.stage}`,
      `\`${fields.when}\``,
      `${fields.then}`,
    ]);
  return table(['Gate', 'Stage', 'When', 'Then'], rows);
}

const SECTIONS: Record<string, () => string> = {
  common: () => fieldTable(rowsOf('gate').filter(isCommon)),
  ...Object.fromEntries(
    DESCRIBED.map((kind) => [kind, () => fieldTable(rowsOf(kind).filter((row) => !isCommon(row)))]),
  ),
  'reading-rules': () => ruleTable(READING_RULES),
  'meaning-rules': () => ruleTable(MEANING_RULES),
  'built-in-gates': builtInGates,
};

function withSections(path: string): string {
  const section = /(<!-- generated: ([\w-]+) -->\n)[^]*?(<!-- end -->)/g;
  return readFileSync(path, 'utf8').replace(
    section,
    (_, open, name, close) => `${open}${SECTIONS[name]()}\n${close}`,
  );
}

/** The files that are made from the code, wholly or between their markers, by path. */
export function generatedFiles(): Record<string, string> {
  return Object.fromEntries([
    ...DESCRIBED.map((kind) => [`schemas/${kind}.schema.json`, jsonSchema(kind)]),
    ...['docs/specs.md', 'docs/rules.md', 'docs/settings.md'].map((path) => [path, withSections(path)]),
  ]);
}
