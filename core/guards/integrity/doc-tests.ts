import type { Weakening } from './compare-code';

const RUST_EXAMPLE = /^[ \t]*\/\/[/!] *```.*\n(?:[ \t]*\/\/[/!](?! *```).*\n)*[ \t]*\/\/[/!] *```/gm;
const PYTHON_EXAMPLE = /^[ \t]*>>> .*(?:\n[ \t]*(?!"""|'''|>>> )\S.*)*/gm;

const COMMENTED_EXAMPLE =
  /^[ \t]*\* *(?:```.*\n(?:[ \t]*\*(?! *```).*\n)*[ \t]*\* *```|@example.*(?:\n[ \t]*\*(?!\/| *@).*)*)/gm;

const examplesOf = (path: string) => (path.endsWith('.rs') ? RUST_EXAMPLE : PYTHON_EXAMPLE);

export const withoutExamples = (path: string, text: string) =>
  text.replace(/\.(?:rs|py)$/.test(path) ? examplesOf(path) : COMMENTED_EXAMPLE, '');

/** Examples in documentation are tests too: always in Rust, and in Python when the test command says so. */
export function compareDocTests(path: string, before: string, after: string): Weakening[] {
  const examples = (text: string) =>
    (text.match(examplesOf(path)) ?? []).map((example) => example.replace(/^[ \t]+/gm, ''));
  const kept = new Set(examples(after));
  const lost = examples(before).some(
    (example) => !kept.has(example) && !/^.*```(?:text|ignore)/.test(example),
  );
  return lost ? [{ what: 'edits or deletes an example that runs as a test' }] : [];
}
