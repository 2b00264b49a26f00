import { decoded } from './bytes';

const MAX_LINE = 300;
const COMMENT = /(?:^|\s|\{)(?:\/\/+|#|--|\/\*+|<!--|^\*|^;+|^%)\s*(.*)$/;
const CODE = String.raw`(?:code|file|content|implementation|function|method|class|import|test|logic|line|member|field|propert|setting|config|definition|module|component|case|route|handler|style|dependenc|entr|section|body)\w*`;
const LEFT_OUT = [
  /^[([]?\s*(?:\.{3}|…)[\s.)\]*/}>-]*$/,
  /(?:\.{3}|…).*\b(?:rest|existing|remaining|unchanged|same|other|previous|omitted|more)\b/i,
  /\b(?:rest|existing|remaining|unchanged|same as|other|previous|omitted)\b.*(?:\.{3}|…)/i,
  new RegExp(
    String.raw`^\W*(?:the )?(?:rest|remainder) of (?:\w+ ){0,2}${CODE}(?: (?:goes )?here| as is| below| follows)?\W*$`,
    'i',
  ),
  new RegExp(
    String.raw`^\W*(?:keep |your |all )?(?:the )?(?:existing|previous|original|other|remaining) (?:\w+ )?${CODE}(?: (?:go(?:es)? )?here| as is)\W*$`,
    'i',
  ),
  /^\W*(?:keep (?:the )?)?(?:existing|previous|original|remaining) (?:code|implementation)\W*$/i,
  new RegExp(
    String.raw`\b(?:rest|everything else|${CODE})\b.{0,30}\b(?:unchanged|(?:remains?|stays?) the same|as before|omitted)\W*$`,
    'i',
  ),
  /^\W*(?:unchanged|no changes?(?: here| below| above| needed)?|same as (?:before|above)|snip|truncated)\W*$|\bfor brevity\b/i,
];
const GAP_IN_A_PROMPT = /^⋯ lines \d+-\d+ not shown$/;
const DOTS = /^(?:\.{3}|…),?$/;

const trimmed = (content: string) =>
  decoded(content)
    .split('\n')
    .map((line) => line.trim());

function saysLeftOut(line: string): boolean {
  if (line.length > MAX_LINE) return false;
  if (GAP_IN_A_PROMPT.test(line)) return true;
  if (/\{\s*(?:\.{3}|…)\s*\}[;,]?$/.test(line) && !COMMENT.test(line)) return true;
  const remark =
    COMMENT.exec(line)?.[1] ?? (/^[([<]?(?:\.{3}|…) |^[([][\w .]+ [\w .]+[)\]]$/.test(line) ? line : '');
  return LEFT_OUT.some((pattern) => pattern.test(remark));
}

/** A line of `content` that stands for code which was left out, such as `// ... rest unchanged`. */
export function findElision(path: string, content: string, replaced: string): string | undefined {
  const old = trimmed(replaced);
  const known = new Set(old);
  const stubs = new Set(old.filter((_, at) => DOTS.test(old[at + 1] ?? '')));
  const lines = trimmed(content);
  return lines.find((line, at) => {
    if (!DOTS.test(line)) return !known.has(line) && saysLeftOut(line);
    const above = lines[at - 1] ?? '';
    if (stubs.has(above)) return false;
    // In Python, dots are the body of a new stub. Under a line that had a real body, they stand for it.
    if (/\.pyi?$/.test(path) && /(?::|""")$/.test(above)) return above !== '"""' && known.has(above);
    return replaced !== '' || !/\.(?:md|rst|txt|ya?ml)$/.test(path);
  });
}
