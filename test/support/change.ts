import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import { changeOf } from '../../core/change/change';

/** A change held in memory. `after` has the changed files' texts, and `null` for one that is deleted. */
export function changeInMemory({
  before = {},
  after = {},
  ignored = [] as string[],
  links = {},
  prefix = '',
}) {
  const contents = new Map();
  const version = (text, type = 'file') => {
    if (text === undefined || text === null) return undefined;
    const hash = createHash('sha1').update(text).digest('hex');
    contents.set(hash, Buffer.from(text));
    return { hash, mode: 0o644, type, size: text.length };
  };
  return changeOf({
    prefix,
    files: Object.entries(after).map(([path, text]) => ({
      path: posix.join(prefix, path),
      before: version(before[path]),
      after: version(text),
      ignored: ignored.includes(path),
    })),
    async versionBefore(fromTop) {
      const path = posix.relative(`/${prefix}`, `/${fromTop}`);
      return path in links ? version(links[path], 'symlink') : version(before[path]);
    },
    pathsBefore: async () =>
      Object.keys(before)
        .filter((path) => !ignored.includes(path))
        .map((path) => posix.join(prefix, path)),
    fetch: async () => {},
    content: async ({ hash }) => contents.get(hash),
  });
}
