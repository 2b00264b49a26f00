import { type ParsedNode, type Scalar as YamlScalar, type YAMLMap, isAlias, isMap, isScalar } from 'yaml';
import { code } from '../wording';
import { LIMITS, TOO_MANY_TOKENS } from './limits';
import { resolvePlain } from './plain';
import type { Flaw } from './scan';
import type { Entry, Mapping, Node, Scalar, Span } from './tree';

const STYLES = {
  PLAIN: 'plain',
  QUOTE_SINGLE: 'single',
  QUOTE_DOUBLE: 'double',
  BLOCK_FOLDED: 'block',
  BLOCK_LITERAL: 'block',
} as const;

const STANDARD_TAG = /^tag:yaml\.org,2002:(str|int|float|bool|null|timestamp|map|seq)$/;

/** Turns `yaml`'s nodes into a tree whose values, aliases and merges mean what they mean upstream. */
export class TreeBuilder {
  readonly flaws: Flaw[] = [];
  /** Valid YAML that upstream's parser rejects. */
  readonly quirks: Flaw[] = [];
  /** Keys that their mapping already had. */
  readonly repeats: Scalar[] = [];
  excess?: Flaw;
  #merged = 0;
  /** An anchor has no node yet while its own content is being read. */
  readonly #anchors = new Map<string, Node | undefined>();

  build(source: ParsedNode, isKey = false): Node {
    const span = { start: source.range[0], end: source.range[1] };
    if (isAlias(source)) return this.#follow(source.source, span);
    const { anchor } = source;
    if (anchor) this.#open(anchor, span);
    let node: Node;
    if (isScalar(source)) node = this.#scalar(source, span, isKey);
    else if (isMap(source)) node = this.#mapping(source, span);
    else {
      const items = source.items.map((item) => this.build(item));
      const data = items.map((item) => item.data);
      if (source.flow) this.#refuseQuestionMarks(items);
      node = { type: 'list', start: span.start, end: span.end, data, flow: source.flow === true, items };
    }
    if (source.tag) this.#applyTag(node, source.tag);
    if (anchor) this.#anchors.set(anchor, Object.assign(node, { anchored: true }));
    return node;
  }

  #flag({ start, end }: Span, message: string): void {
    this.flaws.push({ start, end, message });
  }

  /** Between brackets, YAML 1.1 ends unquoted text at a question mark. */
  #refuseQuestionMarks(nodes: Node[]): void {
    for (const node of nodes) {
      if (node.type !== 'scalar' || node.style !== 'plain' || node.alias || !node.text.includes('?'))
        continue;
      const message = 'Between brackets, text that holds `?` must be in quotes.';
      this.quirks.push({ start: node.start, end: node.end, message });
    }
  }

  #open(anchor: string, span: Span): void {
    if (this.#anchors.has(anchor)) this.#flag(span, `The anchor ${code(anchor)} is set twice. Rename one.`);
    if (!/^[\w-]+$/.test(anchor)) {
      this.#flag(
        span,
        `Rename the anchor ${code(anchor)}: use only a-z, digits, \`-\` and \`_\`. If it is text, quote it.`,
      );
    }
    this.#anchors.set(anchor, undefined);
  }

  #follow(anchor: string, span: Span): Node {
    const target = this.#anchors.get(anchor);
    if (target) return { ...target, alias: span };
    const message = this.#anchors.has(anchor)
      ? 'A value cannot contain itself. Remove this alias.'
      : `No anchor ${code(`&${anchor}`)} comes before this alias. If it is text, put it in quotes.`;
    this.#flag(span, message);
    return nothingAt(span.start);
  }

  #scalar(source: YamlScalar.Parsed, { start, end }: Span, isKey: boolean): Scalar {
    const text = source.source;
    const style = STYLES[source.type ?? 'PLAIN'];
    if (style === 'plain' && !isKey && !source.tag && (text === '=' || text === '<<')) {
      this.#flag({ start, end }, `On its own, ${code(text)} is not text in YAML 1.1. Put it in quotes.`);
    }
    const data = style === 'plain' ? resolvePlain(text) : text;
    if (data instanceof Date && !source.tag && Number.isNaN(data.getTime()) && text.length === 10) {
      this.#flag(
        { start, end },
        `YAML reads ${code(text)} as a date, and there is no such date. Put it in quotes.`,
      );
    }
    return { type: 'scalar', start, end, data, style, text };
  }

  #applyTag(node: Node, tag: string): void {
    const name = STANDARD_TAG.exec(tag)?.[1];
    const fits =
      node.type === 'scalar'
        ? name !== 'map' && name !== 'seq'
        : name === (node.type === 'list' ? 'seq' : 'map');
    if (tag !== '!' && (!name || !fits)) {
      const written = tag.replace('tag:yaml.org,2002:', '!!');
      this.#flag(
        node,
        `The tag ${code(written)} cannot be read here. Remove it, or put the value in quotes.`,
      );
    } else if (node.type === 'scalar') {
      node.data = name === 'str' ? node.text : name === 'null' ? null : resolvePlain(node.text);
    }
  }

  #mapping(source: YAMLMap.Parsed, { start, end }: Span): Mapping {
    const entries = new Map<string, Entry>();
    const merges: Node[] = [];
    for (const { key: sourceKey, value: sourceValue } of source.items) {
      const key = this.build(sourceKey, true);
      const value = sourceValue ? this.build(sourceValue) : nothingAt(key.end);
      if (key.type !== 'scalar' || key.start === key.end) {
        this.#flag(key, 'A key must be a single word. If this is text, put it in quotes.');
      } else if (key.text === '<<' && key.style === 'plain') {
        if (merges.length > 0) this.repeats.push(key);
        merges.push(value);
      } else {
        if (entries.has(key.text)) this.repeats.push(key);
        else entries.set(key.text, { key, value });
      }
    }
    if (source.flow)
      this.#refuseQuestionMarks([...entries.values()].flatMap(({ key, value }) => [key, value]));
    for (const merge of merges) this.#merge(merge, entries);
    const data: Record<string, unknown> = {};
    entries.forEach(({ value }, name) => name === '__proto__' || (data[name] = value.data));
    return { type: 'mapping', start, end, data, flow: source.flow === true, entries };
  }

  #merge(merge: Node, entries: Map<string, Entry>): void {
    for (const source of merge.type === 'list' ? merge.items : [merge]) {
      if (source.type !== 'mapping') {
        this.#flag(
          source.alias ?? source,
          '`<<` merges a mapping or a list of mappings, as in `<<: *defaults`.',
        );
        continue;
      }
      this.#merged += source.entries.size;
      if (this.#merged > LIMITS.tokens) {
        const at = source.alias ?? { start: source.start, end: source.start };
        this.excess ??= { ...at, message: TOO_MANY_TOKENS };
        return;
      }
      for (const [name, entry] of source.entries) {
        if (!entries.has(name)) entries.set(name, { ...entry, merged: true });
      }
    }
  }
}

function nothingAt(offset: number): Scalar {
  return { type: 'scalar', start: offset, end: offset, data: null, style: 'plain', text: '' };
}
