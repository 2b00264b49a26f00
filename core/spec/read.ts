import { basename, dirname, resolve } from 'node:path';
import * as z from 'zod/mini';
import { type DeclaredSignal, type SpecFile, keepTree } from './file';
import { signalSchema } from './kinds';
import { type FileKind, idOfName } from './layout';
import { MOST_PER_RULE, type ParsedSpec, addProblems, type ReadingRule, byCode } from './rule';
import * as readingRules from './rules/reading/all';
import { SCHEMAS, isFullyDescribed, shapeOf } from './schemas';
import { DEFAULT_CATALOGUE } from './settings';
import type { Content } from './source';
import { type UnknownKey, keysUsed } from './keys-used';
import { parseYaml } from './yaml/parse';
import { type Mapping, type Node, type Scalar, nodeAt } from './yaml/tree';

export const READING_RULES = Object.values<ReadingRule>(readingRules).sort(byCode);

/** Reads one file, whatever is wrong with it. `keep` holds on to its tree, for a file that is being edited. */
export function readSpec<K extends FileKind>(
  kind: K,
  path: string,
  content: Content,
  keep = false,
): SpecFile<K> {
  const id = idOfName(basename(path));
  const text = typeof content === 'string' ? content : '';
  const file: SpecFile = {
    kind,
    path,
    id: id ?? basename(path),
    text,
    fields: {},
    references: [],
    problems: [],
  };
  const parsed: ParsedSpec = { file, isIgnored: id === undefined, issues: [], unknownKeys: [] };
  if (!parsed.isIgnored) {
    if (typeof content === 'string') parsed.yaml = parseYaml(content);
    else parsed.failure = content;
  }
  const { root, flaws, excess } = parsed.yaml ?? {};
  if (flaws?.length === 0 && !excess) {
    const mapping = kind === 'settings' ? withoutEmptySections(root) : root;
    if (mapping?.type === 'mapping') readFields(parsed, mapping);
  }
  for (const rule of READING_RULES) addProblems(file.problems, rule, rule.read(parsed));
  if (keep) keepTree(file, root);
  return file as SpecFile<K>;
}

function readFields(parsed: ParsedSpec, root: Mapping): void {
  const { file } = parsed;
  const schema: z.ZodMiniObject = SCHEMAS[file.kind];
  const { references, unknownKeys } = keysUsed(root, shapeOf(file.kind));
  const result = z.safeParse(schema, root.data);
  parsed.root = root;
  parsed.issues = result.error?.issues ?? [];
  if (isFullyDescribed(file.kind)) parsed.unknownKeys = unknownKeys;

  const fields = result.data ?? validFields(schema, root);
  const misspelt = parsed.unknownKeys.filter((key) => key.meant);
  // A misspelt field is left out and not defaulted, so that no rule reports errors that follow from the default.
  for (const { path, meant } of misspelt) delete fields[String(path[0] ?? meant)];
  const doubtful = fieldsWithRepeats(root, parsed.yaml?.repeats ?? []);
  for (const name of doubtful) delete fields[name];
  file.fields = fields;
  file.references = references;
  if (file.kind === 'guard' && !doubtful.includes('signals')) {
    file.signals = file.fields.signals ?? readableSignals(root, misspelt);
  }
}

/** The fields that are set twice, or hold a key that is: there is no telling which value was meant. */
function fieldsWithRepeats(root: Mapping, repeats: Scalar[]): string[] {
  return repeats.slice(0, MOST_PER_RULE).map((repeat) => {
    const holder = [...root.entries.values()].find(
      ({ value }) => value.start < repeat.start && repeat.start < value.end,
    );
    return (holder?.key ?? repeat).text;
  });
}

function validFields(schema: z.ZodMiniObject, root: Mapping): Record<string, unknown> {
  const fields: Record<string, unknown> = {};
  for (const [name, field] of Object.entries(schema.shape)) {
    const { data } = z.safeParse(field, root.entries.get(name)?.value.data);
    if (data !== undefined) fields[name] = data;
  }
  return fields;
}

/** The signals of a Guard whose `signals` are in error, as long as all their names can be read. */
function readableSignals(root: Mapping, misspelt: UnknownKey[]): DeclaredSignal[] | undefined {
  const list = nodeAt(root, ['signals']);
  if (list?.type !== 'list') return undefined;
  const signals: DeclaredSignal[] = [];
  for (const item of list.items) {
    const name = nodeAt(item, ['name'])?.data;
    if (typeof name !== 'string') return undefined;
    const type = z.safeParse(signalSchema.shape.type, nodeAt(item, ['type'])?.data).data;
    signals.push({ name, type: misspelt.length > 0 ? undefined : type, description: '' });
  }
  return signals;
}

/** In `gatehouse.yaml`, the whole file or a list or mapping in it may be left empty, or commented out. */
function withoutEmptySections(root: Node | undefined): Node {
  if (!root) return { type: 'mapping', start: 0, end: 0, flow: false, entries: new Map(), data: {} };
  if (root.type !== 'mapping') return root;
  const isSection = (name: string) => typeof shapeOf('settings').fields?.get(name)?.fallback === 'object';
  const entries = new Map(
    [...root.entries].filter(([name, { value }]) => value.data !== null || !isSection(name)),
  );
  return {
    ...root,
    entries,
    data: Object.fromEntries([...entries].map(([name, { value }]) => [name, value.data])),
  };
}

/** The catalogue that a `gatehouse.yaml` names, or else the default one beside it. */
export function catalogueFolderOf(settings: SpecFile<'settings'>): string {
  return resolve(dirname(settings.path), settings.fields.specs ?? DEFAULT_CATALOGUE);
}
