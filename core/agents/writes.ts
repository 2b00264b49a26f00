// What a shell command writes, as far as its text tells.
import { basename, dirname, join, resolve } from 'node:path';
import type { Rewrite, Target } from './agent';
import { inlineWritesOf } from './inline';
import { patchedBy } from './replacements';
import { sedRewriteOf } from './sed';
import { reads } from './shell';
import { stepsOf, type Step } from './steps';

const LAUNCHER = /^(\w+=.*|npx|bunx|uv|poetry|bundle|run|exec|-m)$/;
const WRITES_OPERANDS =
  /^((sed|perl) (.* )?(-[a-zE\d]*i|--in-place)|(tee|touch|chmod|truncate|mkdir|rm|git (rm|checkout|restore)) )/;
const WRITES_LAST_OPERAND = /^(mv|cp|ln|git mv) /;
const IN_PLACE = /^(sed|perl|touch|chmod|(git )?mv|tee (-a|--append)|git apply|patch|apply_patch)\b/;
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

const launches = (word: string, next = '') =>
  LAUNCHER.test(withoutBinFolder(word)) || (/\bpython3?$/.test(word) && next === '-m');

const formats = (text: string) => FORMATS.some((pattern) => pattern.test(text)) && !ONLY_CHECKS.test(text);

type Written = Partial<Target> & { word?: string };

function targetsOf(words: string[], input = ''): Written[] {
  const text = words.join(' ');
  const operands = words.slice(words[0] === 'git' ? 2 : 1).filter((word) => !word.startsWith('-'));
  const last = operands.at(-1) ?? '';
  if (WRITES_OPERANDS.test(text)) return operands.map((word) => ({ word }));
  if (WRITES_LAST_OPERAND.test(text))
    return operands.slice(0, -1).flatMap((source) => [
      { word: last, source: source.includes('*') ? dirname(source) : source },
      { word: join(last, basename(source)), source },
    ]);
  if (/^(git apply|patch|apply_patch)\b/.test(text)) return patchedBy(input);
  const isOutput = (at: number) => !reads(text) && /^(-o|--out|--output)$/.test(words[at - 1] ?? '');
  return words.flatMap((word, at) => (isOutput(at) ? { word } : []));
}

/** How a step writes this text to a file. */
const writing = (text: string | undefined, isInPlace: boolean): Rewrite | undefined =>
  text === undefined ? undefined : (now) => (isInPlace ? now : '') + text;

/** The files that a step writes. None is named for a sed or perl that gets its files from elsewhere. */
function writtenBy({ words, outputs, input, printed }: Step, folder: string): Written[] {
  const isInPlace = IN_PLACE.test(words.join(' '));
  const at = words.findIndex((word) => /^(sed|perl)$/.test(word));
  const sed =
    at >= 0 && WRITES_OPERANDS.test(words.slice(at).join(' ')) ? sedRewriteOf(words.slice(at)) : undefined;
  const isSweep = sed && (at > 0 || /[$`{?[]|\*\*/.test(words.at(-1) ?? ''));
  const rewrite = sed ?? writing(printed, isInPlace);
  const filter = words[0] === 'sed' && !sed ? sedRewriteOf(words) : undefined;
  return [
    ...outputs.map((output) =>
      filter && !output.isInPlace
        ? { ...output, source: words.at(-1), rewrite: filter }
        : { ...output, rewrite: writing(printed, output.isInPlace) },
    ),
    ...(isSweep ? [{ rewrite }] : targetsOf(words, input).map((one) => ({ ...one, isInPlace, rewrite }))),
    ...inlineWritesOf(words, folder, input),
  ];
}

const isQuick = (text: string) =>
  (reads(text) && !text.startsWith('sleep')) ||
  /^git (add|switch|stash)\b/.test(text) ||
  WRITES_OPERANDS.test(text) ||
  WRITES_LAST_OPERAND.test(text);

export interface Writes {
  targets: Target[];
  /** It runs a formatter. */
  formats: boolean;
  moves: boolean;
  /** It has git write files, and stages no others. */
  checksOut: boolean;
  stash?: 'push' | 'pop';
}

/** `folder` is where the command starts. */
export function writesOf(command: string, folder: string): Writes {
  const steps = stepsOf(command).map((step) => {
    const [program = '', ...args] = step.words.slice(
      step.words.findIndex((word, at) => !launches(word, step.words[at + 1])),
    );
    const words = [withoutBinFolder(program), ...args];
    return { ...step, words, text: words.join(' ') };
  });
  const targets: Target[] = [];
  const named: (string | undefined)[] = [];
  for (const [at, step] of steps.entries()) {
    const isAlone = steps.every((other) => other === step || isQuick(other.text));
    const isFirst = steps.slice(0, at).every(({ text }) => isQuick(text));
    const full = (word?: string) => (word === undefined ? word : resolve(folder, word));
    named.push(...[...step.words, ...step.outputs.map(({ word }) => word)].map(full));
    for (const { word, source, isInPlace = true, ...how } of writtenBy(step, folder)) {
      const path = full(word);
      // What the command has read of a file may come back into it, as in `sort a > b && cat b > a`.
      const wasRead = !how.rewrite && named.indexOf(path) !== named.lastIndexOf(path);
      targets.push({ path, source: full(source), isAlone, isFirst, isInPlace: isInPlace || wasRead, ...how });
    }
    if (step.words[0] === 'cd') folder = resolve(folder, step.words[1] ?? '');
  }
  const has = (pattern: RegExp) => steps.some(({ text }) => pattern.test(text));
  return {
    targets,
    formats: steps.some(({ text }) => formats(text)),
    moves: has(/\b(mv|rename)\b/),
    checksOut: has(CHECKS_OUT) && !has(STAGES),
    stash: has(/^git stash (pop|apply)/) ? 'pop' : has(/^git stash($| -| push| save)/) ? 'push' : undefined,
  };
}
