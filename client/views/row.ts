import type { Target } from '../target';

export interface Icon {
  /** A codicon. */
  id: string;
  /** A theme colour. */
  colour?: string;
}

/** A line of a tree view, as data. */
export interface Row {
  /** Unique among its siblings, and stable: selection and folding follow it. */
  key: string;
  label: string;
  description?: string;
  /** Shown as plain text. */
  tooltip?: string;
  icon?: Icon;
  /** An absolute path, for the file's own icon. */
  file?: string;
  /** The words that the menus in package.json look for. */
  flags?: (string | false | undefined)[];
  target?: Target;
  /** The command that a click or Enter runs on the target. */
  command?: string;
  expanded?: boolean;
  children?: () => Row[] | Promise<Row[]>;
}
