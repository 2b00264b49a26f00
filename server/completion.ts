import type { CompletionItem, Range, ServerCapabilities } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { completeAt } from '../core/spec/assist/complete';
import { withoutPlaceholders } from '../core/spec/assist/snippets';
import type { Suggestion } from '../core/spec/assist/suggestion';
import { NO_FOLDER } from '../core/spec/folder';
import { placeOf } from '../core/spec/layout';
import { readSpec } from '../core/spec/read';
import { shapeOf } from '../core/spec/schemas';
import { CompletionItemKind, InsertTextFormat } from './protocol';
import { type Session, markup, opened, pathOf, rangeIn } from './session';

const ITEM_KINDS: Record<Suggestion['type'], CompletionItemKind> = {
  field: CompletionItemKind.Property,
  value: CompletionItemKind.EnumMember,
  reference: CompletionItemKind.Reference,
  signal: CompletionItemKind.Variable,
  operator: CompletionItemKind.Operator,
  keyword: CompletionItemKind.Keyword,
  snippet: CompletionItemKind.Snippet,
};

const SUGGEST_AGAIN = 'editor.action.triggerSuggest';

/**
 * How many items come with their documentation. The editor asks for that of the others, which keeps a long list
 * quick.
 */
const DOCUMENTED_AT_ONCE = 9;

export function serveCompletion(session: Session): ServerCapabilities {
  let offered: Suggestion[] = [];
  session.connection.onCompletionResolve((item) => {
    const suggestion = offered[Number(item.sortText)];
    return suggestion?.label === item.label
      ? { ...item, documentation: documentationOf(session, suggestion) }
      : item;
  });

  session.connection.onCompletion(({ textDocument: { uri }, position }) => {
    const document = session.documents.get(uri);
    const edited = document && (opened(session, uri) ?? firstSpec(document));
    if (!edited) return null;
    const found = completeAt(edited.file, document.offsetAt(position), edited.folder);
    if (!found) return null;
    offered = found.items;
    const range = rangeIn(edited.file, found.word);
    const items = found.items.map((suggestion, index) => {
      const item = toItem(session, suggestion, range);
      const { also } = suggestion;
      item.sortText = String(index).padStart(4, '0');
      if (also) item.additionalTextEdits = [{ range: rangeIn(edited.file, also), newText: also.text }];
      else if (index < DOCUMENTED_AT_ONCE) item.documentation = documentationOf(session, suggestion);
      return item;
    });
    return { isIncomplete: found.isPartial === true, items };
  });
  return { completionProvider: { triggerCharacters: [' ', '['], resolveProvider: true } };
}

/**
 * Completion for a project's first Gate or Guard, whose folder is no catalogue yet. A file with an unknown key gets
 * none.
 */
function firstSpec(document: TextDocument) {
  const [path, text] = [pathOf(document.uri) ?? '', document.getText()];
  const kind = placeOf(path)?.kind;
  if ((kind !== 'gate' && kind !== 'guard') || !path.endsWith('.yaml')) return undefined;
  const isOwn = (line: string) =>
    /^(?:\w*$|[\s#]|---)/.test(line) || shapeOf(kind).fields?.has(line.split(':')[0] ?? '');
  return text.split(/\r?\n/).every(isOwn)
    ? { file: readSpec(kind, path, text), folder: NO_FOLDER }
    : undefined;
}

function documentationOf({ client }: Session, { explain }: Suggestion) {
  const markdown = explain?.();
  return markdown && markup(markdown, client.textDocument?.completion?.completionItem?.documentationFormat);
}

function toItem({ client, commands }: Session, suggestion: Suggestion, range: Range): CompletionItem {
  const { label, type, text = label, detail, continues } = suggestion;
  const supported = client.textDocument?.completion?.completionItem;
  const isSnippet = type === 'snippet' && supported?.snippetSupport === true;
  return {
    label,
    kind: ITEM_KINDS[type],
    detail,
    textEdit: { range, newText: type === 'snippet' && !isSnippet ? withoutPlaceholders(text) : text },
    insertTextFormat: isSnippet ? InsertTextFormat.Snippet : undefined,
    command:
      continues && commands.includes(SUGGEST_AGAIN)
        ? { title: 'Suggest', command: SUGGEST_AGAIN }
        : undefined,
  };
}
