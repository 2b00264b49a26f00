// Splits the text of a shell command into simple commands. Hooks load this, so it imports nothing.

export interface SimpleCommand {
  /** As they are written, quotes included. */
  words: string[];
  /** `2>&1` has the operator `2>&` and the word `1`. */
  redirections: { operator: string; word: string }[];
  /** The operators, brackets and line breaks since the command before. */
  joiner: string;
  /** Where it stands in the text. */
  start: number;
  end: number;
}

const QUOTED = String.raw`\\[^]|'[^']*'|"(?:\\[^]|[^"\\])*"`;
const SUBSTITUTION = String.raw`\$\([^()]*\)|\x60[^\x60]*\x60`;
const REDIRECTION = String.raw`[\d&]?>[>|&]?|\d?<+&?`;

/** A comment, an escaped line break, a word or a redirection with its word, or else a part of a joiner. */
function tokensWith(unbroken: string): RegExp {
  const word = String.raw`(?:${unbroken}|[^\s;&|<>()])+`;
  return new RegExp(String.raw`#.*|\\\n|(${REDIRECTION})[ \t]*(${word})?|(${word})|([;&|()\n])`, 'g');
}

export function withoutComments(text: string): string {
  return text.replace(tokensWith(QUOTED), (token) => (token.startsWith('#') ? '' : token));
}

/** The commands within `$(…)` are listed too, unless `keepSubstitutions` leaves each in its word. */
export function commandsIn(text: string, { keepSubstitutions = false } = {}): SimpleCommand[] {
  const tokens = tokensWith(keepSubstitutions ? `${QUOTED}|${SUBSTITUTION}` : QUOTED);
  const commands: SimpleCommand[] = [];
  let joiner = '';
  for (const { 0: token, 1: operator, 2: target = '', 3: word, 4: joins = '', index } of text.matchAll(
    tokens,
  )) {
    joiner += joins;
    if (!operator && !word) continue;
    const open = joiner ? undefined : commands.at(-1);
    const command = open ?? { words: [], redirections: [], joiner, start: index, end: index };
    if (!open) commands.push(command);
    if (word) command.words.push(word);
    if (operator) command.redirections.push({ operator, word: target });
    command.end = index + token.length;
    joiner = '';
  }
  return commands;
}
