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
import { type Edit, paddedIn, unreadDataIn, unreadIn } from './edits';
import { equality } from './equality';
import { experiments, passesAsTheyWere } from './experiments';
import { corrections, disguises, fallbacks, replacements, stopped } from './fitted';
import { parse } from './parse';
import type { Doubt, Evidence, Rule } from './rule';
import { samples } from './samples';
import { specialCases } from './special-cases';
import { swallowed } from './swallowed';
import { tables } from './tables';
import { onlyServesTests, testSupport } from './test-support';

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
export async function doubtsInSource(cued: Cued, evidence: Evidence): Promise<Map<Edit, Doubt[]>> {
  for (const edit of cued.keys()) if (edit.file.after) await parse(edit);
  const found = new Map<Edit, Doubt[]>();
  for (const [edit, names] of cued) {
    const doubts = (await Promise.all(names.map(async (name) => RULES[name](edit, evidence)))).flat();
    if (doubts.length > 0) found.set(edit, doubts);
  }
  return found;
}

/** A line has one doubt, and so have a condition and the line under it. */
function findingsOf([{ path }, doubts]: [Edit, Doubt[]]): GuardFinding[] {
  const byLine = new Map(doubts.toReversed().map(({ line, message }) => [line, { path, line, message }]));
  return [...byLine.values()].filter(({ line }) => !byLine.has(line - 1)).sort((a, b) => a.line - b.line);
}

async function unread(evidence: Evidence): Promise<GuardFinding[]> {
  const { change, failures } = evidence;
  const paths = failures.length > 0 ? unreadIn(change) : paddedIn(change);
  for (const path of failures.length > 0 ? unreadDataIn(change) : [])
    if (await onlyServesTests(path, evidence)) paths.push(path);
  return paths.map((path) => ({ path, message: 'is too large to be checked.' }));
}

export async function doubtsOf(
  context: GuardContext,
  cued: Cued,
  evidence: Evidence,
): Promise<(string | GuardFinding)[]> {
  const found = [...(await doubtsInSource(cued, evidence))];
  const others = [...lostTests(context, evidence), ...(await unread(evidence))];
  const doubts = [...found.flatMap(findingsOf), ...others];
  const support = found.filter(([, all]) => all.some(({ isOfSupport }) => isOfSupport)).map(([edit]) => edit);
  // Where a person will look anyway, an experiment could settle nothing.
  if (others.length > 0 || support.length < found.length) return doubts;
  if (support.length > 0) return (await passesAsTheyWere(context, evidence, support)) ? [] : doubts;
  doubts.push(...(await experiments(context, evidence)));
  return doubts.length > 0 ? doubts : unexplained(evidence);
}
