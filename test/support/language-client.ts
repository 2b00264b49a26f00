// A language client for tests and benchmarks. It talks to a real server process over stdio.
import { spawn } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import {
  StreamMessageReader,
  StreamMessageWriter,
  createMessageConnection,
} from 'vscode-languageserver/node';
import { SERVER } from './built';

export const FULL_CLIENT = {
  workspace: {
    configuration: true,
    codeLens: { refreshSupport: true },
    workspaceFolders: true,
    textDocumentContent: {},
    didChangeWatchedFiles: { dynamicRegistration: true },
    workspaceEdit: { documentChanges: true, resourceOperations: ['create', 'rename', 'delete'] },
  },
  textDocument: {
    completion: { completionItem: { snippetSupport: true, documentationFormat: ['markdown'] } },
    hover: { contentFormat: ['markdown'] },
  },
};

export const fileUri = (path) => pathToFileURL(path).href;

export async function startLanguageClient(roots, options: any = {}) {
  const { args = [SERVER, '--stdio'], capabilities = FULL_CLIENT, configuration = {}, commands } = options;
  const child = spawn(process.execPath, args, { stdio: ['pipe', 'pipe', 'inherit'] });
  const exited = new Promise((settle) => child.on('exit', settle));
  const connection = createMessageConnection(
    new StreamMessageReader(child.stdout),
    new StreamMessageWriter(child.stdin),
  );
  const listeners = new Set<(published: any) => void>();
  const errors: string[] = [];
  connection.onNotification('textDocument/publishDiagnostics', (published) =>
    listeners.forEach((each) => each(published)),
  );
  connection.onNotification('window/logMessage', ({ type, message }) => {
    if (type === 1) errors.push(message);
  });
  const asked: string[] = [];
  connection.onRequest((method, params: any) => {
    asked.push(method);
    return method === 'workspace/configuration'
      ? params.items.map(({ section }) => configuration[section] ?? {})
      : null;
  });
  connection.listen();

  const request = (method, params): Promise<any> => connection.sendRequest(method, params);
  const notify = (method, params) => void connection.sendNotification(method, params);
  const workspaceFolders = roots.map((root) => ({ name: 'root', uri: fileUri(root) }));
  await request('initialize', {
    processId: null,
    rootUri: workspaceFolders[0]?.uri ?? null,
    workspaceFolders,
    capabilities,
    initializationOptions: { commands },
  });
  notify('initialized', {});

  let version = 0;
  return {
    pid: child.pid,
    request,
    notify,
    listeners,
    errors,
    asked,
    open: (uri, text) =>
      notify('textDocument/didOpen', { textDocument: { uri, languageId: 'yaml', version: ++version, text } }),
    change: (uri, text) =>
      notify('textDocument/didChange', {
        textDocument: { uri, version: ++version },
        contentChanges: [{ text }],
      }),
    /** The next diagnostics for a file that meet a condition. */
    published: (uri, meets = (_diagnostics) => true) =>
      new Promise<any[]>((settle) => {
        const listener = (published) => {
          if (decodeURIComponent(published.uri) !== decodeURIComponent(uri) || !meets(published.diagnostics))
            return;
          listeners.delete(listener);
          settle(published.diagnostics);
        };
        listeners.add(listener);
      }),
    async stop() {
      await connection.sendRequest('shutdown');
      await connection.sendNotification('exit');
      await exited;
      connection.dispose();
    },
  };
}
