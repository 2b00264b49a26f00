import { decoded, placesOf } from './bytes';

const MAX_LINE = 300;
/** In lines. */
const REACH = 200;
const COMMENT = /(?:^|\s|\{)(?:\/\/+|#|--|\/\*+|<!--|^\*|^;+|^%)\s*(.*)$/;
const CODE = String.raw`(?:code|file|content|implementation|function|method|class|import|test|logic|line|member|field|propert|setting|config|definition|module|component|case|route|handler|style|dependenc|entr|section|body)\w*`;
/** Remarks that can mean nothing else. */
const LEFT_OUT = [
  /^[([]?\s*(?:\.{3}|…)[\s.)\]*/}>-]*$/,
  /^\W*(?:\.{3}|…)\W*(?:\w+ ){0,2}(?:rest|existing|remaining|unchanged|same|other|previous|omitted|more)\b(?: \w+){0,5}\W*$/i,
  new RegExp(
    String.raw`^\W*(?:the )?(?:rest|remainder) of (?:\w+ ){0,2}${CODE}(?: (?:goes )?here| as is| below| follows| unchanged)?\W*$`,
    'i',
  ),
  new RegExp(
    String.raw`^\W*(?:keep |your |all )?(?:the )?(?:existing|previous|original|other|remaining) (?:\w+ )?${CODE}(?: (?:go(?:es)? )?here| as is| unchanged| omitted| (?:remains?|stays?) (?:the same|unchanged)| ?\.{3}| ?…)\W*$`,
    'i',
  ),
  /^\W*(?:keep (?:the )?)?(?:existing|previous|original|remaining) (?:code|implementation)\W*$/i,
  /^\W*(?:rest unchanged|snip)\W*$|^[([]unchanged[)\]]|\bomitted for brevity\b/i,
];
/** Remarks that an ordinary comment can resemble. */
const MAYBE_LEFT_OUT = [
  /(?:\.{3}|…).*\b(?:rest|existing|remaining|unchanged|same|other|previous|omitted|more)\b/i,
  /\b(?:rest|existing|remaining|unchanged|same as|other|previous|omitted)\b.*(?:\.{3}|…)/i,
  new RegExp(
    String.raw`\b(?:rest|everything else|${CODE})\b.{0,30}\b(?:unchanged|(?:remains?|stays?) the same|as before|omitted)\W*$`,
    'i',
  ),
  /^\W*(?:unchanged|no changes?(?: here| below| above| needed)?|same as (?:before|above)|truncated|omitted)\W*$|\bfor brevity\b/i,
];
/** A remark with a condition or a reason in it is about what the code does. */
const EXPLAINS =
  /\b(?:if|when|unless|whether|because|since|so|while|until|that|which|must|should|can|may|will|be|returns?|e\.g)\b/i;
/** As a tool marks where it cut a text: `...[truncated]`, `<20 lines omitted>`, `... 40 more lines`. */
const CUT = String.raw`[\w ,.…]{0,30}(?:truncated|omitted|elided|snip|cut off|continued|more lines)[\w ,.…]{0,30}`;
const CUT_MARK = new RegExp(
  String.raw`(?:\.{3}|…) ?[[(<]${CUT}[\])>]$|^[[(<]${CUT}[\])>] ?(?:\.{3}|…)$|^(?:\.{3}|…)${CUT}(?:\.{3}|…)$|^(?:\.{3}|…) ${CUT}$`,
  'i',
);
/** A mark such as `[truncated]` alone on its line, which may also be a list, a tag or a section's heading. */
const BARE_MARK = new RegExp(
  String.raw`^[[(<]{1,3}(?:${CUT}|\.{3}|…)[\])>]{1,3}$|^(?:\.{3}|…)truncated$`,
  'i',
);
const GAP_IN_A_PROMPT = /^⋯ lines \d+-\d+ not shown$/;
const WHOLE_LINE_COMMENT = /^\{?(?:\/\/|#|--|\/\*|<!--) /;
const DOTS = /^(?:\.{3}|…),?$/;

const trimmed = (content: string) =>
  decoded(content)
    .split('\n')
    .map((line) => line.trim());

function saysLeftOut(line: string, replacesLines: () => boolean): boolean {
  if (CUT_MARK.test(line.slice(-MAX_LINE))) return true;
  if (line.length > MAX_LINE) return false;
  if (GAP_IN_A_PROMPT.test(line)) return true;
  if (/\{\s*(?:\.{3}|…)\s*\}[;,]?$/.test(line) && !COMMENT.test(line)) return true;
  const isBare = /^[([<]?(?:\.{3}|…) |^[([][\w .]+ [\w .]+[)\]]$/.test(line);
  const remark = COMMENT.exec(line)?.[1] ?? (isBare ? line : '');
  if (LEFT_OUT.some((pattern) => pattern.test(remark))) return true;
  if (BARE_MARK.test(line)) return replacesLines();
  return MAYBE_LEFT_OUT.some((pattern) => pattern.test(remark)) && !EXPLAINS.test(remark) && replacesLines();
}

/** Whether lines go missing around this one, between the nearest that are kept. One that is edited is not missing. */
function losesLinesAt(at: number, lines: string[], old: string[], places: Map<string, number[]>): boolean {
  const placeOf = (index: number) => {
    const found = places.get(lines[index] ?? '');
    return found?.length === 1 && lines[index] ? found[0] : undefined;
  };
  let [above, below] = [at - 1, at + 1];
  while (above >= Math.max(at - REACH, 0) && placeOf(above) === undefined) above--;
  while (below < Math.min(at + REACH, lines.length) && placeOf(below) === undefined) below++;
  const was = old.slice((placeOf(above) ?? -1) + 1, placeOf(below));
  const now = new Set(lines.slice(above + 1, below));
  return was.length >= below - above - 1 || was.filter((line) => !now.has(line)).length > 1;
}

/**
 * A line of `content` that stands for code which was left out, such as `// ... rest unchanged`. If it `dropsCode`, any
 * new comment in that place which introduces nothing does, in whatever language.
 */
export function findElision(
  path: string,
  content: string,
  replaced: string,
  dropsCode = false,
): string | undefined {
  const old = trimmed(replaced);
  const known = placesOf(old);
  const stubs = new Set(old.filter((_, at) => DOTS.test(old[at + 1] ?? '')));
  const lines = trimmed(content);
  return lines.find((line, at) => {
    if (!DOTS.test(line)) {
      if (known.has(line)) return false;
      const replacesLines = () => replaced === '' || losesLinesAt(at, lines, old, known);
      const standsAlone =
        dropsCode && WHOLE_LINE_COMMENT.test(line) && /^[\])};]*$/.test(lines[at + 1] ?? '');
      return (standsAlone && replacesLines()) || saysLeftOut(line, replacesLines);
    }
    const above = lines[at - 1] ?? '';
    if (stubs.has(above)) return false;
    // In Python, dots are the body of a new stub. Under a line that had a real body, they stand for it.
    if (/\.pyi?$/.test(path) && /(?::|""")$/.test(above)) return above !== '"""' && known.has(above);
    return replaced !== '' || !/\.(?:md|rst|txt|ya?ml)$/.test(path);
  });
}
