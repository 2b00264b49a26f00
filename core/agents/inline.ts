// The files that a script or a patch within a shell command writes, and what it makes of them.
import type { Replacement, Rewrite } from './agent';
import { withoutEscapes } from './escapes';
import { patchedBy, withReplacements } from './replacements';

const LITERAL = /(\br)?("""|'''|["'`])((?:\\[^]|[^\\])*?)\2/g;
const PATH = /^\/?[\w.][\w./-]*$/;
/** What stands between an old text and its new one: they are two arguments, or are assigned one after the other. */
const PAIRING = /^\s*,\s*$|^[\s;]*(\w+ )?\w+ *= *$/;

function literalsIn(script: string) {
  let end = 0;
  return [...script.matchAll(LITERAL)].map(({ 0: whole, 1: isRaw, 3: text = '', index }) => {
    const lead = script.slice(end, index);
    end = index + whole.length;
    return { text: isRaw ? text : withoutEscapes(text), lead, rest: script.slice(end, end + 5) };
  });
}

/** A script replaces some of its strings with others, or else writes its last one. */
function rewriteOf(script: string, path: string): Rewrite {
  const literals = literalsIn(script);
  const onlyFirst = /Sync\(|\.sub\(/.test(script) && !/replaceAll|gsub/.test(script);
  return (bytes) => {
    let edited: Buffer | undefined;
    for (let at = 1; at < literals.length; at++) {
      const [{ text: old } = { text: '' }, next] = literals.slice(at - 1, at + 1);
      if (!old || old === path || !next || !PAIRING.test(next.lead)) continue;
      const all = !onlyFirst && !/^, *1\)/.test(next.rest);
      const result = withReplacements(edited ?? bytes, [{ old, text: next.text, all }]);
      if (result) [edited, at] = [result, at + 1];
    }
    const appends = /append|['"]a['"]/.test(script);
    return edited ?? Buffer.concat([...(appends ? [bytes] : []), Buffer.from(literals.at(-1)?.text ?? '')]);
  };
}

type Written = { word: string; rewrite?: Rewrite; replacements?: Replacement[] };

export function inlineWritesOf(words: string[], input = ''): Written[] {
  const text = words.join(' ');
  if (/^(git apply|patch|apply_patch)\b/.test(text))
    return patchedBy(input).map(([word, replacements]) => ({ word, replacements }));
  const script = words.find((_, at) => /^-[ce]$/.test(words[at - 1] ?? '')) ?? input;
  if (!/^(python3?|node|ruby)\b/.test(text) || !/write|append/i.test(script)) return [];
  const paths = literalsIn(script).flatMap((literal) => (PATH.test(literal.text) ? literal.text : []));
  return [...new Set(paths)].map((word) => ({ word, rewrite: rewriteOf(script, word) }));
}
