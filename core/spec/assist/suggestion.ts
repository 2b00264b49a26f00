import type { Edit } from '../file';

export interface Suggestion {
  label: string;
  type: 'field' | 'value' | 'reference' | 'signal' | 'operator' | 'keyword' | 'snippet';
  /** What is inserted, where that is not the label. A `snippet` has placeholders such as `${1:text}`. */
  text?: string;
  detail?: string;
  /** Its documentation, in Markdown. */
  explain?(this: void): string | undefined;
  /** A change elsewhere in the file that comes with it. */
  also?: Edit;
  /** There is more to choose straight after it. */
  continues?: boolean;
}

export interface Suggestions {
  items: Suggestion[];
  /** More would match: ask again as the word grows. */
  isPartial?: boolean;
}

const MOST_NAMES = 30;
/** An editor's list shows about this many, and a partial list is asked for again at each keystroke. */
const MOST_OF_PARTIAL = 12;

/** All the names when they are few, and otherwise the first that hold what was typed. */
export function shortlist(names: Iterable<string>, typed: string): { names: string[]; isPartial: boolean } {
  const wanted = typed.toLowerCase();
  const all = new Set<string>();
  const matching = new Set<string>();
  for (const name of names) {
    if (all.size <= MOST_NAMES) all.add(name);
    if (matching.size < MOST_OF_PARTIAL && name.toLowerCase().includes(wanted)) matching.add(name);
    if (all.size > MOST_NAMES && matching.size === MOST_OF_PARTIAL) break;
  }
  const isPartial = all.size > MOST_NAMES;
  return { names: [...(isPartial ? matching : all)], isPartial };
}
