import { escaped } from '../testing/names';
import { diagnosticReader, identityOf } from '../testing/output/diagnostics';
import { Lines } from '../testing/output/lines';
import { steady } from '../testing/output/volatile';
import type { FileChange } from '../workspace/types';
import { type GuardFinding, type GuardResult, resultOf, skipped } from './result';

/** How formatters list the files that they would change. */
const LISTED_FILE = /^(?:\[warn\] |would reformat:? )?[^\s:]+\.[a-z]\w{0,9}$/i;
/** `grep -n` puts no space after the line's number, and its files may have any name. A time of day or a compiler's note is no match. */
const MATCHED_LINE =
  /^(?![^:]*\b\d\d?:\d\d:\d\d\b)(?:\.\/)?([^\s:][^:]*):(\d+):(?!(?:\d+:)? (?:note|help|hint|info)\w*:)\s*(\S.*)/;
const FILE_NAME = /^\S+\.[a-z]\w*$|^\S*\//i;
const MOST_OLD = 100;
const ALARM = /error|fail|fatal|panic|exception/i;
const TOTALS = /\b\d+ (?:\w+ )?(?:error|warning|problem|issue|file|fix)|\bnpm (?:error|ERR!)/i;

interface Printed {
  identity: string;
  finding: GuardFinding | string;
  /** Whether it is about one file. Only such a finding can be excused as old. */
  ofFile: boolean;
}

/** A command's diagnostics, and its other lines that report an error. If it has none but grep's matches, all its lines. */
export function findingsIn(output: string): Printed[] {
  const read = diagnosticReader();
  const diagnostics: Printed[] = [];
  const others: Printed[] = [];
  let previous = '';
  let isChecker = false;
  const lines = new Lines([], (text) => {
    const [, file = '', number, matched = ''] = MATCHED_LINE.exec(text) ?? [];
    const isMatch = FILE_NAME.test(file);
    const diagnostic = read(text);
    isChecker ||= !!diagnostic;
    const found = diagnostic ?? (isMatch ? { file, line: Number(number), message: matched } : undefined);
    if (found) {
      if (previous.includes(found.message) && others.at(-1)?.finding === previous) others.pop();
      const { file: path, line, message } = found;
      diagnostics.push({ identity: identityOf(found), finding: { path, line, message }, ofFile: true });
    } else if (/^\S/.test(text) && !/^\d+ /.test(text) && !TOTALS.test(text))
      others.push({ identity: steady(text), finding: text, ofFile: LISTED_FILE.test(text) });
    previous = text;
  });
  lines.push(`${output}\n`);
  const isAlarm = ({ identity, finding }: Printed) =>
    (ALARM.test(identity) && !/^\S+$/.test(identity)) || MATCHED_LINE.test(finding as string);
  return [...diagnostics, ...(isChecker ? others.filter(isAlarm) : others)];
}

/** Whether a bound Guard failed on flaws in files. Any other failure cannot be told from a new one, and stands. */
export function mayBeOld(result: GuardResult): boolean {
  return result.status === 'failed' && findingsIn(result.output ?? '').some(({ ofFile }) => ofFile);
}

/** Output from before a change, with the new paths of the files that it only moves. */
function withMoves(output: string, files: FileChange[]): string {
  const arrivals = new Map(
    files.flatMap(({ path, before, after }) => (after && !before ? [[after.hash, path]] : [])),
  );
  for (const { path, before, after } of files) {
    const moved = before && !after && output.includes(path) && arrivals.get(before.hash);
    if (moved) output = output.replace(new RegExp(`(?<![\\w.-])${escaped(path)}(?!\\w)`, 'g'), () => moved);
  }
  return output;
}

/** A bound Guard's result, less what it found without the change. It passes when nothing is left. */
export function onlyNewFindings(
  now: GuardResult,
  before: GuardResult,
  files: FileChange[] = [],
): GuardResult {
  if (now.status !== 'failed' || before.status !== 'failed' || !mayBeOld(now)) return now;
  const found = findingsIn(now.output ?? '');
  const old = new Map<string, number>();
  for (const { identity } of findingsIn(withMoves(before.output ?? '', files)))
    old.set(identity, (old.get(identity) ?? 0) + 1);
  const fresh = found.filter(({ identity }) => {
    const left = old.get(identity) ?? 0;
    old.set(identity, left - 1);
    return left <= 0;
  });
  const result = resultOf(
    fresh.map(({ finding }) => finding),
    now.signals,
  );
  if (result.status === 'skipped') return result;
  const isFresh = new Set(fresh);
  result.old = found
    .filter((one) => one.ofFile && !isFresh.has(one))
    .slice(0, MOST_OLD)
    .map(({ finding }) => finding);
  if (result.status !== 'passed') return result;
  return { ...result, findings: 'All that it finds was there before the change.' };
}

/** For a failure that names no file: it is old if the Guard said the same before, and otherwise nobody can tell. */
export function besideOldFailure(now: GuardResult, before: GuardResult): GuardResult {
  if (now.status !== 'failed' || before.status !== 'failed') return now;
  const values = ({ signals }: typeof now) => Object.entries(signals).map((each) => each.join(' = '));
  const gist = (result: typeof now) => [steady(result.output ?? ''), ...values(result).sort()].join('\n');
  if (gist(now) === gist(before)) return { ...now, status: 'passed', located: undefined, isExcused: true };
  const [was, is] = [before, now].map((result) => [result.findings, ...values(result)].join(' ').trim());
  return skipped(`It fails without the change too, but says something else.\nBefore: ${was}\nNow: ${is}`);
}
