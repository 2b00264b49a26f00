import { Refusal } from '../faults';
import type { Settings } from '../spec/settings';
import type { Catalogue } from '../spec/catalogue';
import { DEFAULT_GATES } from '../spec/defaults';
import type { Gate, Guard, Op, Track } from '../spec/kinds';
import { referenceId } from '../spec/reference';

const DEFAULT_TRACK = 'standard';
const REVIEW_GATE = 'path-review';

/** The specs that govern a run. */
export interface ActiveGates {
  gates: Gate[];
  /** Each runs at its stages. */
  guards: Guard[];
  /** By Gate: the Guards that only its `additional_validation` runs. */
  further: Record<string, Guard[]>;
  op?: Op;
  track: Track;
}

function find<Spec>(kind: string, specs: ReadonlyMap<string, Spec>, reference: string): Spec {
  const spec = specs.get(referenceId(reference));
  if (!spec)
    throw new Refusal(
      `There is no ${kind} \`${reference}\`. Run \`gatehouse check\` to see where it is named.`,
    );
  return spec;
}

/** What a binding without a spec stands for. */
export function implicitGuard(id: string): Guard {
  return {
    id,
    name: id,
    version: '0.0.1',
    description: 'A command bound in gatehouse.yaml.',
    tags: [],
    enabled: true,
    icon: 'shield-check',
    emoji: '🛡️',
    extends: 'default',
    category: 'algorithmic',
    stages: ['post_run'],
    method: 'algorithmic',
    check: 'The command exits with 0.',
    signals: [],
    required: true,
  };
}

const distinctIds = (references: string[]) => [...new Set(references.map(referenceId))];

export function activeGateIds(settings: Settings, op: Op | undefined): string[] {
  const off = distinctIds(settings.gates_off);
  const forReview = settings.review.length > 0 ? [REVIEW_GATE] : [];
  return distinctIds([...DEFAULT_GATES, ...forReview, ...(op?.gates ?? []), ...settings.gates]).filter(
    (id) => !off.includes(id),
  );
}

export function activeGates(settings: Settings, catalogue: Catalogue): ActiveGates {
  const op = settings.op === undefined ? undefined : find('Op', catalogue.ops, settings.op);
  const gates = activeGateIds(settings, op).map((id) => find('Gate', catalogue.gates, id));

  const guardFor = (id: string) =>
    Object.hasOwn(settings.guards, id) && !catalogue.guards.has(id)
      ? implicitGuard(id)
      : find('Guard', catalogue.guards, id);
  const validations = Object.entries(settings.additional_validation);
  const onRequest = distinctIds(validations.flatMap(([, guards]) => guards));
  const guards = distinctIds([
    ...gates.flatMap((gate) => gate.guards),
    ...Object.values(op?.guards ?? {}).flat(),
    ...Object.keys(settings.guards).filter((id) => !onRequest.includes(id)),
  ]).map(guardFor);

  return {
    gates,
    guards,
    further: Object.fromEntries(
      validations.map(([gate, ids]) => [referenceId(gate), distinctIds(ids).map(guardFor)]),
    ),
    op,
    track: find('Track', catalogue.tracks, op?.track ?? settings.track ?? DEFAULT_TRACK),
  };
}
