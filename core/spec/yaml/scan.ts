import { CST, Lexer, Parser } from 'yaml';
import { LIMITS, TOO_DEEP, TOO_MANY_ALIASES, TOO_MANY_TOKENS } from './limits';
import type { Span } from './tree';

export interface Flaw extends Span {
  message: string;
}

export type Scan = { tokens: CST.Token[]; tabs: Span[] } | { excess: Flaw };

/** Runs `yaml`'s parser a lexeme at a time, to stop at a limit before the work is done and to see the tabs. */
export function scan(text: string): Scan {
  const parser = new Parser();
  const tokens: CST.Token[] = [];
  const findTabs = text.includes('\t') ? tabFinder() : undefined;
  const tabs: Span[] = [];
  let [count, aliases] = [0, 0];
  let previous = '';
  for (const lexeme of new Lexer().lex(text)) {
    const start = parser.offset;
    if (++count > LIMITS.tokens) return { excess: { start, end: start, message: TOO_MANY_TOKENS } };
    const isText = previous === CST.SCALAR;
    if (findTabs) for (const tab of findTabs(lexeme, start, isText)) tabs.push(tab);
    if (!isText && lexeme[0] === '*' && ++aliases > LIMITS.aliases) {
      return { excess: { start, end: start + lexeme.length, message: TOO_MANY_ALIASES } };
    }
    for (const token of parser.next(lexeme)) tokens.push(token);
    if (parser.stack.length > LIMITS.depth + 2)
      return { excess: { start, end: start + 1, message: TOO_DEEP } };
    // Only the first error is reported, and the parser would call all that follows this kind an error too.
    if (tokens.at(-1)?.type === 'error') break;
    previous = lexeme;
  }
  tokens.push(...parser.end());
  return { tokens, tabs };
}

/** Finds the tabs that lie outside quoted text, block text and comments. */
function tabFinder() {
  let inBlock = false;
  return (lexeme: string, start: number, isText: boolean): Span[] => {
    const mayHoldTabs = isText ? inBlock : /^["'#]/.test(lexeme);
    if (isText) inBlock = false;
    else if (/^[|>]/.test(lexeme)) inBlock = true;
    if (mayHoldTabs) return [];
    return [...lexeme.matchAll(/\t+/g)].map(({ 0: run, index }) => ({
      start: start + index,
      end: start + index + run.length,
    }));
  };
}
