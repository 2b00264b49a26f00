// The files that a script within a shell command writes, and what it makes of them. The script is read, and never run.
import { resolve } from 'node:path';
import { statIfReachable } from '../disk';
import type { Rewrite } from './agent';
import { replacementOf } from './sed';
import { valuesIn, type Value } from './values';

const MAY_WRITE = /(?<!std(out|err)\.)write|appendFile/;
const WRITES = /(\+=|\.write(_text)?\(|(write|append)FileSync\(,)\s*$/;
const PYTHON_FLAGS = Object.entries({ g: /^(?!.*count=1\b)/, s: /^.*re\.(S|DOTALL)/, m: /^.*re\.M/ });

function replacing({ text: old, lead, flags }: Value, { text, rest }: Value, isNode: boolean): Rewrite {
  if (/\bre\.subn?\(\s*$/.test(lead))
    flags = PYTHON_FLAGS.flatMap(([flag, option]) => (option.test(rest) ? flag : [])).join('');
  if (flags !== undefined) return (now) => now.replace(new RegExp(old, flags), replacementOf(text, 'perl'));
  const isFirst = isNode ? !lead.includes('replaceAll') : /^,\s*1\b/.test(rest);
  return (now) => now[isFirst ? 'replace' : 'replaceAll'](old, () => text);
}

/** As in `s[:from] + put + s[to:]`, or the same without `put`. */
function splicing(from: Value, put: Value, to = put): Rewrite {
  const [text, end] = put.lead.endsWith('[') ? ['', put.text] : [put.text, to.text];
  return (now) => now.slice(0, now.indexOf(from.text)) + text + now.slice(now.indexOf(end));
}

/** An edit without a `word` may be of any file. */
export function inlineWritesOf(words: string[], folder: string, input = '') {
  const script = words.find((_, at) => /^-[ce]$/.test(words[at - 1] ?? '')) ?? input;
  if (!/^(python3?|node|ruby)\b/.test(words[0] ?? '') || !MAY_WRITE.test(script)) return [];
  const [values, isNode] = [valuesIn(script), words[0] === 'node'];
  const edits: { word?: string; rewrite: Rewrite; isInPlace: false }[] = [];
  let files: string[] = [];
  const add = (rewrite: Rewrite, named = files.length > 0 ? files : [undefined]) =>
    edits.push(...named.map((word) => ({ word, rewrite, isInPlace: false as const })));
  for (const [at, value] of values.entries()) {
    const [{ text, lead }, last, next] = [value, values[at - 1], values[at + 1]];
    const code = `${last?.lead}${last?.text === 'a' ? 'append' : ''}${lead}`;
    const mayName = /^[\w./-]+$/.test(text) && !/\.(replace|sub)\(\s*$/.test(lead);
    if (mayName && statIfReachable(resolve(folder, text))?.isFile()) {
      // After a write, or at a new call, the script is done with the files that it has named so far.
      files = [...new Set([...(/write|\n *\w+\(\s*$/.test(lead) ? [] : files), text])];
      add((now) => (isNode ? now : now.replaceAll('\r\n', '\n')), [text]);
    } else if (WRITES.test(code)) add((now) => (/\+=\s*$|append/.test(code) ? now : '') + text, files);
    else if (next && lead.endsWith('[:')) add(splicing(value, next, values[at + 2]));
    else if (next && /^\s*,\s*$|^: *$/.test(next.lead) && !/\.(index|find)\($/.test(lead))
      add(replacing(value, values.splice(at + 1, 1)[0] ?? next, isNode));
  }
  return edits;
}
