import { builtIn } from '../spec/built-in';
import { KINDS } from '../spec/layout';

/** Ids are quoted because a plain `no` or `2026` is not text in YAML 1.1. */
function identity(id: string): string {
  const words = id.replace(/[-_]+/g, ' ').trim() || id;
  const name = words.charAt(0).toUpperCase() + words.slice(1);
  return `id: ${JSON.stringify(id)}\nname: ${JSON.stringify(name)}`;
}

/** The text of `gates/<id>.yaml`: a working Gate to edit into the one that is wanted. */
export function newGate(id: string): string {
  return `# To switch this Gate on, list its id under \`gates\` in gatehouse.yaml.
${identity(id)}
description: Sends a large change to a person.
stage: post_run
guards:
  - loop-guard
when: lines_changed > 200
then: human_review_required
reviewers:
  - maintainer
`;
}

/** The text of `guards/<id>.yaml`. */
export function newGuard(id: string): string {
  return `# Bind a command to this Guard under \`guards\` in gatehouse.yaml. The command gets the run's context as JSON
# on stdin, prints its signals as one JSON object, such as {"problems": 0}, and exits with 0 (passed) or 1 (failed).
# With \`method: cog\` and no command, a model judges the change against \`check\` instead.
${identity(id)}
description: Counts the problems in a change.
extends: default
category: algorithmic
stages:
  - post_run
method: algorithmic
check: The change has no problems.
signals:
  - name: problems
    type: number
    description: How many problems were found.
`;
}

/** A file with a built-in id takes that spec's place, so it starts as a copy: nothing changes until it is edited. */
export function newSpecText(kind: 'gate' | 'guard', id: string): string {
  const original = builtIn(kind, id)?.text;
  if (original === undefined) return kind === 'gate' ? newGate(id) : newGuard(id);
  return `# A copy of the built-in ${KINDS[kind].title}, which this file overrides. Delete the file to have that back.\n${original}`;
}
