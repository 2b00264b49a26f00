// A bundle of its own, so that vscode-languageclient is not even parsed until a spec is there to check.
import { LanguageClient, RevealOutputChannelOn, TransportKind } from 'vscode-languageclient/node';
import { BUILT_IN_SCHEME } from '../../core/spec/built-in';

export async function startLanguageClient(server: string): Promise<LanguageClient> {
  const client = new LanguageClient(
    'gatehouse',
    'Gatehouse Language Server',
    // By default V8 keeps 32 MiB for new objects after a large catalogue, for as long as the server runs.
    { module: server, transport: TransportKind.stdio, options: { execArgv: ['--max-semi-space-size=2'] } },
    {
      documentSelector: [{ scheme: 'file', pattern: '**/*.{yaml,yml}' }, { scheme: BUILT_IN_SCHEME }],
      initializationOptions: { commands: ['gatehouse.tryGate', 'editor.action.triggerSuggest'] },
      revealOutputChannelOn: RevealOutputChannelOn.Never,
    },
  );
  await client.start();
  return client;
}
