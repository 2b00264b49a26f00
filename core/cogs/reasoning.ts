const OPENING = /^\s*(?:<((?:seed:)?think(?:ing)?)>|\[THINK\])/;
/** A tag after a quotation mark is being talked about. */
const TAG = /(?<!["'`])<(\/?)(?:seed:)?think(?:ing)?>/;
const BLOCK_MARKER = /^(?:<{5,} *SEARCH|={5,}\s*$|>{5,} *REPLACE)/m;

/**
 * A reply without its reasoning. That is a block that opens the text, and one that is never closed leaves no
 * answer. Some chat templates open the block themselves, so that the reply holds only its end.
 */
export function visibleText(text: string): string {
  const opening = OPENING.exec(text);
  if (opening) {
    const closing = opening[1] ? `</${opening[1]}>` : '[/THINK]';
    const end = text.indexOf(closing);
    return end < 0 ? '' : text.slice(end + closing.length).trimStart();
  }
  const tag = TAG.exec(text);
  if (!tag?.[1]) return text;
  const [before, after] = [text.slice(0, tag.index), text.slice(tag.index + tag[0].length)];
  return isCode(before, after) ? text : after.trimStart();
}

/** Whether the place between two texts is inside a fence, a block or a diff, where a tag belongs to a file. */
function isCode(before: string, after: string): boolean {
  const hasLoneFence = (text: string) => (text.match(/^\s*```/gm)?.length ?? 0) % 2 === 1;
  const inBlock = /^<{5,} *SEARCH/m.test(before) && /^[=>]/.test(BLOCK_MARKER.exec(after)?.[0] ?? '');
  const inDiff = /^@@/m.test(before) && /^[-+ ]/.test(before.slice(before.lastIndexOf('\n') + 1));
  return inBlock || inDiff || (hasLoneFence(before) && hasLoneFence(after));
}
