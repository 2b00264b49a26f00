import { SaxesParser } from 'saxes';
import type { ManifestReader } from './dependency';

/** `path` is an annotation processor. */
const ARTIFACTS = new Set(['dependency', 'plugin', 'parent', 'extension', 'path', 'annotationProcessorPath']);
const REPOSITORIES = new Set(['repositories', 'pluginRepositories']);
const DEEPEST_PROPERTY = 8;

interface Element {
  name: string;
  text: string;
  children: Map<string, string>;
}

export const pomXml: ManifestReader = (text) => {
  const open: Element[] = [];
  const found: Map<string, string>[] = [];
  const properties = new Map<string, string[]>();
  const parser = new SaxesParser();
  const addText = (more: string) => {
    const element = open.at(-1);
    if (element) element.text += more;
  };
  parser.on('opentag', ({ name }) => open.push({ name, text: '', children: new Map() }));
  parser.on('text', addText);
  parser.on('cdata', addText);
  parser.on('closetag', () => {
    const [element, parent] = [open.pop(), open.at(-1)];
    if (!element || !parent) return;
    const { name, children } = element;
    parent.children.set(name, element.text.trim());
    if (parent.name === 'properties')
      properties.set(name, [...(properties.get(name) ?? []), element.text.trim()]);
    if ((ARTIFACTS.has(name) && children.has('artifactId')) || REPOSITORIES.has(parent.name))
      found.push(children);
  });
  parser.write(text).close();

  // A version is often a property, which each profile may set anew.
  const resolved = (value = '', depth = 0): string =>
    depth > DEEPEST_PROPERTY
      ? value
      : value.replace(/\$\{([^}]+)\}/, (whole, name: string) =>
          resolved(properties.get(name)?.join(' or ') ?? whole, depth + 1),
        );
  return found.map((fields) => {
    const values = (...names: string[]) => names.map((name) => resolved(fields.get(name))).filter(Boolean);
    return {
      name: values('groupId', 'artifactId').join(':') || values('url').join(''),
      wanted: values('version', 'classifier', 'systemPath').join(' '),
    };
  });
};
