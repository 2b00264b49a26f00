// The files that an edit tool names, and the text that it says it replaces in them.
import type { Payload, Replacement } from './agent';

const PATCHED_FILE = /^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\r?$/m;

function replacementIn(input: Payload | null): Replacement[] {
  const old = input?.old_string ?? input?.oldString ?? input?.old_str;
  const text = input?.new_string ?? input?.newString ?? input?.new_str;
  const all = input?.replace_all ?? input?.replaceAll ?? input?.allow_multiple;
  return typeof old === 'string' && typeof text === 'string' ? [{ old, text, all: all === true }] : [];
}

/** A hunk may begin by quoting a line that stands somewhere above it. */
function hunksIn(section: string): Replacement[] {
  return section.split(/^@@ ?/m).flatMap((hunk) => {
    const [below, ...lines] = hunk.split(/\r?\n/);
    const side = (sign: string) =>
      lines.flatMap((line) => (line[0] === sign || line[0] === ' ' ? `${line.slice(1)}\n` : [])).join('');
    return side('-') ? { old: side('-'), text: side('+'), below } : [];
  });
}

/** By each file's name as the tool gives it. */
export function replacementsIn(input: Payload): [file: string, replacements: Replacement[]][] {
  const path = input.file_path ?? input.filePath ?? input.notebook_path ?? input.path;
  const edits = (Array.isArray(input.edits) ? input.edits : [input]) as Payload[];
  if (typeof path === 'string') return [[path, edits.flatMap(replacementIn)]];
  return Object.values(input).flatMap((value) => {
    const parts = typeof value === 'string' ? value.split(PATCHED_FILE) : [];
    return parts.flatMap((file, at): [string, Replacement[]][] =>
      at % 2 === 1 ? [[file, hunksIn(parts[at + 1] ?? '')]] : [],
    );
  });
}

/** Undefined unless each old text is found. */
export function withReplacements(bytes: Buffer, replacements: Replacement[]): Buffer | undefined {
  let content = bytes.toString('latin1');
  const lineEnd = content.includes('\r\n') ? '\r\n' : '\n';
  const asStored = (text = '') => Buffer.from(text.replace(/\r?\n/g, lineEnd)).toString('latin1');
  for (const { old, text, all, below } of replacements) {
    const [sought, put] = [asStored(old), asStored(text)];
    const at = content.indexOf(sought, content.indexOf(asStored(below)));
    if (!sought || at === -1) return undefined;
    content = all
      ? content.split(sought).join(put)
      : content.slice(0, at) + put + content.slice(at + sought.length);
  }
  return Buffer.from(content, 'latin1');
}
