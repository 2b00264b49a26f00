import { Composer, type YAMLError } from 'yaml';
import { code } from '../wording';
import { TreeBuilder } from './compose';
import { LIMITS, TOO_LARGE } from './limits';
import { type Flaw, scan } from './scan';
import type { Node, Scalar, Span } from './tree';

export interface YamlFile {
  /** Absent when the file holds nothing. With `flaws`, a best guess that serves completion only. */
  root?: Node;
  excess?: Flaw;
  flaws: Flaw[];
  tabs: Span[];
  repeats: Scalar[];
}

// Every scalar is read as text, and given its meaning by `TreeBuilder`, which also finds repeated keys.
const OPTIONS = { schema: 'failsafe', resolveKnownTags: false, merge: false, uniqueKeys: false } as const;

// oxlint-disable-next-line no-control-regex -- these are the characters that YAML forbids
const UNPRINTABLE = /[\0-\x08\v\f\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]/;

/** Never fails: whatever is wrong is in the result. */
export function parseYaml(text: string): YamlFile {
  const unread = { flaws: [], tabs: [], repeats: [] };
  if (text.length * 3 > LIMITS.bytes && Buffer.byteLength(text) > LIMITS.bytes) {
    return { ...unread, excess: { start: 0, end: 0, message: TOO_LARGE } };
  }
  const unprintable = UNPRINTABLE.exec(text);
  if (unprintable) {
    const message = `YAML does not allow the control character ${code(unprintable[0])}. Remove it, and save the file as UTF-8.`;
    return { ...unread, flaws: [{ start: unprintable.index, end: unprintable.index + 1, message }] };
  }
  // A lone CR ends a line for editors and for upstream, but not for `yaml`.
  const scanned = scan(text.replace(/\r(?!\n)/g, '\n'));
  if ('excess' in scanned) return { ...unread, excess: scanned.excess };

  const [document, second] = new Composer(OPTIONS).compose(scanned.tokens, true, text.length);
  const builder = new TreeBuilder();
  const contents = document?.contents;
  const root = contents && contents.range[0] < contents.range[1] ? builder.build(contents) : undefined;
  // What follows a syntax error is mostly its echo, so only the first is kept.
  const error = document?.errors.find(upstreamRefuses);
  const flaws = error ? [explain(error)] : builder.flaws;
  if (second && !error) {
    const message =
      'A second YAML document starts here. A file holds one: remove this, or move it to its own file.';
    flaws.push({ start: second.range[0], end: second.range[0] + 3, message });
  }
  return { root, flaws, tabs: scanned.tabs, repeats: builder.repeats };
}

function upstreamRefuses({ message }: YAMLError): boolean {
  return !message.startsWith('Comments must be separated');
}

const ADVICE: Partial<Record<YAMLError['code'], string>> = {
  BLOCK_AS_IMPLICIT_KEY:
    'If the text holds `: `, put it in quotes; otherwise check the indentation of the next line.',
  MULTILINE_IMPLICIT_KEY: 'Check that the line has the form `key: value`, with a space after the colon.',
  BAD_SCALAR_START: 'Put the value in quotes.',
  BAD_INDENT: 'Check the indentation, and that every bracket is closed.',
  TAB_AS_INDENT: 'Indent with spaces.',
  BAD_DQ_ESCAPE: 'Double the backslash, or use single quotes.',
};

function explain({ code: kind, message, pos: [start, end] }: YAMLError): Flaw {
  const advice = ADVICE[kind] ?? 'Check the quotes, brackets and indentation here.';
  return { start, end, message: `This is not valid YAML: ${message.slice(0, 200)}. ${advice}` };
}
