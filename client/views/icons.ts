import type { Mark } from '../../core/report/words';
import type { AttemptState } from '../../core/track/view';
import type { Icon } from './row';

const YELLOW = 'list.warningForeground';
const BLUE = 'notificationsInfoIcon.foreground';

export const MARK_ICONS: Record<Mark, Icon> = {
  passed: { id: 'pass', colour: 'testing.iconPassed' },
  failed: { id: 'error', colour: 'testing.iconFailed' },
  skipped: { id: 'debug-step-over', colour: 'testing.iconSkipped' },
  warning: { id: 'warning', colour: YELLOW },
  waiting: { id: 'bell-dot', colour: YELLOW },
  progress: { id: 'arrow-circle-up', colour: BLUE },
  running: { id: 'loading~spin' },
  info: { id: 'circle-small' },
};

/** States that share a mark still differ in shape. */
export const STATE_ICONS: Partial<Record<AttemptState, Icon>> = {
  thrashing: { id: 'sync', colour: YELLOW },
  flaky: { id: 'question', colour: YELLOW },
  stalled: { id: 'stop-circle', colour: 'testing.iconFailed' },
  no_output: { id: 'circle-slash', colour: 'testing.iconFailed' },
};

export const COUNTDOWN_ICON: Icon = { id: 'watch', colour: YELLOW };
