import { mapTexts } from '../map-texts';
import { createRedactor, type Redactor } from '../secrets/redact';
import type { EventBody } from '../track/events';
import type { AttachmentKind } from '../track/include';
import { newRunId, openRecorder, type Recorder } from '../track/recorder';
import { eventRedactor } from '../track/redact-event';
import { claim } from '../workspace/claim';
import type { GateHost } from './host';
import type { Rules } from './rules';

interface RecordOptions {
  root: string;
  rules: Rules;
  host: GateHost;
  /** Only Gatehouse's own words will be recorded, so the project need not be searched for its secrets. */
  ownWords?: boolean;
}

/** The record of one judgement, which is a run without attempts. With no recorder, it keeps nothing. */
export class GateRecord {
  /** Turns the paths of a private copy into the project's, once there is one. */
  forPeople = (text: string) => text;

  constructor(
    readonly run: string,
    private readonly options: RecordOptions,
    readonly redactor: Redactor,
    readonly recorder?: Recorder,
  ) {}

  /** Plain data, without secrets. */
  shown<Data>(data: Data): Promise<Data> {
    return eventRedactor(
      this.redactor.redact,
      this.options.rules.active.track.redact,
    )(mapTexts(data, this.forPeople));
  }

  /** Gives the event as it may be shown: with its time, and without secrets. */
  async emit<Body extends EventBody>(body: Body): Promise<Body & { at: string }> {
    const shown = await (this.recorder?.emit(mapTexts(body, this.forPeople)) ??
      this.shown({ ...body, at: new Date().toISOString() }));
    this.options.host.onEvent?.(shown);
    return shown as Body & { at: string };
  }

  async attach(kind: AttachmentKind, text: string) {
    return this.recorder?.attach(kind, this.forPeople(text));
  }

  readonly warn = async (message: string) => {
    await this.emit({ type: 'notice', level: 'warning', message });
  };
}

function redactorOf({ root, rules, host, ownWords }: RecordOptions, run?: string): Redactor {
  const sources = ownWords ? {} : { root, run, settings: rules.settings, host };
  return createRedactor(sources, rules.active.track.redact);
}

/** For a judgement that is only a part of another command. */
export function unrecorded(options: RecordOptions): GateRecord {
  return new GateRecord(newRunId(), options, redactorOf(options));
}

/** Claims the run and opens its record, for as long as the work lasts. */
export async function withRecord<T>(
  options: RecordOptions & { run: string },
  work: (record: GateRecord) => Promise<T>,
): Promise<T> {
  const { root, run, rules } = options;
  const release = await claim(root, run);
  try {
    const redactor = redactorOf(options, run);
    const recorder = await openRecorder({ root, run, track: rules.active.track, redact: redactor.redact });
    return await work(new GateRecord(run, options, redactor, recorder)).finally(() => recorder.close());
  } finally {
    release();
  }
}
