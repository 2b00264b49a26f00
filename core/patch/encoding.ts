import { isUtf8 } from 'node:buffer';
import { Refusal } from '../faults';
import { wholeLines } from '../text';
import { bytesOf } from './bytes';

/** The declaration of an encoding near the top of a Python, Ruby, XML, HTML or CSS file. */
const DECLARES_LEGACY =
  /(?:#.*coding[:=]|<\?xml.*encoding=|<meta.*charset=|^@charset) ?["']?(?:latin|iso-?8859|windows-|cp\d|shift.jis|euc|gb|big5|koi8)/im;

const isText = (content: string) => isUtf8(bytesOf(content));
const beyondAscii = (content: string) => wholeLines(content).filter((line) => /[\x80-\xff]/.test(line));

/** Which legacy encoding a file has cannot be told, so text is never converted. A diff may convert all of a file. */
export function refuseMixedEncodings(path: string, before: string, after: string): void {
  if (!/[\x80-\xff]/.test(after)) return;
  const declared = DECLARES_LEGACY.test(after.slice(0, 1000));
  if (!declared && isText(after)) return;
  const old = new Set(beyondAscii(before));
  const added = beyondAscii(after).filter((line) => !old.has(line));
  if (added.length === 0 || (old.size === 0 && !declared)) return;
  const isLegacy = [...old].filter(isText).length * 2 <= old.size;
  if (isLegacy !== added.every(isText)) return;
  throw new Refusal(
    isLegacy
      ? `${path}: the file is not UTF-8, and the patch adds text that is. Write only ASCII there, with escapes for other characters.`
      : `${path}: the file is UTF-8, and the patch adds text that is not. Save the patch as UTF-8.`,
  );
}
