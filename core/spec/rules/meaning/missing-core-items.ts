import { addToList, fixOf } from '../../edits';
import { spanOf, treeOf } from '../../file';
import { CORE_TRACK_ITEMS } from '../../meanings';
import type { MeaningRule } from '../../rule';
import { codes } from '../../wording';

export const missingCoreItems: MeaningRule<'track'> = {
  code: 'missing-core-items',
  severity: 'error',
  about: `A Track's \`include\` has ${codes(CORE_TRACK_ITEMS, 'and')}.`,
  kinds: ['track'],
  *check(track) {
    const missing = CORE_TRACK_ITEMS.filter((item) => track.fields.include?.includes(item) === false);
    if (missing.length === 0) return;
    const items = codes(missing, 'and');
    yield {
      at: spanOf(track, 'include'),
      message: `Every Track records ${items}. Add ${missing.length > 1 ? 'them' : 'it'} to \`include\`.`,
      fixes: [fixOf(`Add ${items}`, addToList(track.text, treeOf(track), 'include', missing, 'retain_for'))],
    };
  },
};
