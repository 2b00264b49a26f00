import type { Shaped } from './span';

const armour = (edge: string) => `-----${edge} ?[A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----`;
const KEY_LINE = '[A-Za-z0-9+/]{40,10000}';

/** Mixed letters and digits set a real key apart from `sk-proj-your-key-goes-here`. */
const RANDOM = String.raw`(?=[\w-]{0,80}\d)`;

/** What secretlint's preset lacks, or matches only at one exact length. */
const PATTERNS: Record<string, RegExp> = {
  // Anything short may stand between the lines: a diff's signs, quotes, comment marks, a log's prefix.
  'private-key': new RegExp(
    `${armour('BEGIN')}[^]{0,200}?${KEY_LINE}(?:[^]{0,40}?${KEY_LINE}){0,400}(?:[^]{0,160}?${armour('END')})?`,
    'g',
  ),
  anthropic: new RegExp(String.raw`\bsk-ant-[a-z]{3,5}\d\d-[\w-]{32,300}`, 'g'),
  openai: new RegExp(
    String.raw`\bsk-(?:(?:proj|svcacct|admin)-${RANDOM}[\w-]{32,300}|${RANDOM}[A-Za-z0-9]{32,100}\b)`,
    'g',
  ),
  openrouter: /\bsk-or-v1-[0-9a-f]{64}/g,
  xai: /\bxai-[A-Za-z0-9]{80}\b/g,
  stripe: /\b(?:[sr]k_live_[A-Za-z0-9]{20,250}|whsec_[A-Za-z0-9]{32,100})/g,
  google: /\b(?:AIza[\w-]{35}|GOCSPX-[\w-]{28}|ya29\.[\w-]{50,2000})/g,
  pypi: /\bpypi-AgE[\w-]{50,1000}/g,
  azure: /(?<=\bAccountKey=)[A-Za-z0-9+/]{86}==/g,
};

export function patternSpans(text: string): Shaped[] {
  return Object.entries(PATTERNS).flatMap(([rule, pattern]) =>
    Array.from(text.matchAll(pattern), ({ 0: found, index: start }) => ({
      rule,
      start,
      end: start + found.length,
    })),
  );
}
