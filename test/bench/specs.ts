import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const header = (
  kind: string,
  id: string,
  n: number,
) => `# Copyright (c) Example Ltd. Ask the owning team before changing this file.
#
# ${kind} ${n} of the benchmark's catalogue. Its length and shape are those of a spec that has been
# in use for a while: a comment, a folded description, versioned references and tags.

id: ${id}
version: 0.${n % 7}.1
name: ${kind} number ${n}
description: >-
  Looks at the work of team ${n % 40} before it is handed over, and says what happens
  when the figures are outside the range that the team has agreed on with its
  reviewers.
`;

export const gateText = (
  n: number,
  when = `score_${n} < 0.8 or flagged_${n}`,
) => `${header('Gate', `gate-${n}`, n)}
stage: post_run
guards:
  - guard-${n}:0.${n % 7}.1
when: ${when}
then: human_review_required
otherwise: proceed
reviewers:
  - team-${n % 40}

tags:
  - quality
  - human-in-the-loop
`;

export const guardText = (n: number) => `${header('Guard', `guard-${n}`, n)}
extends: default:0.0.1
category: algorithmic
stages:
  - in_flight
  - post_run
method: algorithmic
check: >-
  Every figure is within its agreed range, and no line has been flagged.

signals:
  - name: score_${n}
    type: number
    description: How well the work fits, from 0 to 1.
  - name: flagged_${n}
    type: boolean
    description: A line was flagged.

required: true
tags:
  - quality
`;

/** Half Gates and half Guards, with no errors. */
export function writeCatalogue(folder: string, size: number): void {
  for (const kind of ['gates', 'guards']) mkdirSync(join(folder, kind), { recursive: true });
  for (let n = 0; n < size / 2; n++) {
    writeFileSync(join(folder, 'gates', `gate-${n}.yaml`), gateText(n));
    writeFileSync(join(folder, 'guards', `guard-${n}.yaml`), guardText(n));
  }
}
