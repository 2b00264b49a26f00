import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Refusal } from '../../core/faults';
import { activeGateIds, activeGates } from '../../core/gates/active';
import { declaredSignals } from '../../core/gates/try';
import { availability, type Availability } from '../../core/guards/availability';
import { answerOf } from '../../core/guards/human';
import type { RunInputs } from '../../core/loop/inputs';
import { loadProject } from '../../core/settings/load';
import { SETTINGS_FILE } from '../../core/spec/root';
import { BUILT_IN_SCHEME, builtIn } from '../../core/spec/built-in';
import { getGate, overrides, signalsOf } from '../../core/spec/catalogue';
import type { Gate, Guard, Signal } from '../../core/spec/kinds';
import { referenceId } from '../../core/spec/reference';
import type { EventOf } from '../../core/track/events';
import { readKept } from '../../core/track/kept';
import { lastDecisions } from '../../core/track/stats';

const MOST_ERRORS = 20;

export interface GuardOverview extends Guard {
  availability: Availability;
  /** The project's own file takes the place of a built-in spec. */
  overrides: boolean;
}

export interface GateOverview extends Omit<Gate, 'guards'> {
  active: boolean;
  overrides: boolean;
  guards: GuardOverview[];
  decisions: { run: string; event: EventOf<'gate'> }[];
}

export interface Overview {
  gates: GateOverview[];
  /** Guards that run although no active Gate lists them. */
  loneGuards: GuardOverview[];
  errors: { file: string; line: number; message: string }[];
}

/** What would govern a run that started now. */
export function overviewOfGates(root: string): Overview {
  const { settings, catalogue, diagnostics } = loadProject(root);
  const errors = diagnostics.filter(({ severity }) => severity === 'error').slice(0, MOST_ERRORS);
  const active = activeGateIds(settings, catalogue.ops.get(referenceId(settings.op ?? '')));
  const decisions = lastDecisions(root);
  const guardOverview = (guard: Guard): GuardOverview => ({
    ...guard,
    availability: availability(guard, settings),
    overrides: overrides(catalogue, 'guard', guard.id),
  });
  // A spec with an error is not in the catalogue, and only its error is shown.
  const gates = [...catalogue.gates.values()].map((gate) => ({
    ...gate,
    active: active.includes(gate.id),
    overrides: overrides(catalogue, 'gate', gate.id),
    guards: gate.guards.flatMap((id) => catalogue.guards.get(referenceId(id)) ?? []).map(guardOverview),
    decisions: decisions.get(gate.id) ?? [],
  }));
  const listed = new Set(gates.flatMap((gate) => (gate.active ? gate.guards.map(({ id }) => id) : [])));
  const running = errors.length > 0 ? [] : activeGates(settings, catalogue).guards;
  return { gates, loneGuards: running.filter(({ id }) => !listed.has(id)).map(guardOverview), errors };
}

/** The URI of a spec's YAML. The language server serves the built-in ones. */
export function uriOfSpec(root: string, kind: 'gate' | 'guard', id: string): string {
  const own = loadProject(root).catalogue.fileOf(kind, id);
  if (own) return pathToFileURL(own).href;
  const path = builtIn(kind, id)?.path;
  if (path) return `${BUILT_IN_SCHEME}:/${path}`;
  // A command may be bound to a Guard that has no spec.
  if (kind === 'guard') return pathToFileURL(join(root, SETTINGS_FILE)).href;
  throw new Refusal(`There is no longer a Gate \`${id}\`.`);
}

/** The same shape as the argument of the language server's code lens. */
export interface GateOnTrial extends Pick<Gate, 'id' | 'when' | 'then' | 'otherwise'> {
  /** Those that the condition reads. */
  signals: Signal[];
}

export function gateOnTrial(root: string, id: string): GateOnTrial {
  const { catalogue } = loadProject(root);
  const gate = getGate(catalogue, id);
  const declared = declaredSignals(catalogue, gate);
  const signals = signalsOf(gate).flatMap((name) => declared.find((signal) => signal.name === name) ?? []);
  return { ...gate, signals };
}

/** What these Guards ask of a person beyond yes or no, as they were when the run started. */
export function askedSignals(root: string, run: string, ids: string[]): Signal[] {
  const kept = (name: string) => readKept<Pick<RunInputs, 'active'>>(root, run, name);
  const guards = (kept('inputs') ?? kept('rules'))?.active.guards ?? [];
  return guards
    .filter(({ id }) => ids.includes(id))
    .flatMap((guard) => {
      const verdict = answerOf(guard, { approved: true });
      const settled = verdict.status === 'skipped' ? {} : verdict.signals;
      return guard.signals.filter(({ name }) => !Object.hasOwn(settled, name));
    });
}
