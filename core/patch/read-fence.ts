import { Refusal } from '../faults';
import { isBlank } from './bytes';
import {
  nameAlone,
  nameInComment,
  nameInInfo,
  nameInSentence,
  namePresented,
  nameToChange,
} from './file-name';
import { startsBlock } from './read-block';
import { startsDiff } from './read-diff';
import { startsHunk } from './read-hunk';
import type { WholeFile } from './types';

export interface Fence {
  indent: string;
  marker: string;
  info: string;
}

const PROSE_FILE = /\.(?:md|mdx|markdown|rst|txt)$/i;
const TRANSCRIPT = /^(?:console|output|log|shell-?session|terminal|traceback|pytb)$/i;
const SHELL = /^(?:sh|bash|zsh|shell)$/i;
const DIFF = /^(?:diff|patch|udiff)$/;

const languageOf = (fence: Fence) => fence.info.split(/[\s:]/)[0] ?? '';

export function fenceAt(line: string | undefined): Fence | undefined {
  const [, indent = '', marker, info = ''] =
    /^([ \t]*)(`{3,}(?!`)|~{3,}(?!~))([^`]*)$/.exec(line ?? '') ?? [];
  return marker === undefined ? undefined : { indent, marker, info: info.trim() };
}

/** A fence that is indented further, or of another length, is part of the content. */
function isPeer(other: Fence | undefined, fence: Fence): other is Fence {
  return other !== undefined && other.indent.length <= fence.indent.length && other.marker === fence.marker;
}

export function closes(line: string | undefined, fence: Fence): boolean {
  const other = fenceAt(line);
  return isPeer(other, fence) && other.info === '';
}

/** The line that closes the fence opened at `start`. Models nest fences of one length, so those with a language pair up. */
export function closingLine(lines: string[], start: number, fence: Fence): number | undefined {
  let depth = 0;
  for (let at = start + 1; at < lines.length; at++) {
    const other = fenceAt(lines[at]);
    if (!isPeer(other, fence)) continue;
    if (other.info !== '') depth++;
    else if (depth-- === 0) return at;
  }
  return undefined;
}

/** Takes a list item's indentation off the lines of a fence, if they all have it. */
export function dedent(lines: string[], start: number, end: number, indent: string): void {
  if (!lines.slice(start, end).every((line) => isBlank(line) || line.startsWith(indent))) return;
  for (let at = start; at < end; at++) lines[at] = lines[at]?.slice(indent.length) ?? '';
}

export function holdsPatch(body: string[]): boolean {
  return body.some((line, at) => startsBlock(line) || startsDiff(body, at) || startsHunk(line));
}

/** The file that a fence gives in full, if the line above it, its opening line or its first line names one. */
export function wholeFileOf(above: string, fence: Fence, body: string[]): WholeFile | undefined {
  const [first = '', ...rest] = body;
  const outside = nameAlone(above) ?? namePresented(above);
  const named = nameInInfo(fence.info) ?? outside;
  const commented = named ? undefined : nameInComment(first);
  const name = named ?? commented ?? (/^\S+$|^\w[\w ]*: /.test(first) ? nameAlone(first) : undefined);
  if (!name) return undefined;

  const declared = name.declared || (outside?.path === name.path && outside.declared);
  const language = languageOf(fence);
  const isCommand = SHELL.test(language) && (!named || /\w\.(?!\w*sh$|env)\w+$/.test(name.path));
  if (!declared && (TRANSCRIPT.test(language) || (isCommand && !name.path.endsWith('sh')))) return undefined;
  if (!named && !commented && rest.length === 0) return undefined;
  if (DIFF.test(language)) {
    throw new Refusal(`${name.path}: the diff has no \`@@\` line, so its place in the file is unknown.`);
  }
  const content = (named ? body : rest).map((line) => `${line}\n`).join('');
  return {
    kind: 'whole',
    path: name.path,
    content,
    declared,
    labelled: name.labelled,
    comment: commented && `${first}\n`,
  };
}

/** The file that a fence is meant to change, when it holds neither a patch nor a whole file. */
export function snippetTarget(above: string, fence: Fence, body: string[]): string | undefined {
  const language = languageOf(fence);
  if (DIFF.test(language) && body.some((line) => /^[-+]/.test(line))) return nameInSentence(above);
  return TRANSCRIPT.test(language) || SHELL.test(language) ? undefined : nameToChange(above);
}

/** Whether the fence that seems to close a file at `end` may instead open a code block inside it. */
export function mayGoOn(lines: string[], end: number, fence: Fence, path: string): boolean {
  let next = end + 1;
  while (next < lines.length && !isPeer(fenceAt(lines[next]), fence)) next++;
  if (!closes(lines[next], fence)) return false;
  const above = lines.slice(end + 1, next).findLast((line) => !isBlank(line)) ?? '';
  if (nameAlone(above) || holdsPatch(lines.slice(next + 1, next + 4))) return false;
  // Whoever chose a longer fence did so to hold the shorter ones.
  if (fence.marker.length > 3) return false;
  return PROSE_FILE.test(path) || (!isBlank(lines[end + 1] ?? '') && !above.endsWith(':'));
}
