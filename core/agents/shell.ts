// What a shell command writes, as far as its text tells.
import { basename, join, resolve } from 'node:path';
import { commandsIn } from '../process/shell-text';
import type { Target } from './agent';

const HERE_DOCUMENT = /<<-? *(['"]?)(\w+)\1(.*)\n(?:.*\n)*?\t*\2$/gm;
/** A redirection, then a space and its word, that writes to no file. */
const NO_OUTPUT = /^\d?<|^\S+( |& [\d-]| \/dev\/null)$/;
const LAUNCHER = /^(\w+=.*|npx|bunx|uv|poetry|bundle|run|exec|python3?|-m)$/;

const READS = [
  /^(cat|head|tail|nl|ls|wc|grep|rg|diff|stat|find|pwd|cd|echo|printf|which|sleep|true)( |$)/,
  /^git (-C \S+ )?(status|diff|log|show|grep|blame|ls-files|rev-parse|branch --show-current)( |$)/,
  /^sed -n [\d,$]+p( [^- ]\S*)*$/,
];
const OPTION_TO_WRITE = / -(delete|exec|ok|fprint|fls|-output|-pre)/;
const WRITES_OPERANDS =
  /^((sed|perl) (.* )?(-[a-zE]*i|--in-place)|(tee|touch|chmod|truncate|mkdir|rm|git (rm|checkout|restore)) )/;
const WRITES_LAST_OPERAND = /^(mv|cp|ln|git mv) /;
const IN_PLACE = /^(sed|perl|touch|chmod|truncate|tee (-a|--append)) /;
/** A script or a patch within a command: as a here-document, or after `-c` or `-e`. */
const INLINE =
  /\b(?:python3?|node|ruby|git apply|patch) [^\n;&|]*?(?:<<-? *['"]?(\w+)[^]*?^\t*\1$|-[ce] +(['"])(?:\\[^]|[^\\])*?\2)/gm;
const QUOTED_PATH = /(?<=['"])\/?[\w.][\w./-]*(?=\\?['"])/g;
const PATCHED_PATH = /(?<=^\+\+\+ b\/)\S+/gm;
const FORMATS = [
  /^(prettier .*(-w|--write)|black|isort|\w+fmt|clang-format .*-i)( |$)/,
  /^(ruff|biome|cargo|go|deno|dotnet|dart|mix|make|just|npm|pnpm|yarn|bun)( run)? (format|fmt|\S+:fix)\b/,
  /^(eslint|ruff|biome|stylelint|oxlint|npm|pnpm|yarn|bun) .*--fix\b/,
];
const ONLY_CHECKS = /(--|:)(check|diff|dry-run)\b/;
const CHECKS_OUT = /^git (stash|reset|checkout|restore|switch|pull|merge|rebase|cherry-pick|revert|am)\b/;
const STAGES = /^git (add|commit (.* )?(-[a-z]*a|--all))/;

/** A program is the same in an environment's `bin` folder. */
const withoutBinFolder = (word: string) => word.replace(/^[^=]*\bbin\//, '');

/** A simple command: its words without their quotes, and the files that its output goes to. */
interface Step {
  words: string[];
  outputs: { word: string; isInPlace: boolean }[];
}

const valueOf = (word: string) => word.replace(/'([^']*)'|"((?:\\[^]|[^"\\])*)"|\\(\W)/g, '$1$2$3');

function stepsOf(command: string): Step[] {
  return commandsIn(command.replace(HERE_DOCUMENT, '$3').replaceAll('\\\n', ' '))
    .map(({ words, redirections }) => ({
      words: words.map(valueOf),
      outputs: redirections
        .filter(({ operator, word }) => !NO_OUTPUT.test(`${operator} ${valueOf(word)}`))
        .map(({ operator, word }) => ({ word: valueOf(word), isInPlace: operator.endsWith('>>') })),
    }))
    .filter(({ words, outputs }) => words.length + outputs.length > 0);
}

const reads = (text: string) => READS.some((pattern) => pattern.test(text)) && !OPTION_TO_WRITE.test(text);

export function onlyReads(command: string): boolean {
  const hasCommandWithin = /`|\$\(/.test(command.replace(/("[^"]*")|'[^']*'/g, '$1'));
  const isReading = ({ words, outputs }: Step) => outputs.length === 0 && reads(words.join(' '));
  return !hasCommandWithin && stepsOf(command).every(isReading);
}

/** The words that may name where a command writes: all but those that name what it only reads or copies. */
export function placesIn(command: string): string[] {
  return (onlyReads(command) ? [] : stepsOf(command)).flatMap(({ words, outputs }) => {
    const text = words.join(' ');
    const places = /^(cp|ln) /.test(text) ? words.slice(-1) : reads(text) && words[0] !== 'cd' ? [] : words;
    return [...places, ...outputs.map(({ word }) => word)];
  });
}

const formats = (text: string) => FORMATS.some((pattern) => pattern.test(text)) && !ONLY_CHECKS.test(text);

function targetsOf(words: string[]): string[] {
  const text = words.join(' ');
  const operands = words.slice(1).filter((word) => !word.startsWith('-'));
  const last = operands.at(-1) ?? '';
  if (WRITES_OPERANDS.test(text)) return operands;
  if (WRITES_LAST_OPERAND.test(text)) return [last, ...operands.map((each) => join(last, basename(each)))];
  if (formats(text)) return operands.filter((word) => !word.includes('*'));
  return reads(text) ? [] : words.filter((_, at) => /^(-o|--out|--output)$/.test(words[at - 1] ?? ''));
}

/** What tells sed or perl how to edit, unless the shell fills it in. A formatter is told nothing. */
function scriptOf(words: string[]): string | undefined {
  if (!/^(sed|perl)$/.test(words[0] ?? '')) return formats(words.join(' ')) ? '' : undefined;
  const given = words.filter(
    (word, at) => word.startsWith('--expression=') || /^-[a-zA-Z]*e$/.test(words[at - 1] ?? ''),
  );
  const script = given.join(' ') || words.slice(1).find((word) => word && !word.startsWith('-'));
  return /\$\{?[A-Za-z]/.test(script ?? '') ? undefined : script;
}

/** The script of a sed or perl that gets its files from another command or a loop. */
function sweepOf(words: string[]): string | undefined {
  const at = words.findIndex((word) => /^(sed|perl)$/.test(word));
  const own = at < 0 ? [] : words.slice(at);
  const isHandedFiles = at === 0 ? /^[$`]/.test(own.at(-1) ?? '') : /^(xargs|find|do)$/.test(words[0] ?? '');
  return isHandedFiles && WRITES_OPERANDS.test(own.join(' ')) ? scriptOf(own) : undefined;
}

/** The files that a patch within the command names, or a script there that writes. */
const inlineTargets = (command: string) =>
  (command.match(INLINE) ?? []).flatMap(
    (text) => text.match(PATCHED_PATH) ?? (/write/i.test(text) ? text.match(QUOTED_PATH) : null) ?? [],
  );

const isQuick = (text: string) =>
  (reads(text) && !text.startsWith('sleep')) || WRITES_OPERANDS.test(text) || WRITES_LAST_OPERAND.test(text);

export interface Writes {
  targets: Target[];
  /** The scripts with which it edits in place files that it does not name, as through `xargs`. */
  sweeps: string;
  /** It runs a formatter. */
  formats: boolean;
  /** It has git write files, and stages no others. */
  checksOut: boolean;
  stash?: 'push' | 'pop';
}

/** `folder` is where the command starts. */
export function writesOf(command: string, folder: string): Writes {
  const steps = stepsOf(command).map(({ words, outputs }) => {
    const [program = '', ...args] = words.slice(
      words.findIndex((word) => !LAUNCHER.test(withoutBinFolder(word))),
    );
    const own = [withoutBinFolder(program), ...args];
    return { words: own, text: own.join(' '), outputs };
  });
  const targets: Target[] = [];
  for (const step of steps) {
    const isAlone = steps.every((other) => other === step || isQuick(other.text));
    const isInPlace = IN_PLACE.test(step.text) || formats(step.text);
    const text = scriptOf(step.words);
    for (const { word, ...how } of [
      ...step.outputs.map((output) => ({ ...output, text: command })),
      ...targetsOf(step.words).map((word) => ({ word, isInPlace, text: text ?? command })),
    ])
      targets.push({ path: resolve(folder, word), isAlone, ...how });
    if (step.words[0] === 'cd') folder = resolve(folder, step.words[1] ?? '');
  }
  for (const word of new Set(inlineTargets(command)))
    targets.push({ path: resolve(folder, word), isAlone: false, isInPlace: true, text: command });
  const has = (pattern: RegExp) => steps.some(({ text }) => pattern.test(text));
  return {
    targets,
    sweeps: steps.flatMap(({ words }) => sweepOf(words) ?? []).join(' '),
    formats: steps.some(({ text }) => formats(text)),
    checksOut: has(CHECKS_OUT) && !has(STAGES),
    stash: has(/^git stash (pop|apply)/) ? 'pop' : has(/^git stash($| -| push| save)/) ? 'push' : undefined,
  };
}
