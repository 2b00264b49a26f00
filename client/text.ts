import type { Target } from './target';

/** Takes no room, but keeps VS Code from reading the characters around it as markup. */
const WORD_JOINER = '\u2060';

/**
 * Outside text as one line for a notification, a picker, a label or the status bar. Those would otherwise turn
 * `[text](command:…)` into a link that runs a command, and `$(name)` into an icon.
 */
export function inert(text: string, limit = 400): string {
  const line = text
    .slice(0, limit * 4)
    .replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, ' ')
    .trim();
  const short = line.length > limit ? `${line.slice(0, limit - 1)}…` : line;
  return short.replace(/([$\]])\(/g, `$1${WORD_JOINER}(`);
}

/** A link of our own that runs a command, for a notification or trusted Markdown. */
export function commandLink(label: string, command: string, target: Target): string {
  const query = encodeURIComponent(JSON.stringify([target]))
    .replaceAll('(', '%28')
    .replaceAll(')', '%29');
  return `[${label}](command:gatehouse.${command}?${query})`;
}
