// Ids are quoted because a plain `no` or `2026` is not text in YAML 1.1.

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
