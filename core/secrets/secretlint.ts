import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { Shaped } from './span';

// The rules are called directly. secretlint's own runner keeps profiling marks for every call, so its time and
// memory grow with each event that is redacted, and it honours `secretlint-disable` comments, which a Cog can write.

type Rule = (typeof rules)[number];
type RuleContext = Parameters<Rule['create']>[0];
type Source = Parameters<NonNullable<ReturnType<Rule['create']>['file']>>[0];

interface Report {
  range: readonly [number, number];
  message: { id: string; values: Record<string, string> };
}

/** Tells a secret from the look-alikes that a rule also reports, by the report's id. */
const CONFIRMS: Record<string, (value: string) => boolean> = {
  AWSAccountID: () => false,
  SLACK_TOKEN: (value) => /\d{6}/.test(value),
  SENDGRID_KEY: (value) => value.length >= 50,
};

function spanOf(rule: string, text: string, { range, message }: Report): Shaped | undefined {
  // Some rules give a range that starts at the key's name but is only as long as its value.
  const value = Object.values(message.values)[0] ?? text.slice(...range);
  const start = Math.max(range[0], text.indexOf(value, range[0]));
  return CONFIRMS[message.id]?.(value) === false ? undefined : { rule, start, end: start + value.length };
}

function scanner(rule: Rule): (text: string) => Shaped[] {
  const name = rule.meta.id.replace('@secretlint/secretlint-rule-', '');
  const reports: Report[] = [];
  const context = {
    createTranslator: () => (id: string, values: Record<string, string>) => ({ id, values }),
    report: (report: Report) => reports.push(report),
  };
  const handler = rule.create(context as unknown as RuleContext, { enableIDScanRule: true });
  return (text) => {
    // Only binary key stores are read asynchronously, and a text without a file name is never taken for one.
    void handler.file?.({ content: text } as Source);
    return reports.splice(0).flatMap((report) => spanOf(name, text, report) ?? []);
  };
}

/** Private keys and the passwords in URLs have rules of our own. */
const SCANNERS = rules
  .filter(
    ({ meta }) =>
      meta.type === 'scanner' && !/filter-comments|privatekey|basicauth|database-connection/.test(meta.id),
  )
  .map(scanner);

export function secretlintSpans(text: string): Shaped[] {
  return SCANNERS.flatMap((scan) => scan(text));
}
