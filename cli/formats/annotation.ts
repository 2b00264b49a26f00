import type { FileDiagnostic } from '../../core/spec/check';

/** A remark on a line of a file, or on a part of it. */
export type Annotation = Pick<FileDiagnostic, 'file' | 'line' | 'severity' | 'code' | 'message'> &
  Partial<FileDiagnostic>;
