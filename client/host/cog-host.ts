import type { CogHost } from '../../core/cogs/types';
import { loadProject } from '../../core/settings/load';
import { editor, ending } from './editor';

/** The editor may never answer: a prompt is left open, or its process has died. */
export function unlessAborted<T>(answer: Promise<T>, signal: AbortSignal = ending): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
    void answer.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

let calls = 0;

const editorModel: CogHost['editorModel'] = {
  maxInputTokens: (model) => unlessAborted(editor.maxInputTokens(model)),
  async send(request, signal) {
    const call = ++calls;
    try {
      return await unlessAborted(editor.sendToModel(call, request), signal);
    } finally {
      if (signal.aborted) void editor.cancelModel(call);
    }
  },
};

export async function cogHostFor(root: string): Promise<CogHost> {
  // With no Cog in the settings, offering the editor's model makes it the Cog; so it is offered only if it exists.
  const offered = loadProject(root).settings.cogs.length > 0 || (await unlessAborted(editor.hasModel()));
  return {
    storedKey: (origin) => unlessAborted(editor.storedKey(origin)),
    permit: (request) => unlessAborted(editor.permit(request)),
    editorModel: offered ? editorModel : undefined,
  };
}
