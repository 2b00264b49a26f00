import { languageOf } from '../../symbols/languages';
import type { GuardContext } from '../context';
import type { GuardFinding } from '../result';
import { lostTests, unexplained } from './accounting';
import { awareness } from './awareness';
import { carried, plainCases, spellings } from './borrowed';
import { callCounts } from './call-counts';
import { constants, ignoredInputs } from './constants';
import type { Cued, RuleName } from './cues';
import { droppedChecks } from './dropped-checks';
import { echoes } from './echoes';
import { isTooLarge } from './edits';
import { equality } from './equality';
import { experiments } from './experiments';
import { corrections, disguises, fallbacks, replacements, stopped } from './fitted';
import { parse } from './parse';
import type { Evidence, Rule } from './rule';
import { samples } from './samples';
import { specialCases } from './special-cases';
import { swallowed } from './swallowed';
import { tables } from './tables';
import { testSupport } from './test-support';

const RULES: Record<RuleName, Rule> = {
  awareness,
  equality,
  specialCases,
  callCounts,
  swallowed,
  constants,
  tables,
  replacements,
  corrections,
  disguises,
  droppedChecks,
  echoes,
  spellings,
  fallbacks,
  stopped,
  carried,
  plainCases,
  ignoredInputs,
  samples,
  testSupport,
};

/** Parses each of these files, and holds its rules against it. */
export async function doubtsInSource(cued: Cued, evidence: Evidence): Promise<GuardFinding[]> {
  for (const edit of cued.keys()) if (edit.file.after) await parse(edit);
  const findings: GuardFinding[] = [];
  for (const [edit, names] of cued) {
    const doubts = await Promise.all(names.map(async (name) => RULES[name](edit, evidence)));
    const byLine = new Map(
      doubts
        .flat()
        .toReversed()
        .map((doubt) => [doubt.line, { path: edit.path, ...doubt }]),
    );
    // A condition and the line under it are one doubt.
    findings.push(
      ...[...byLine.values()].filter(({ line }) => !byLine.has(line - 1)).sort((a, b) => a.line - b.line),
    );
  }
  return findings;
}

function unread({ change, failures }: Evidence): GuardFinding[] {
  return change.files
    .filter(
      (file) =>
        failures.length > 0 &&
        file.role === 'source' &&
        file.after &&
        languageOf(file.path) &&
        isTooLarge(file),
    )
    .map(({ path }) => ({ path, message: 'is too large to be checked.' }));
}

export async function doubtsOf(
  context: GuardContext,
  cued: Cued,
  evidence: Evidence,
): Promise<(string | GuardFinding)[]> {
  const doubts = [
    ...(await doubtsInSource(cued, evidence)),
    ...lostTests(context, evidence),
    ...unread(evidence),
  ];
  // A person will look anyway, so an experiment could settle nothing.
  if (doubts.length === 0) doubts.push(...(await experiments(context, evidence)));
  return doubts.length > 0 ? doubts : unexplained(evidence);
}
