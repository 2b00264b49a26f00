// The simple commands within an agent's shell command, with the text that each prints where it says so itself.
import { commandsIn } from '../process/shell-text';
import { withoutEscapes } from './escapes';

const HERE_DOCUMENT = /<<-? *(['"]?)(\w+)\1(.*)\n((?:.*\n)*?)\t*\2$/gm;
/** A redirection, then a space and its word, that writes to no file. */
const NO_OUTPUT = /^\d?<|^\S+( |& [\d-]| \/dev\/null)$/;
const QUOTED = /'([^']*)'|"((?:\\[^]|[^"\\])*)"|\\(\W)/g;

export interface Step {
  /** Without their quotes. */
  words: string[];
  outputs: { word: string; isInPlace: boolean }[];
  /** Its here-document, or what the step before it prints into a pipe. */
  input?: string;
  printed?: string;
}

const unquoted = (text: string) => text.replace(/\\([\\"$`])|\\\n/g, '$1');

const valueOf = (word: string) =>
  word.replace(
    QUOTED,
    (_, single?: string, double?: string, sign = '') => single ?? (double ? unquoted(double) : String(sign)),
  );

/** Whether the shell fills in a part of this text. */
const isFilledIn = (text: string) => /\$[\w{(]|`/.test(text.replace(/\\./g, ''));

function printedBy([program, first = '', ...rest]: string[], input?: string): string | undefined {
  if (program === 'tee' || (program === 'cat' && !first)) return input;
  if (program === 'printf' && !/%[^s]/.test(first)) {
    const once = withoutEscapes(first).replaceAll('%s', () => rest.shift() ?? '');
    return rest.length > 0 && first.includes('%s') ? once + printedBy([program, first, ...rest]) : once;
  }
  if (program !== 'echo') return undefined;
  const text = (/^-[en]$/.test(first) ? rest : [first, ...rest]).join(' ') + (first === '-n' ? '' : '\n');
  // Without `-e`, shells differ on escapes.
  return first === '-e' ? withoutEscapes(text) : withoutEscapes(text) === text ? text : undefined;
}

export function stepsOf(command: string): Step[] {
  const documents: (string | undefined)[] = [];
  const numbered = command.replace(HERE_DOCUMENT, (...[, quote, , rest, text = '']: string[]) => {
    documents.push(quote ? text : isFilledIn(text) ? undefined : text.replace(/\\([\\$`])/g, '$1'));
    return `<<${documents.length - 1} ${rest}`;
  });
  const steps: Step[] = [];
  for (const { words: written, redirections, joiner } of commandsIn(numbered)) {
    const words = written.map(valueOf);
    const outputs = redirections
      .filter(({ operator, word }) => !NO_OUTPUT.test(`${operator} ${valueOf(word)}`))
      .map(({ operator, word }) => ({ word: valueOf(word), isInPlace: operator.endsWith('>>') }));
    const document = documents[Number(redirections.find(({ operator }) => operator === '<<')?.word)];
    const input = joiner === '|' ? steps.at(-1)?.printed : document;
    const isPlain = !written.some((word) => isFilledIn(word.replace(/("[^"]*")|'[^']*'/g, '$1')));
    if (words.length + outputs.length > 0)
      steps.push({ words, outputs, input, printed: isPlain ? printedBy(words, input) : undefined });
  }
  return steps;
}
