import type { CogSettings } from '../spec/settings';
import { timeoutMsOf, type Connect, type Turn } from './ask';
import { readError } from './errors';
import { visibleText } from './reasoning';
import { estimateTokens, PROMPT_TOKENS } from './tokens';
import type { CogHost, EditorModelReply, Prompt } from './types';
import { byContent } from './validator';

const MOST_SHRINKS = 4;
const ADVICE = {
  NoPermissions: 'Allow Gatehouse to use language models when the editor asks.',
  NotFound: 'Sign in to a model provider in the editor, or check `model`.',
  Blocked: "Check the plan's quota.",
};

/** The editor's own models. They give no stop reason, so a cut-off reply cannot be told from a whole one. */
export function connectEditorModel(settings: CogSettings, { editorModel }: CogHost): Connect {
  let ceiling = Math.min(PROMPT_TOKENS, settings.context_tokens ?? Infinity);

  return async (_question, signal) => {
    if (!editorModel) {
      return `Cog \`${settings.id}\` uses the editor's models. Start the run in VS Code, or add a Cog with another \`api\`.`;
    }
    ceiling = Math.min(ceiling, (await editorModel.maxInputTokens(settings.model)) ?? Infinity);
    let shrinks = 0;

    const call = async (prompt: Prompt): Promise<Turn> => {
      const timeout = AbortSignal.timeout(timeoutMsOf(settings));
      const reply = await editorModel
        .send({ model: settings.model, prompt }, AbortSignal.any([signal, timeout]))
        .catch((error: unknown) => (signal.aborted || timeout.aborted ? undefined : Promise.reject(error)));
      signal.throwIfAborted();
      // A cancelled request may resolve with the text so far.
      if (!reply || timeout.aborted)
        return noText('transport', 'No whole reply came within timeout_seconds.');
      if (reply.kind === 'text') return textTurn(reply);
      if (!readError(reply.message).overflow && !/token limit/i.test(reply.message)) return errorTurn(reply);
      ceiling = Math.floor(estimateTokens(prompt) * 0.6);
      return {
        ...noText('request_error', reply.message),
        next: shrinks++ < MOST_SHRINKS ? 'retry' : undefined,
      };
    };
    return { budget: () => ceiling, call };
  };
}

function noText(verdict: Turn['verdict'], reason: string): Turn {
  return { verdict, reason, text: '', truncationChecked: false };
}

function textTurn(reply: Extract<EditorModelReply, { kind: 'text' }>): Turn {
  const text = visibleText(reply.text);
  const { verdict, reason } = byContent(text, text !== reply.text);
  return { verdict, reason, text, truncationChecked: false, billed: reply.usage ?? undefined };
}

/** Providers differ in their codes, so the message of an error is all there is to tell its kind by. */
function errorTurn({ code, message }: Extract<EditorModelReply, { kind: 'error' }>): Turn {
  const passes =
    /rate.?limit|too many requests|overloaded|unavailable|network|timed? ?out|ECONN|\b(?:429|5\d\d)\b/i;
  if (code !== 'NoPermissions' && code !== 'NotFound' && passes.test(message))
    return noText('transport', message);
  if (code !== 'Unknown') return noText('request_error', `${message} ${ADVICE[code]}`);
  if (/too long|length limit/i.test(message)) return noText('truncated', message);
  return noText(/filtered|off.topic|refus/i.test(message) ? 'refusal' : 'error_body', message);
}
