import type { MeaningRule } from '../../rule';
import { ambiguousSignal } from './ambiguous-signal';
import { cogKind } from './cog-kind';
import { conditionSyntax } from './condition-syntax';
import { constantCondition } from './constant-condition';
import { disabledReference } from './disabled-reference';
import { droppedSignal } from './dropped-signal';
import { emptyField } from './empty-field';
import { gateOrder } from './gate-order';
import { guardNotRun } from './guard-not-run';
import { idleSetting } from './idle-setting';
import { lateGuard } from './late-guard';
import { missingCoreItems } from './missing-core-items';
import { missingGuards } from './missing-guards';
import { missingRetries } from './missing-retries';
import { missingReviewers } from './missing-reviewers';
import { mixedJoiners } from './mixed-joiners';
import { repeatedItem } from './repeated-item';
import { sameActions } from './same-actions';
import { signalName } from './signal-name';
import { signalType } from './signal-type';
import { unknownCog } from './unknown-cog';
import { unknownReference } from './unknown-reference';
import { unknownSignal } from './unknown-signal';
import { unusedField } from './unused-field';
import { versionMismatch } from './version-mismatch';
import { wrongStage } from './wrong-stage';

export const MEANING_RULES: readonly MeaningRule[] = [
  emptyField,
  repeatedItem,
  unknownReference,
  versionMismatch,
  disabledReference,
  conditionSyntax,
  unknownSignal,
  missingGuards,
  missingReviewers,
  missingRetries,
  sameActions,
  signalType,
  constantCondition,
  mixedJoiners,
  ambiguousSignal,
  lateGuard,
  unusedField,
  signalName,
  droppedSignal,
  wrongStage,
  gateOrder,
  guardNotRun,
  missingCoreItems,
  cogKind,
  unknownCog,
  idleSetting,
];
