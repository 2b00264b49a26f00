import { Refusal } from '../faults';
import { listText } from '../text';

const MOST_NAMED = 20;

/** A change does not fit the files as they are now. Nothing was written. */
export class Conflict extends Refusal {
  constructor(
    readonly paths: string[],
    /** Those of the paths to which an editor holds unsaved changes. */
    readonly unsaved: string[] = [],
  ) {
    const edited = paths.filter((path) => !unsaved.includes(path));
    const reasons = [
      edited.length > 0 && `newer work in ${listText(edited, MOST_NAMED)}`,
      unsaved.length > 0 && `an editor's unsaved changes to ${listText(unsaved, MOST_NAMED)}`,
    ];
    super(`Nothing was changed, since that would overwrite ${reasons.filter(Boolean).join(', and ')}.`);
  }
}
