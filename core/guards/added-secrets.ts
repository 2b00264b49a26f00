// Locates the secrets that a change or one of its commits adds.
import type { Change, FileInChange } from '../change/change';
import { roleByContent } from '../change/role';
import type { Shaped } from '../secrets/span';
import type { GuardFinding } from './result';

export type Holder = Pick<FileInChange, 'path' | 'role' | 'ignored'>;
/** Finds secrets in a text of the given file. */
export type Finder = (text: string, file: Holder) => Promise<Shaped[]>;
/** Whether the project had a value already, outside the changed files. */
type IsOld = (value: string) => Promise<boolean>;

/** Windows PowerShell writes UTF-16, also onto the end of a file in another encoding. */
const withoutWideZeros = (text: string) =>
  text.includes('\0') ? text.replace(/(?:[\t-~]\0){4,4096}/g, (wide) => wide.replaceAll('\0', '')) : text;

/**
 * The earlier texts in which a secret counts as old: this file's, and those of changed files that git did not
 * ignore.
 */
async function textsBefore(change: Change, file: FileInChange): Promise<string[]> {
  const sources = change.files.filter((other) => other === file || !other.ignored);
  return Promise.all(sources.map(({ before }) => change.text(before).then(withoutWideZeros)));
}

function findingsAt(path: string, text: string, spans: Shaped[], noun: string): GuardFinding[] {
  let line = 1;
  let lineEnd = text.indexOf('\n');
  return spans.map(({ rule, start }) => {
    for (; lineEnd !== -1 && lineEnd < start; lineEnd = text.indexOf('\n', lineEnd + 1)) line++;
    return { path, line, message: `adds ${noun} (${rule}).` };
  });
}

/** The secrets that the change's commits add, other than those that are `told` already. */
async function inHistory(
  { superseded }: Change,
  find: Finder,
  told: Set<string>,
  noun: string,
  isOld?: IsOld,
) {
  const found: GuardFinding[] = [];
  for (const file of superseded?.files ?? []) {
    const { path, commit } = file;
    const text = withoutWideZeros(await file.text());
    const role = await roleByContent(path, () => file.text());
    for (const { rule, start, end } of await find(text, { path, role, ignored: false })) {
      const value = text.slice(start, end);
      if (told.has(value)) continue;
      told.add(value);
      if ((await file.textsBefore()).some((one) => withoutWideZeros(one).includes(value))) continue;
      if (await isOld?.(value)) continue;
      const advice = 'Rewrite the history without it, or revoke the secret.';
      const line = text.slice(0, start).split('\n').length;
      found.push({
        path,
        line,
        message: `has ${noun} (${rule}) in commit ${commit.slice(0, 10)}. ${advice}`,
      });
    }
  }
  return found;
}

/**
 * `noun` is what a finding calls one. Whole files are compared, not diffs: a private key spans lines, an ignored, huge
 * or binary file has no diff, and a secret that was there already is not this change's doing, even on a line that it edits.
 */
export async function addedSecrets(
  change: Change,
  find: Finder,
  noun: string,
  isOld?: IsOld,
): Promise<GuardFinding[]> {
  const found: GuardFinding[][] = [];
  const told = new Set<string>();
  for (const file of change.files) {
    if (!file.before && (await find(file.path, file)).length > 0)
      found.push([{ path: file.path, message: `has ${noun} in its name.` }]);
    const text = withoutWideZeros(await change.text(file.after));
    const spans = await find(text, file);
    const old = spans.length > 0 ? await textsBefore(change, file) : [];
    const added: Shaped[] = [];
    for (const span of spans) {
      const value = text.slice(span.start, span.end);
      if (!old.some((one) => one.includes(value)) && !(await isOld?.(value))) added.push(span);
    }
    found.push(findingsAt(file.path, text, added, noun));
    for (const { start, end } of added) told.add(text.slice(start, end));
  }
  return [...found.flat(), ...(await inHistory(change, find, told, noun, isOld))];
}
