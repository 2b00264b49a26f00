// A language model for `vscode.lm` that gives scripted replies.
const vscode = require('vscode');

const MODEL = {
  id: 'scripted',
  name: 'Scripted',
  family: 'scripted',
  version: '1',
  maxInputTokens: 32_000,
  maxOutputTokens: 4_000,
  capabilities: {},
};

exports.activate = (context) => {
  let replies = [];
  let prompts = [];
  context.subscriptions.push(
    vscode.lm.registerLanguageModelChatProvider('fixture', {
      provideLanguageModelChatInformation: () => [MODEL],
      provideTokenCount: async (_model, text) => Math.ceil(JSON.stringify(text).length / 4),
      async provideLanguageModelChatResponse(_model, messages, _options, progress) {
        prompts.push(messages.flatMap((message) => message.content.map((part) => part.value)).join('\n'));
        const reply = replies.shift();
        if (reply === undefined) throw vscode.LanguageModelError.Blocked('The script has run out.');
        for (const line of reply.split(/(?<=\n)/)) progress.report(new vscode.LanguageModelTextPart(line));
      },
    }),
  );
  return {
    /** Sets the next replies. The returned list fills with the prompts that ask for them. */
    script(next) {
      replies = [...next];
      prompts = [];
      return prompts;
    },
  };
};
