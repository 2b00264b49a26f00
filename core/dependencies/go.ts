import type { Dependency, ManifestReader } from './dependency';

const DIRECTIVES = new Set(['require', 'replace', 'tool']);
const TOKEN = /\/\/.*|"(?:[^"\\]|\\.)*"|`[^`]*`|[()]|(?:(?!\/\/)[^\s()])+/g;

/** go.mod and go.work: a directive a line, or a block of them in brackets. */
export const goMod: ManifestReader = (text) => {
  const dependencies: Dependency[] = [];
  let block: string | undefined;
  for (const line of text.split('\n')) {
    const words = (line.match(TOKEN) ?? [])
      .filter((word) => !word.startsWith('//'))
      .map((word) => word.replace(/^["`]|["`]$/g, ''));
    const [directive = '', name, ...rest] = block ? [block, ...words] : words;
    if (name === '(') block = rest.includes(')') ? undefined : directive;
    else if (name === ')') block = undefined;
    else if (name && DIRECTIVES.has(directive)) dependencies.push({ name, wanted: rest.join(' ') });
  }
  return dependencies;
};
