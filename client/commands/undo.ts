import { countText, listText } from '../../core/text';
import type { Wanted } from '../../core/undo/take-back';
import { notify, type Offers } from '../messages';
import { busy } from './busy';
import type { Gatehouse } from './command';

/** What every Undo of the editor does. */
export async function takeBack(gatehouse: Gatehouse, root: string, wanted: Wanted): Promise<void> {
  gatehouse.buffers.report();
  const { summary, undo, files, left, gone } = await busy('Undoing', () =>
    gatehouse.projects.host.undo(root, wanted),
  );
  void gatehouse.panel.checkpoints.refresh();
  const done = files > 0 ? `${summary} Changed ${countText(files, 'file')}.` : summary;
  const rest = left.length > 0 ? ` Ignored or too large, and left as they are: ${listText(left)}.` : '';
  const lost = gone.length > 0 ? ` Gone, but not covered, and so not brought back: ${listText(gone)}.` : '';
  notify(
    rest || lost ? 'warning' : 'info',
    done + rest + lost,
    undoOffer(gatehouse, root, undo, 'Take This Back'),
  );
}

/** The button of a notification, if there is an undo point. */
export function undoOffer(gatehouse: Gatehouse, root: string, point?: string, title = 'Undo'): Offers {
  return point ? { [title]: () => takeBack(gatehouse, root, { name: point }) } : {};
}
