// The files that an edit tool names, and the text that it says it replaces in them.
import type { Payload, Replacement } from './agent';

/** As Codex names a file, or as git does. */
const PATCHED_FILE =
  /^(?:[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): |--- .*\r?\n\+\+\+ b\/)(.+?)\r?$/m;
const SPACE = /[ \t\r\n]/g;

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
    return side('-') || side('+') ? { old: side('-'), text: side('+'), below } : [];
  });
}

/** Files are named as the tool gives them. */
type Edited = { word: string; replacements: Replacement[]; source?: string };

export function patchedBy(patch: string): Edited[] {
  return patch.split(PATCHED_FILE).flatMap((word, at, parts) => {
    const source = patch.includes(`*** Move to: ${word}`) ? parts[at - 2] : undefined;
    return at % 2 === 1 ? { word, source, replacements: hunksIn(parts[at + 1] ?? '') } : [];
  });
}

export function replacementsIn(input: Payload): Edited[] {
  const path = input.file_path ?? input.filePath ?? input.notebook_path ?? input.path;
  const edits = (Array.isArray(input.edits) ? input.edits : [input]) as Payload[];
  if (typeof path === 'string') return [{ word: path, replacements: edits.flatMap(replacementIn) }];
  return Object.values(input).flatMap((value) => (typeof value === 'string' ? patchedBy(value) : []));
}

/** Edit tools forgive an old text whose indents or line ends are wrong. */
function withSpacingForgiven(content: string, sought: string, put: string): string | undefined {
  const bare = sought.replace(SPACE, '');
  const at = content.replace(SPACE, '').indexOf(bare);
  if (!bare || at === -1) return undefined;
  const places = Array.from(content.matchAll(/[^ \t\r\n]/g), ({ index }) => index);
  const trimmed = put.replace(/^[ \t\r\n]+|[ \t\r\n]+$/g, '');
  return content.slice(0, places[at]) + trimmed + content.slice((places[at + bare.length - 1] ?? 0) + 1);
}

/** Undefined unless each old text is found. */
export function withReplacements(bytes: Buffer, replacements: Replacement[]): Buffer | undefined {
  let content: string | undefined = bytes.toString('latin1');
  const lineEnd = content.includes('\r\n') ? '\r\n' : '\n';
  const asStored = (text = '') => Buffer.from(text.replace(/\r?\n/g, lineEnd)).toString('latin1');
  for (const { old, text, all, below } of replacements) {
    const [sought, put] = [asStored(old), asStored(text)];
    const at: number = sought ? content.indexOf(sought, content.indexOf(asStored(below))) : content.length;
    if (at === -1) content = withSpacingForgiven(content, sought, put);
    else if (all && sought) content = content.split(sought).join(put);
    else content = content.slice(0, at) + put + content.slice(at + sought.length);
    if (content === undefined) return undefined;
  }
  return Buffer.from(content, 'latin1');
}
