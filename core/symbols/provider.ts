/**
 * The symbols that a file defines, as `name` and `Class.member`, from an index outside Gatehouse such as the
 * editor's. `undefined` means that it cannot answer. `file` may lie in a private copy; `path` is from the root.
 */
export type SymbolProvider = (file: string, path: string) => Promise<string[] | undefined>;
