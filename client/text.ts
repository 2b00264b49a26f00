import type { Target } from './target';

/** An invisible character that keeps VS Code from reading the characters around it as markup. */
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

const COUNTERPARTS = new Map(
  Object.entries({
    check: 'the Problems view',
    doctor: 'Check Setup',
    init: 'Set Up',
    gate: 'Gate My Changes',
    report: 'Show Run Report',
    resume: 'Resume Run',
    run: 'Run Loop',
    runs: 'the Runs view',
  }),
);

/** A message of the core, which names commands of the CLI, with the editor's own in their place. */
export function inEditorWords(message: string): string {
  return message.replace(
    /`gatehouse (\w+)(?: [\da-f]+)?`/g,
    (all, name: string) => COUNTERPARTS.get(name) ?? all,
  );
}
