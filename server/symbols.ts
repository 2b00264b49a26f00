import type { DocumentSymbol, ServerCapabilities, SymbolInformation } from 'vscode-languageserver';
import type { Path } from '../core/spec/field';
import { type SpecFile, spanOf, treeOf } from '../core/spec/file';
import { KINDS } from '../core/spec/layout';
import { type Node, type Span, nodeAt } from '../core/spec/yaml/tree';
import { SymbolKind } from './protocol';
import { type Session, opened, rangeIn, uriOf } from './session';

const MOST_SYMBOLS = 200;
const SYMBOL_KINDS = { scalar: SymbolKind.Property, list: SymbolKind.Array, mapping: SymbolKind.Object };

export function serveSymbols(session: Session): ServerCapabilities {
  session.connection.onDocumentSymbol(({ textDocument }) => {
    const file = opened(session, textDocument.uri)?.file;
    return file ? outline(file, treeOf(file), 0) : null;
  });

  session.connection.onWorkspaceSymbol(({ query }) => {
    session.workspace.finish();
    const found: SymbolInformation[] = [];
    for (const { folder } of session.workspace.catalogues.values()) {
      for (const file of folder.files()) {
        const add = (name: string, kind: SymbolKind, containerName: string, path: Path) => {
          if (found.length >= MOST_SYMBOLS || !matches(name, query)) return;
          const location = { uri: uriOf(session, file.path), range: rangeIn(file, spanOf(file, ...path)) };
          found.push({ name, kind, containerName, location });
        };
        add(file.id, SymbolKind.Class, KINDS[file.kind].title, ['id']);
        file.signals?.forEach(({ name }, at) =>
          add(name, SymbolKind.Variable, file.id, ['signals', at, 'name']),
        );
      }
    }
    return found;
  });
  return { documentSymbolProvider: { label: 'Gatehouse' }, workspaceSymbolProvider: true };
}

/** Whether the query's characters occur in the name, in order. */
function matches(name: string, query: string): boolean {
  const folded = name.toLowerCase();
  let at = 0;
  for (const character of query.toLowerCase()) {
    at = folded.indexOf(character, at) + 1;
    if (at === 0) return false;
  }
  return name !== '';
}

const brief = (node: Node | undefined) =>
  node?.type === 'scalar' ? node.text.replace(/\s+/g, ' ').trim().slice(0, 80) : '';

function outline(file: SpecFile, node: Node | undefined, depth: number): DocumentSymbol[] {
  if (!node || node.type === 'scalar' || node.alias || depth > 2) return [];
  const symbol = (name: string, head: Span, value: Node, detail?: string): DocumentSymbol => ({
    name: name || '(empty)',
    detail,
    kind: SYMBOL_KINDS[value.type],
    range: rangeIn(file, { start: head.start, end: Math.max(head.end, (value.alias ?? value).end) }),
    selectionRange: rangeIn(file, head),
    children: outline(file, value, depth + 1),
  });
  if (node.type === 'list') {
    const nameOf = (item: Node) => brief(nodeAt(item, ['name']) ?? nodeAt(item, ['id']) ?? item);
    return node.items.map((item) => symbol(nameOf(item), item.alias ?? item, item));
  }
  const own = [...node.entries.values()].filter(({ merged }) => !merged);
  return own.map(({ key, value }) => symbol(brief(key), key.alias ?? key, value, brief(value)));
}
