import { readFileSync } from 'node:fs';
import * as z from 'zod/mini';
import { defaultOf, takes } from '../../core/spec/assist/explain';
import { builtInFiles } from '../../core/spec/built-in';
import { DEFAULT_GATES } from '../../core/spec/defaults';
import { type Field, notes } from '../../core/spec/field';
import type { Rule } from '../../core/spec/rule';
import { MEANING_RULES } from '../../core/spec/rules/meaning/all';
import { READING_RULES } from '../../core/spec/rules/reading/all';
import { SCHEMAS, shapeOf } from '../../core/spec/schemas';

const DESCRIBED = ['gate', 'guard', 'op', 'track', 'settings'] as const;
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
  return [columns, columns.map(() => '---'), ...rows].map(line).join('\n');
}

function fieldRows(holder: Field, prefix = ''): string[][] {
  return [...(holder.fields ?? [])].flatMap(([name, field]) => {
    const inner = field.item?.fields ? field.item : field;
    const step = field.type === 'list' ? '[]' : field.type === 'record' ? '.ID' : '';
    const what = inner.fields
      ? ({ list: 'a list', record: 'a mapping by id' }[field.type as string] ?? 'a mapping')
      : takes(field);
    const row = [
      `\`${prefix}${name}\``,
      what,
      field.required ? 'required' : (defaultOf(field) ?? ''),
      field.description ?? '',
    ];
    return [row, ...fieldRows(inner, `${prefix}${name}${step}.`)];
  });
}

const ruleTable = (rules: readonly Rule[]) =>
  table(
    ['Code', 'Severity', 'What must hold'],
    rules.map(({ code, severity, about }) => [`\`${code}\``, severity, about]),
  );

function builtInGates(): string {
  const rows = builtInFiles()
    .filter((file) => file.kind === 'gate')
    .map(({ id, fields }) => [
      `\`${id}\``,
      `${fields.stage}`,
      `\`${fields.when}\``,
      `${fields.then}`,
      DEFAULT_GATES.includes(id) ? 'yes' : '',
    ]);
  return table(['Gate', 'Stage', 'When', 'Then', 'On by default'], rows);
}

const SECTIONS: Record<string, () => string> = {
  ...Object.fromEntries(
    DESCRIBED.map((kind) => [
      kind,
      () => table(['Field', 'Takes', 'Default', 'Meaning'], fieldRows(shapeOf(kind))),
    ]),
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
