/**
 * The symbols that a file defines, as `name` and `Class.member`, from an index outside Gatehouse such as the
 * editor's. `undefined` means that it cannot answer.
 */
export type SymbolProvider = (absolutePath: string) => Promise<string[] | undefined>;
