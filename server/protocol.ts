// The one place that imports the library's values. A bundle copies its hundreds of exports once for each file
// that does, which adds up at start-up.
export {
  AbstractMessageWriter,
  CodeActionKind,
  CompletionItemKind,
  DiagnosticSeverity,
  DidChangeWatchedFilesNotification,
  InsertTextFormat,
  LSPErrorCodes,
  ResponseError,
  SemanticTokensBuilder,
  SymbolKind,
  TextDocumentSyncKind,
  TextDocuments,
  WatchKind,
  createConnection,
} from 'vscode-languageserver/node';
