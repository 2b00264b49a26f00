import { setTimeout as sleep } from 'node:timers/promises';
import { Uri, commands, workspace, type DocumentSymbol, type SymbolInformation } from 'vscode';

/** A provider that is still starting answers with nothing, and no error. */
const TRIES = 6;
const PAUSE_MS = 500;
const ANSWER_MS = 15_000;

/** The command gives flat symbols with a container's name, or a tree of them. */
type Found = Pick<DocumentSymbol, 'name'> &
  Partial<Pick<DocumentSymbol, 'children'> & Pick<SymbolInformation, 'containerName'>>;

/** Providers decorate names: `total(int)`, `Cart<T>`, `Cart::total`, `self.total`. */
function bare(name: string): string {
  return name.replace(/\s*[(<].*$/s, '').replaceAll('::', '.') || name;
}

function namesOf(symbols: Found[], parent?: string): string[] {
  return symbols.flatMap((symbol) => {
    const name = bare(symbol.name);
    const owner = parent ?? (symbol.containerName ? bare(symbol.containerName) : undefined);
    return [name, ...(owner ? [`${owner}.${name}`] : []), ...namesOf(symbol.children ?? [], name)];
  });
}

async function askProviders(uri: Uri): Promise<string[] | undefined> {
  // Opening the document is what starts its language's extension.
  await workspace.openTextDocument(uri);
  for (let tries = 0; tries < TRIES; tries++) {
    const symbols = await commands.executeCommand<Found[] | undefined>(
      'vscode.executeDocumentSymbolProvider',
      uri,
    );
    if (symbols?.length) return namesOf(symbols);
    await sleep(PAUSE_MS);
  }
  return undefined;
}

/** What the editor's providers find defined in a file. An empty answer proves nothing, so it is no answer. */
export function symbolsOf(file: string): Promise<string[] | undefined> {
  return Promise.race([
    askProviders(Uri.file(file)).catch(() => undefined),
    sleep(ANSWER_MS, undefined, { ref: false }),
  ]);
}
