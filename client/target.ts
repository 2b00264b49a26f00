/** What a command acts on. A row supplies it; from the palette it is empty, and the command asks. */
export interface Target {
  root?: string;
  run?: string;
  attempt?: number;
  /** The time of the `wait` event that an answer is meant for. */
  askedAt?: string;
  checkpoint?: string;
  /** With `checkpoint`, the later side of a comparison. Absent, that side is the files as they are now. */
  later?: string;
  /** Relative to the root. */
  path?: string;
  line?: number;
  /** The line is one that the change removed. */
  removed?: true;
  /** Stored texts of the run, to open side by side. */
  texts?: { name: string; title: string }[];
  spec?: { kind: 'gate' | 'guard'; id: string };
  /** The name of a new branch. */
  branch?: string;
  /** The answer to the command's one question, such as a label or a goal, for key bindings and scripts. */
  text?: string;
}
