/** Far above any real spec, and low enough that no file can hold up the editor. */
export const LIMITS = { bytes: 512 * 1024, depth: 64, aliases: 200, tokens: 50_000 } as const;

export const TOO_LARGE = `The file is larger than ${LIMITS.bytes / 1024} KiB, the most that Gatehouse reads. Shorten it.`;
export const TOO_DEEP = `The YAML is nested more than ${LIMITS.depth} levels deep. No field needs more than four.`;
export const TOO_MANY_TOKENS = `The file has more than ${LIMITS.tokens} YAML tokens, counting what merges repeat. Shorten it.`;
export const TOO_MANY_ALIASES = `The file has more than ${LIMITS.aliases} aliases. Write some of the values out.`;
