import {
  CancellationTokenSource,
  LanguageModelChatMessage,
  LanguageModelError,
  lm,
  type LanguageModelChat,
} from 'vscode';
import { chooseModel } from '../../core/cogs/choose-model';
import type { EditorModelReply, EditorModelRequest } from '../../core/cogs/types';
import { messageOf } from '../../core/faults';

const CODES = ['NoPermissions', 'Blocked', 'NotFound'] as const;
const JUSTIFICATION = 'Gatehouse sends the failing tests and the code they point to, and asks for a patch.';

/** The editor's model of this id, family or name; with no name, Copilot's own choice or else the best at hand. */
export async function findModel(name?: string): Promise<LanguageModelChat | undefined> {
  const models = await lm.selectChatModels();
  if (name === undefined) {
    const copilot = models.filter(({ vendor }) => vendor === 'copilot');
    const offered = copilot.length > 0 ? copilot : models;
    return copilot.find(({ id }) => id === 'auto') ?? chooseModel(offered) ?? offered[0];
  }
  return (
    models.find((model) => model.id === name || `${model.vendor}/${model.id}` === name) ??
    models.find((model) => model.family === name || model.name === name)
  );
}

async function notFound(name: string | undefined): Promise<EditorModelReply> {
  const ids = (await lm.selectChatModels()).map((model) => model.id);
  const message =
    ids.length === 0
      ? 'The editor has no language model. Sign in to Copilot, or install an extension that provides one.'
      : `The editor has no model called \`${name}\`. It has: ${ids.join(', ')}.`;
  return { kind: 'error', code: 'NotFound', message };
}

export async function sendToModel(
  { model: name, prompt }: EditorModelRequest,
  signal: AbortSignal,
): Promise<EditorModelReply> {
  const model = await findModel(name);
  if (!model) return notFound(name);
  const cancellation = new CancellationTokenSource();
  const cancel = () => cancellation.cancel();
  signal.addEventListener('abort', cancel);
  try {
    signal.throwIfAborted();
    // The API has no system role.
    const messages = [prompt.system, prompt.user].map((text) => LanguageModelChatMessage.User(text));
    const response = await model.sendRequest(messages, { justification: JUSTIFICATION }, cancellation.token);
    let text = '';
    for await (const part of response.text) text += part;
    // It reports no usage, so the model's own tokenizer counts what went each way.
    const [input, output] = await Promise.all([
      model.countTokens(`${prompt.system}\n${prompt.user}`),
      model.countTokens(text),
    ]);
    return { kind: 'text', text, model: model.id, usage: { input, output, cached: 0, reasoning: 0 } };
  } catch (error) {
    const code =
      error instanceof LanguageModelError ? CODES.find((known) => known === error.code) : undefined;
    return { kind: 'error', code: code ?? 'Unknown', message: messageOf(error) };
  } finally {
    signal.removeEventListener('abort', cancel);
    cancellation.dispose();
  }
}
