import type { ReadingRule } from '../../rule';
import { duplicateKey } from './duplicate-key';
import { idMismatch } from './id-mismatch';
import { ignoredFile } from './ignored-file';
import { invalidValue } from './invalid-value';
import { missingField } from './missing-field';
import { misspeltKey } from './misspelt-key';
import { notAMapping } from './not-a-mapping';
import { overLimit } from './over-limit';
import { unknownKey } from './unknown-key';
import { unreadableFile } from './unreadable-file';
import { yamlSyntax } from './yaml-syntax';
import { yamlTab } from './yaml-tab';

export const READING_RULES: readonly ReadingRule[] = [
  unreadableFile,
  overLimit,
  ignoredFile,
  yamlSyntax,
  yamlTab,
  notAMapping,
  duplicateKey,
  idMismatch,
  missingField,
  invalidValue,
  misspeltKey,
  unknownKey,
];
