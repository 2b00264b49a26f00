import { isUtf8 } from 'node:buffer';
import { Refusal } from '../faults';
import { wholeLines } from '../text';
import { BOM, bytesOf, isBlank, withEndingsOf } from './bytes';
import { findElision } from './elision';
import { refuseMixedEncodings } from './encoding';
import { isUsualName } from './file-name';
import type { WholeFile } from './types';

const DEFINITION =
  /^[ \t]{0,8}(?:[a-z]+(?:\(crate\))? ){0,4}(?:function\*?|class|def|fn|func(?: \([^)]*\))?|interface|struct|enum|trait) (\w+)|^(?:(?:export |pub )?(?:const|let|var|type|static) |(?:module\.)?exports\.)(\w+)|^(\w+) = |^(module\.exports)\b/;
const PREAMBLE = /^(?:import|from \S+ import|use|package|#include|using)\b/;

/** A file's new bytes. It keeps the byte order mark and the CRLF that a model cannot see. */
export function rewritten(file: WholeFile, old: string | null): string {
  const { path, comment = '' } = file;
  const keepsComment = old?.replace(BOM, '').startsWith(comment.trimEnd()) === true;
  const content = (keepsComment ? comment : '') + file.content;
  const [before, after] = [textLines(old ?? ''), textLines(content)];
  refuseElision(
    path,
    path,
    content,
    old ?? '',
    after.length < before.length && lacksDefinitions(before, after),
  );
  const doubt = doubtAbout(file, content, old);
  if (doubt) {
    throw new Refusal(
      `${path}: the code under this name may be a snippet and not the whole file, since ${doubt}. Send search/replace blocks, or write "Whole file: ${path}" above all of it.`,
    );
  }
  if (old === null) return content;
  if (old.includes('\0') || (!isUtf8(bytesOf(old)) && isUtf8(bytesOf(content)))) {
    throw new Refusal(
      `${path}: the file is not UTF-8, and rewriting it would change its encoding. Send search/replace blocks.`,
    );
  }
  refuseMixedEncodings(path, old, content);
  const bom = old.startsWith(BOM) && !content.startsWith(BOM) ? BOM : '';
  return (
    bom + (old.includes('\r\n') ? withEndingsOf(wholeLines(old), wholeLines(content)).join('') : content)
  );
}

export function refuseElision(
  where: string,
  path: string,
  content: string,
  replaced: string,
  dropsCode = false,
): void {
  const elision = findElision(path, content, replaced, dropsCode);
  if (elision !== undefined) {
    throw new Refusal(
      `${where}: \`${elision}\` stands for code that was left out, which would be lost. Write out every line.`,
    );
  }
}

const textLines = (content: string) =>
  content
    .replace(BOM, '')
    .split(/\r?\n/)
    .filter((line) => !isBlank(line));
const startsIndented = (lines: string[]) => /^[ \t]/.test(lines[0] ?? '');

function lacksDefinitions(before: string[], after: string[]): boolean {
  const definedIn = (lines: string[]) =>
    lines.flatMap((line) => DEFINITION.exec(line)?.slice(1).find(Boolean) ?? []);
  const defined = new Set(definedIn(after));
  return definedIn(before).some((name) => !defined.has(name));
}

/** Why this may be a snippet. The reasons quote nothing from the file, which may be one that a Cog must not see. */
function doubtAbout(file: WholeFile, content: string, old: string | null): string | undefined {
  if (file.declared) return undefined;
  if (startsIndented(textLines(content)) && !startsIndented(textLines(old ?? '')))
    return 'it starts indented';
  return old === null ? doubtAboutNew(file) : doubtAboutRewrite(content, old);
}

function doubtAboutNew({ path, comment, labelled }: WholeFile): string | undefined {
  const isSure = labelled || (comment === undefined ? isUsualName(path) : path.includes('/'));
  return isSure ? undefined : 'no such file exists and nothing says to create it';
}

function doubtAboutRewrite(content: string, old: string): string | undefined {
  const [before, after] = [textLines(old), textLines(content)];
  if (after.length * 2 < before.length && (before.length > 5 || after.length === 0)) {
    return `it has ${after.length} lines of text where the file has ${before.length}`;
  }
  const kept = new Set(after);
  const lost = before.filter((line) => !kept.has(line));
  if (after.length >= before.length && lost.length * 2 <= before.length) return undefined;

  if (lacksDefinitions(lost, after)) return 'it lacks definitions that the file has';
  const hasPreamble = (lines: string[]) => lines.some((line) => PREAMBLE.test(line));
  if (hasPreamble(before) && !hasPreamble(after)) return "it lacks the file's imports";
  const lacksAnEnd = [before.slice(0, 3), before.slice(-3)].some((end) =>
    end.every((line) => !kept.has(line)),
  );
  return before.length > 5 && before.length - after.length >= 3 && lacksAnEnd
    ? 'it lacks the start or the end of the file'
    : undefined;
}
