import picomatch from 'picomatch';
import type { Redact } from '../secrets/redact';
import type { Signals } from '../spec/words';

export const REDACTED_SIGNAL = '[redacted]';

/**
 * Fields that hold ids, checkpoints, fingerprints and fixed words. A secret scanner could take one for a key, and
 * resuming depends on them. Any other field is redacted, so a new one is safe until it is listed here.
 */
const STRUCTURAL = new Set(
  `type at run root origin id kind op track left_out cog task depends_on gate gates guard guards skipped stage when
  action status state next outcome verdict purpose doing decision level cause runner until start step candidate before after
  from to undo placed prefix race commit checkpoint fingerprint observed diff output prompt text`.split(
    /\s+/,
  ),
);

/** Takes secrets out of an event's texts, and hides the signals whose names match the Track's `redact`. */
export function eventRedactor(redact: Redact, names: string[]): <Data>(event: Data) => Promise<Data> {
  const isPrivate = picomatch(names.filter(Boolean), { nocase: true });

  async function redactSignals(signals: Signals): Promise<Signals> {
    const shown: Signals = {};
    for (const [name, value] of Object.entries(signals)) {
      // That a secret was found is not itself a secret.
      if (typeof value !== 'boolean' && isPrivate(name)) shown[name] = REDACTED_SIGNAL;
      else shown[name] = typeof value === 'string' ? await redact(value) : value;
    }
    return shown;
  }

  async function redactValue(value: unknown): Promise<unknown> {
    if (typeof value === 'string') return value && redact(value);
    if (Array.isArray(value)) return Promise.all(value.map(redactValue));
    if (typeof value !== 'object' || value === null) return value;
    const shown: Record<string, unknown> = {};
    for (const [key, field] of Object.entries(value)) {
      if (field === undefined) continue;
      if (key === 'signals') shown[key] = await redactSignals(field as Signals);
      else shown[key] = STRUCTURAL.has(key) ? field : await redactValue(field);
    }
    return shown;
  }

  return <Data>(event: Data) => redactValue(event) as Promise<Data>;
}
