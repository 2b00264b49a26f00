import { createRequire } from 'node:module';
import { join } from 'node:path';
import { workspace, type Uri } from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import { SETTINGS_NAMES, isSettings } from '../../core/spec/root';
import { placeOf } from '../../core/spec/layout';
import { inBackground } from '../messages';
import type * as bundle from './client';

const SPEC_FILES = `{**/${SETTINGS_NAMES.join(',**/')},**/gates/*.yaml,**/guards/*.yaml}`;

function mayBeOurs({ scheme, fsPath }: Uri): boolean {
  const kind = placeOf(fsPath)?.kind;
  return scheme === 'file' && (isSettings(fsPath) || kind === 'gate' || kind === 'guard');
}

/** Starts the language server as soon as the workspace has a file for it, and not before. */
export class Language {
  private started?: Promise<LanguageClient>;
  private readonly listener = workspace.onDidOpenTextDocument(({ uri }) => mayBeOurs(uri) && this.start());

  client(): Promise<LanguageClient> {
    const load = () => createRequire(__filename)('./language-client.js') as typeof bundle;
    return (this.started ??= load().startLanguageClient(join(__dirname, 'server.js')));
  }

  private start(): void {
    if (!this.started) inBackground(() => this.client());
  }

  async startIfNeeded(): Promise<void> {
    if (this.started) return;
    const open = workspace.textDocuments.some(({ uri }) => mayBeOurs(uri));
    if (open || (await workspace.findFiles(SPEC_FILES, '**/node_modules/**', 1)).length > 0) this.start();
  }

  async stop(): Promise<void> {
    this.listener.dispose();
    await (await this.started)?.dispose();
  }
}
