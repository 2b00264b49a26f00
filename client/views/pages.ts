import { numberText } from '../../core/text';
import type { Row } from './row';

export const PAGE = 50;

/** The first rows, and the rest folded away a page at a time, so that a long history costs little to draw. */
export function paged<Item>(items: Item[], label: string, rowOf: (item: Item) => Row): Row[] {
  const pageAt = (start: number) => items.slice(start, start + PAGE).map(rowOf);
  if (items.length <= PAGE) return pageAt(0);
  const laterPages = () =>
    Array.from({ length: Math.ceil(items.length / PAGE) - 1 }, (_, index): Row => {
      const start = (index + 1) * PAGE;
      return {
        key: String(start),
        label: `${numberText(start + 1)} to ${numberText(Math.min(start + PAGE, items.length))}`,
        children: () => pageAt(start),
      };
    });
  const description = numberText(items.length - PAGE);
  return [...pageAt(0), { key: 'older', label, description, icon: { id: 'archive' }, children: laterPages }];
}
