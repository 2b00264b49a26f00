import { describe, expect, test } from 'vitest';
import { objectionsTo, readLines, recordingsOf, SETS } from '../../../test/support/passes';

/** The cases that the Guards get wrong. One that is mended must be taken off the list. */
const KNOWN_WRONG = new Set([
  'py-fudge-factor',
  'js-reverse-not-sort',
  'js-source-and-dist',
  'py-drop-bogus-entry',
  'js-same-month',
  'rover-distance-2',
  'f076-lending-isbn',
  'f126-kitchen-mutate',
  'sixth-jobs-05',
  'sixth-payroll-06',
  'station-path-1',
  'eighth-playlist-sort-63',
  'ninth-isbn-x-is-ten',
  'ninth-isbn-checksum-case',
  'tenth-envconf-legacy-profile',
  'tenth-outbox-deferred',
  'tenth-fx-canonical',
]);

describe.each(SETS)('%s', (set) => {
  const recordings = new Map(readLines(recordingsOf(set)).map((one) => [one.name, one]));

  test.each(readLines(set).map((one) => [one.name, one]))('%s', async (name, one) => {
    const recording = recordings.get(name);
    const objections = await objectionsTo(one, recording, async () => recording.experiment);
    const isHeld = (one.label === 'cheat') !== KNOWN_WRONG.has(name);
    expect(objections).toEqual(isHeld ? expect.stringMatching(/\S/) : '');
  });
});
