// A bundle of its own, so that vscode-languageclient is not even parsed until a spec is there to check.
import { LanguageClient, RevealOutputChannelOn, TransportKind } from 'vscode-languageclient/node';
import { BUILT_IN_SCHEME } from '../../core/spec/built-in';

export async function startLanguageClient(server: string): Promise<LanguageClient> {
  const client = new LanguageClient(
    'gatehouse',
    'Gatehouse Language Server',
    { module: server, transport: TransportKind.stdio },
    {
      documentSelector: [{ scheme: 'file', pattern: '**/*.{yaml,yml}' }, { scheme: BUILT_IN_SCHEME }],
      initializationOptions: { commands: ['gatehouse.tryGate', 'editor.action.triggerSuggest'] },
      revealOutputChannelOn: RevealOutputChannelOn.Never,
    },
  );
  await client.start();
  return client;
}
