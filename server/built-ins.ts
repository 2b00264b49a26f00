import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { ServerCapabilities } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import { BUILT_IN_SCHEME } from '../core/spec/built-in';
import type { SpecFile } from '../core/spec/file';
import { version } from '../package.json';
import { type Session, builtInAt } from './session';

export function serveBuiltIns({ connection }: Session): ServerCapabilities {
  connection.workspace.textDocumentContent.on(({ uri }) => {
    const file = builtInAt(uri);
    return file ? { text: file.text } : null;
  });
  return { workspace: { textDocumentContent: { schemes: [BUILT_IN_SCHEME] } } };
}

/** Where an editor can read a built-in spec. One that cannot ask the server for it gets a read-only copy. */
export async function builtInUri({ client }: Session, file: SpecFile): Promise<string> {
  if (client.workspace?.textDocumentContent) return `${BUILT_IN_SCHEME}:/${file.path}`;
  const { stateHome } = await import('../core/home');
  const path = join(stateHome(), 'built-in', version, file.path);
  if (!existsSync(path)) {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(path, file.text, { mode: 0o444 });
  }
  return URI.file(path).toString();
}
