import { stripVTControlCharacters } from 'node:util';

/** Text from a file, a test or a model, made unable to steer a terminal or reorder a page. Line breaks and tabs stay. */
export function plain(text: string): string {
  return stripVTControlCharacters(text)
    .replaceAll('\r\n', '\n')
    .replace(/[^\P{Cc}\n\t]|\p{Bidi_Control}/gu, '\ufffd');
}
