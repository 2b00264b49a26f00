import type { ServerCapabilities } from 'vscode-languageserver';
import { type Token, isNumber } from '../core/spec/condition/tokens';
import { conditionOf } from '../core/spec/gate-reading';
import { SemanticTokensBuilder } from './protocol';
import { type Session, opened, rangeIn } from './session';

const TOKEN_TYPES = ['variable', 'operator', 'keyword', 'number', 'enumMember'] as const;

function typeOf(token: Token, previous: Token | undefined): (typeof TOKEN_TYPES)[number] {
  if (token.type !== 'word') return token.type === 'operator' ? 'operator' : 'keyword';
  if (isNumber(token.text)) return 'number';
  return previous?.type === 'operator' ? 'enumMember' : 'variable';
}

export function serveSemanticTokens(session: Session): ServerCapabilities {
  session.connection.languages.semanticTokens.on(({ textDocument }) => {
    const file = opened(session, textDocument.uri)?.file;
    const condition = file?.kind === 'gate' ? conditionOf(file) : undefined;
    if (!file || !condition) return { data: [] };
    const builder = new SemanticTokensBuilder();
    for (const [index, token] of condition.tokens.entries()) {
      const { start, end } = rangeIn(file, condition.locate(token));
      const type = condition.always ? 'keyword' : typeOf(token, condition.tokens[index - 1]);
      if (start.line !== end.line) continue;
      const length = end.character - start.character;
      builder.push(start.line, start.character, length, TOKEN_TYPES.indexOf(type), 0);
    }
    return { data: builder.build().data };
  });
  return {
    semanticTokensProvider: { legend: { tokenTypes: [...TOKEN_TYPES], tokenModifiers: [] }, full: true },
  };
}
