/** The Gates that govern every run, unless `gates_off` names them. */
export const DEFAULT_GATES: readonly string[] = [
  'configuration-check',
  'sensitive-data-stop',
  'tool-violation-retry',
  'test-change-review',
  'doubtful-pass-review',
  'possible-secret-review',
];
