// Reads one object from a pack (gitformat-pack), which takes a small part of the time that starting git does.
import { readSync } from 'node:fs';
import { inflateSync } from 'node:zlib';
import { withOpen } from './disk';

const INDEX_VERSION_2 = 'ff744f6300000002';
const NAMES_AT = 8 + 256 * 4;
const [BLOB, OFFSET_DELTA] = [3, 6];
/** Room for an entry's header, and for what deflating can add to data that does not shrink. */
const SLACK = 128;

function bytesAt(file: number, position: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  return bytes.subarray(0, readSync(file, bytes, 0, length, position));
}

/**
 * The blob from the pack with this path, less its extension. Undefined if it is not there, or in a form that only
 * git reads. The caller checks its hash.
 */
export function packedBlob(pack: string, hash: string, largest: number): Buffer | undefined {
  const offset = withOpen(`${pack}.idx`, 'r', (file) => offsetOf(file, Buffer.from(hash, 'hex')));
  if (offset === undefined) return undefined;
  return withOpen(`${pack}.pack`, 'r', (file) => blobAt(file, offset, largest));
}

/** An index holds how many names begin with each byte or a lower one, the sorted names, checksums, then offsets. */
function offsetOf(index: number, name: Buffer): number | undefined {
  const head = bytesAt(index, 0, NAMES_AT);
  if (head.toString('hex', 0, 8) !== INDEX_VERSION_2) return undefined;
  const countUpTo = (byte: number) => (byte < 0 ? 0 : head.readUInt32BE(8 + 4 * byte));
  const [first, end] = [countUpTo(name.readUInt8(0) - 1), countUpTo(name.readUInt8(0))];
  const place = bytesAt(index, NAMES_AT + first * name.length, (end - first) * name.length).indexOf(name);
  if (place === -1 || place % name.length !== 0) return undefined;
  const offsetsAt = NAMES_AT + countUpTo(255) * (name.length + 4);
  const offset = bytesAt(index, offsetsAt + 4 * (first + place / name.length), 4).readInt32BE();
  return offset < 0 ? undefined : offset;
}

function blobAt(pack: number, offset: number, largest: number): Buffer | undefined {
  const header = new Cursor(bytesAt(pack, offset, SLACK));
  const first = header.byte();
  const size = (first & 0x0f) + (first & 0x80 ? 16 * header.size() : 0);
  const type = (first >> 4) & 7;
  if (size > largest || (type !== BLOB && type !== OFFSET_DELTA)) return undefined;
  const distance = type === BLOB ? 0 : header.distance();
  const data = inflateSync(bytesAt(pack, offset + header.at, size + (size >> 3) + SLACK));
  if (type === BLOB) return data;
  const source = distance > 0 ? blobAt(pack, offset - distance, largest) : undefined;
  return source && patched(source, new Cursor(data), largest);
}

/** A delta gives both sizes, then stretches to copy from the source and bytes to insert. */
function patched(source: Buffer, delta: Cursor, largest: number): Buffer | undefined {
  const [sourceSize, size] = [delta.size(), delta.size()];
  if (sourceSize !== source.length || size > largest) return undefined;
  const target = Buffer.alloc(size);
  for (let length = 0; delta.at < delta.bytes.length;) {
    const command = delta.byte();
    if (command & 0x80) {
      const start = delta.sparse(command, 4);
      length += source.copy(target, length, start, start + (delta.sparse(command >> 4, 3) || 0x10000));
    } else {
      length += delta.bytes.copy(target, length, delta.at, delta.at + command);
      delta.at += command;
    }
  }
  return target;
}

/** Reads git's three forms of number. */
export class Cursor {
  constructor(
    readonly bytes: Buffer,
    public at = 0,
  ) {}

  byte(): number {
    return this.bytes.readUInt8(this.at++);
  }

  /** Seven bits to a byte, the lowest first. */
  size(): number {
    const byte = this.byte();
    return (byte & 0x7f) + (byte & 0x80 ? 0x80 * this.size() : 0);
  }

  /** Seven bits to a byte, the highest first, and no number has two forms. */
  distance(): number {
    let [byte, value] = [0x80, -1];
    while (byte & 0x80) value = (value + 1) * 0x80 + ((byte = this.byte()) & 0x7f);
    return value;
  }

  /** Up to `count` bytes, the lowest first, of which only those with a bit in `present` are written. */
  sparse(present: number, count: number): number {
    let value = 0;
    for (let place = 0; place < count; place++)
      if (present & (1 << place)) value += this.byte() * 256 ** place;
    return value;
  }
}
