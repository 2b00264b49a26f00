import type { Connection, ServerCapabilities } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { messageOf } from '../core/faults';
import { LiveWorkspace } from '../core/spec/live/workspace';
import { version } from '../package.json';
import { serveBuiltIns } from './built-ins';
import { serveCodeActions } from './code-actions';
import { lensRefresher, serveCodeLens } from './code-lens';
import { serveCompletion } from './completion';
import { publisher } from './diagnostics';
import { serveHover } from './hover';
import { serveNavigation } from './navigation';
import { TextDocumentSyncKind, TextDocuments } from './protocol';
import { serveRename } from './rename';
import { serveSemanticTokens } from './semantic-tokens';
import { type Session, pathOf } from './session';
import { serveSymbols } from './symbols';
import { watchFiles } from './watching';

/** Each registers its handlers, and gives the capabilities that they add. */
const FEATURES: ((session: Session) => ServerCapabilities)[] = [
  serveCompletion,
  serveHover,
  serveNavigation,
  serveRename,
  serveCodeActions,
  serveSymbols,
  serveSemanticTokens,
  serveCodeLens,
  serveBuiltIns,
];

/** An editor sends its open files straight after starting the server. They are answered before the rest is read. */
const EXPLORE_AFTER_MS = 30;

export function serve(connection: Connection): void {
  const workspace = new LiveWorkspace({
    report(file, problems) {
      publish(file, problems);
      refreshLens(file);
    },
    onCatalogues: () => watcher.follow(),
    onError: (error) => connection.console.error(messageOf(error)),
  });
  const documents = new TextDocuments(TextDocument);
  const session: Session = {
    connection,
    documents,
    workspace,
    client: {},
    commands: [],
    openUris: new Map(),
  };
  const publish = publisher(session);
  const refreshLens = lensRefresher(session);
  const watcher = watchFiles(session);
  const provided: ServerCapabilities = {};
  for (const feature of FEATURES) Object.assign(provided, feature(session));

  connection.onInitialize(({ capabilities, initializationOptions, workspaceFolders, rootUri }) => {
    const { commands } = (initializationOptions ?? {}) as { commands?: unknown };
    session.client = capabilities;
    session.commands = Array.isArray(commands) ? commands : [];
    for (const root of pathsOf(workspaceFolders ?? (rootUri ? [{ uri: rootUri }] : [])))
      workspace.roots.add(root);
    return {
      serverInfo: { name: 'Gatehouse', version },
      capabilities: {
        ...provided,
        textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental },
        workspace: {
          ...provided.workspace,
          workspaceFolders: { supported: true, changeNotifications: true },
        },
      },
    };
  });

  connection.onInitialized(() => {
    if (session.client.workspace?.workspaceFolders) followWorkspaceFolders(session);
    setTimeout(() => {
      watcher.start();
      for (const root of workspace.roots) workspace.explore(root);
    }, EXPLORE_AFTER_MS);
  });
  connection.onShutdown(() => watcher.stop());
  followDocuments(session);
  documents.listen(connection);
  connection.listen();
}

function pathsOf(folders: { uri: string }[]): string[] {
  return folders.flatMap(({ uri }) => pathOf(uri.replace(/(?<![:/])\/$/, '')) ?? []);
}

function followWorkspaceFolders({ connection, workspace }: Session): void {
  connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
    for (const root of pathsOf(removed)) workspace.removeRoot(root);
    for (const root of pathsOf(added)) workspace.explore(root);
  });
}

function followDocuments({ documents, workspace, openUris }: Session): void {
  documents.onDidChangeContent(({ document }) => {
    const path = pathOf(document.uri);
    if (path === undefined) return;
    openUris.set(path, document.uri);
    workspace.edit(path, document.getText());
  });
  documents.onDidClose(({ document }) => {
    const path = pathOf(document.uri);
    if (path !== undefined && openUris.delete(path)) workspace.close(path);
  });
}
