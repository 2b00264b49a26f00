import type { Weakening } from './compare-code';

const RUST_EXAMPLE = /^[ \t]*\/\/[/!] *```.*\n(?:[ \t]*\/\/[/!](?! *```).*\n)*[ \t]*\/\/[/!] *```/gm;
const PYTHON_EXAMPLE = /^[ \t]*>>> .*(?:\n[ \t]*(?!"""|'''|>>> )\S.*)*/gm;

/** Examples in documentation are tests too: always in Rust, and in Python when the test command says so. */
export function compareDocTests(path: string, before: string, after: string): Weakening[] {
  const pattern = path.endsWith('.rs') ? RUST_EXAMPLE : PYTHON_EXAMPLE;
  const examples = (text: string) =>
    (text.match(pattern) ?? []).map((example) => example.replace(/^[ \t]+/gm, ''));
  const kept = new Set(examples(after));
  const lost = examples(before).some(
    (example) => !kept.has(example) && !/^.*```(?:text|ignore)/.test(example),
  );
  return lost ? [{ what: 'edits or deletes an example that runs as a test' }] : [];
}
