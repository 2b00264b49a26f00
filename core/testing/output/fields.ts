import { Digest } from './digest';
import { detached } from './lines';
import { UUID } from './noise';

const MOST_FIELDS = 100;
const LONGEST_FIELD = 100;

const DATE = String.raw`\d{4}-\d\d-\d\d(?:[T ][\d:.+Z-]{5,24})?|datetime\.datetime\([\d, ]{8,40}`;
const FIELD = new RegExp(
  String.raw`\b(?!expect|received|actual|got|want|was|left|right)(\w{1,60})(["']?(?:: ?|=| ?=> ?)(?:UUID\()?["']?)(${UUID}|${DATE})`,
  'gi',
);
/** A random UUID, or a time to the fraction of a second. */
const GENERATED = /^(?!.*(\w)\1{5})\w{8}-\w{4}-[47]|(?:\.|(?:\d+, ){6})(?!0+(?!\d)|999)\d/;

/**
 * Ids and times in the fields of a compared record. One that has a counterpart, another value in a field of the
 * same name, is what the test compares. One that has none only came along with the record.
 */
export class Fields {
  /** The first value of each field. */
  private readonly values = new Map<string, string>();
  private readonly masked = new Digest();
  private isCompared = false;

  static mayBeIn(line: string): boolean {
    return /-\w\w(?:\w\w)?-|datetime\(/.test(line);
  }

  mask(line: string): string {
    return line.replace(FIELD, (whole, name: string, sign: string, value: string) => {
      if (!this.values.has(name) && this.values.size < MOST_FIELDS) {
        this.values.set(detached(name, LONGEST_FIELD), detached(value, LONGEST_FIELD));
      }
      this.isCompared ||= this.values.get(name) !== value;
      if (!GENERATED.test(value)) return whole;
      this.masked.include(line);
      return `${name}${sign}#`;
    });
  }

  /** What was masked, if it turned out to matter. */
  toString(): string {
    return this.isCompared ? this.masked.toString() : '';
  }
}
