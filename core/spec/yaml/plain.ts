// What an unquoted scalar means to upstream's reader, PyYAML. It follows YAML 1.1, but unlike that standard
// (and so unlike the `yaml` package's 1.1 schema) it leaves `y`, `n` and `1e3` as text.
const TRUE = /^(?:yes|Yes|YES|true|True|TRUE|on|On|ON)$/;
const FALSE = /^(?:no|No|NO|false|False|FALSE|off|Off|OFF)$/;
const NULL = /^(?:|~|null|Null|NULL)$/;
const INTEGER = /^[-+]?(?:0b[01_]+|0x[\da-fA-F_]+|0[0-7_]*|[1-9][\d_]*(?::[0-5]?\d)*)$/;
const FRACTION =
  /^(?:[-+]?\d[\d_]*\.[\d_]*|\.\d[\d_]*)(?:[eE][-+]\d+)?$|^[-+]?\d[\d_]*(?::[0-5]?\d)+\.[\d_]*$/;
const NOT_FINITE = /^(?:[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))$/;
const DATE =
  /^\d{4}-(?:\d\d-\d\d|\d\d?-\d\d?(?:[Tt]|[ \t]+)\d\d?:\d\d:\d\d(?:\.\d*)?(?:[ \t]*(?:Z|[-+]\d\d?(?::\d\d)?))?)$/;

export function resolvePlain(text: string): string | number | boolean | Date | null {
  if (!/^[-+.\d]/.test(text)) {
    if (text.length > 5) return text;
    return TRUE.test(text) ? true : FALSE.test(text) ? false : NULL.test(text) ? null : text;
  }
  if (INTEGER.test(text) || FRACTION.test(text)) return numberOf(text);
  if (NOT_FINITE.test(text)) return NaN;
  return DATE.test(text) ? new Date(text) : text;
}

function numberOf(text: string): number {
  const digits = text.replace(/^[-+]|_/g, '');
  const size = /^0[0-7]+$/.test(digits)
    ? parseInt(digits, 8)
    : digits.split(':').reduce((sum, part) => sum * 60 + Number(part), 0);
  return text.startsWith('-') ? -size : size;
}

/** Text as it must be written to be read back as that text, in a list of either style too. */
export function asYaml(text: string): string {
  const isSafe =
    /^[\p{L}\p{N}_](?:[\p{L}\p{M}\p{N}_./-]|:(?!$))*$/u.test(text) && resolvePlain(text) === text;
  return isSafe ? text : JSON.stringify(text);
}
