import type { CogHost } from '../cogs/types';
import { mapTexts } from '../map-texts';
import { createRedactor } from '../secrets/redact';
import type { EventBody, RunEvent } from '../track/events';
import type { AttachmentKind } from '../track/include';
import { openRecorder, type Recorder } from '../track/recorder';
import { claim } from '../workspace/claim';
import type { Rules } from './rules';

/** What the CLI, the editor or a hook gives. */
export interface GateHost extends CogHost {
  origin: 'cli' | 'editor';
  signal: AbortSignal;
  onEvent?(event: RunEvent): void;
}

/** The record of one judgement, which is a run without attempts. */
export class GateRecord {
  /** Turns the paths of a private copy into the project's, once there is one. */
  forPeople = (text: string) => text;

  constructor(
    readonly run: string,
    readonly recorder: Recorder,
    private readonly host: GateHost,
  ) {}

  /** Gives the event as it may be shown: with its time, and without secrets. */
  async emit<Body extends EventBody>(body: Body): Promise<Body & { at: string }> {
    const shown = await this.recorder.emit(mapTexts(body, this.forPeople));
    this.host.onEvent?.(shown);
    return shown as Body & { at: string };
  }

  attach(kind: AttachmentKind, text: string) {
    return this.recorder.attach(kind, this.forPeople(text));
  }

  readonly warn = async (message: string) => {
    await this.emit({ type: 'notice', level: 'warning', message });
  };
}

/** Claims the run and opens its record, for as long as the work lasts. */
export async function withRecord<T>(
  { root, run, rules, host }: { root: string; run: string; rules: Rules; host: GateHost },
  work: (record: GateRecord) => Promise<T>,
): Promise<T> {
  const { track } = rules.active;
  const release = await claim(root, run);
  try {
    const { redact } = createRedactor({ root, settings: rules.settings, host }, track.redact);
    const recorder = await openRecorder({ root, run, track, redact });
    return await work(new GateRecord(run, recorder, host)).finally(() => recorder.close());
  } finally {
    release();
  }
}
