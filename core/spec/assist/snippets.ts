import type { Fix } from '../file';
import type { FileKind } from '../layout';
import { CORE_TRACK_ITEMS } from '../meanings';
import { ACTIONS, STAGES } from '../words';
import { asYaml } from '../yaml/plain';
import type { Suggestion } from './suggestion';

const oneOf = (place: number, first: string, all: readonly string[]) =>
  `\${${place}|${[first, ...all.filter((value) => value !== first)].join(',')}|}`;

const BODIES: Partial<Record<FileKind, string[]>> = {
  gate: [
    `stage: ${oneOf(2, 'post_run', STAGES)}`,
    'guards:',
    '  - ${3:confidence-guard}',
    'when: ${4:confidence < 0.8}',
    `then: ${oneOf(5, 'human_review_required', ACTIONS)}`,
    'reviewers:',
    '  - ${6:maintainer}',
  ],
  guard: [
    'extends: default',
    'category: algorithmic',
    'stages:',
    `  - ${oneOf(2, 'post_run', STAGES)}`,
    'check: ${3:What must be true of the change.}',
    'signals:',
    '  - name: ${4:problems}',
    '    type: ${5|number,boolean,string|}',
  ],
  track: ['retain_for: ${2:90_days}', 'include:', ...CORE_TRACK_ITEMS.map((item) => `  - ${item}`)],
};

const escaped = (text: string) => text.replace(/[$}\\]/g, '\\$&');

/** A whole spec for an empty file. As it stands it has no errors. */
export function wholeSpec(kind: FileKind, id: string): Suggestion[] {
  const body = BODIES[kind];
  if (!body) return [];
  const lines = [`id: ${escaped(asYaml(id))}`, `name: \${1:${escaped(asYaml(id))}}`, ...body, ''];
  return [
    {
      label: `${kind} (whole file)`,
      type: 'snippet',
      text: lines.join('\n'),
      detail: 'every required field',
    },
  ];
}

/** A snippet with each placeholder's first value, for an editor that has no snippets. */
export function withoutPlaceholders(snippet: string): string {
  return snippet.replace(
    /\\(.)|\$\{\d\|(\w+)[^}]*\}|\$\{\d:|\}/g,
    (_, character = '', first = '') => `${character}${first}`,
  );
}

export function guardText({ id, signals }: NonNullable<Fix['newGuard']>): string {
  const whole = withoutPlaceholders(wholeSpec('guard', id)[0]?.text ?? '');
  const declared = signals.map(({ name, type }) => `  - name: ${asYaml(name)}\n    type: ${type}\n`).join('');
  return whole.slice(0, whole.lastIndexOf('signals:')) + (declared && `signals:\n${declared}`);
}
