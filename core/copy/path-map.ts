import { pathToFileURL } from 'node:url';

const ON_WINDOWS = process.platform === 'win32';
/** A mention starts a path, or follows a compiler's flag (`-I`) or a URL's scheme. */
const START = String.raw`(?<=^|[^\w.~/\\)}*@-]|(?:^|[\s"'=;,])-[A-Za-z]+|file:/{0,3}|:///|/@fs|\\[nt]|\x1b\[[\d;]*m)`;
/** `/work/app-2` and `/work/app.old` are other folders, but a full stop may end a sentence. */
const END = String.raw`(?![\w@+~\u0080-\uffff-]|\.\w)`;

/** The ways in which text spells a path: as it is, in a URL, and on Windows with either slash or in JSON. */
function spellingsOf(path: string): string[] {
  const inUrl = pathToFileURL(path).pathname.slice(ON_WINDOWS ? 1 : 0);
  return ON_WINDOWS
    ? [path, path.replaceAll('\\', '/'), path.replaceAll('\\', '\\\\'), inUrl]
    : [path, inUrl];
}

function replacerOf(pairs: [string, string][], anywhere: boolean): (text: string) => string {
  const keyOf = (path: string) => (ON_WINDOWS ? path.toLowerCase() : path);
  const targets = new Map(pairs.toReversed().map(([from, to]) => [keyOf(from), to]));
  const choices = [...targets.keys()]
    .sort((a, b) => b.length - a.length)
    .map((path) => path.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'))
    .join('|');
  const pattern = anywhere ? choices : `(?=${choices})${START}(?:${choices})${END}`;
  const mention = new RegExp(pattern, ON_WINDOWS ? 'gi' : 'g');
  return (text) => text.replace(mention, (path) => targets.get(keyOf(path)) ?? path);
}

/** Replaces mentions of some folders by others. Text that has been mapped once stays as it is. */
export class PathMap {
  readonly text: (text: string) => string;
  private readonly latin1: (text: string) => string;
  private readonly needles: Buffer[];

  /** With `anywhere`, a path is replaced whatever stands around it. That is safe for the copy's unique paths. */
  constructor(
    readonly pairs: [from: string, to: string][],
    { anywhere = false } = {},
  ) {
    const spelled = [...pairs, ...pairs.map(([, to]): [string, string] => [to, to])].flatMap(([from, to]) => {
      const targets = spellingsOf(to);
      return spellingsOf(from).map((path, at): [string, string] => [path, targets[at] ?? to]);
    });
    const asBytes = (path: string) => Buffer.from(path).toString('latin1');
    this.text = replacerOf(spelled, anywhere);
    this.latin1 = replacerOf(
      spelled.map(([from, to]) => [asBytes(from), asBytes(to)]),
      anywhere,
    );
    // A drive's letter comes in either case.
    const needles = pairs
      .flatMap(([from]) => spellingsOf(from))
      .map((path) => path.slice(ON_WINDOWS ? 1 : 0));
    this.needles = [...new Set(needles)].map((path) => Buffer.from(path));
  }

  reversed(): PathMap {
    return new PathMap(this.pairs.map(([from, to]) => [to, from]));
  }

  mayOccurIn(bytes: Buffer): boolean {
    return this.needles.some((needle) => bytes.includes(needle));
  }

  /** Keeps every other byte, whatever the encoding. */
  bytes(bytes: Buffer): Buffer {
    return Buffer.from(this.latin1(bytes.toString('latin1')), 'latin1');
  }
}
