import { parse } from 'smol-toml';
import { tablesAt, valuesAt, type Dependency, type ManifestReader } from './dependency';

const LISTS = [
  'project.dependencies',
  'project.optional-dependencies.*',
  'dependency-groups.*',
  'build-system.requires',
  'tool.uv.dev-dependencies',
  'tool.uv.override-dependencies',
  'tool.uv.constraint-dependencies',
  'tool.pdm.dev-dependencies.*',
  'tool.hatch.envs.*.dependencies',
  'tool.hatch.envs.*.extra-dependencies',
];
const TABLES = [
  'tool.poetry.dependencies',
  'tool.poetry.dev-dependencies',
  'tool.poetry.group.*.dependencies',
  'tool.uv.sources',
];
const INDEXES = ['tool.poetry.source.*.url', 'tool.uv.index.*.url', 'tool.pdm.source.*.url', 'source.*.url'];
const NAMED = /^([A-Za-z0-9][\w.-]*)\s*($|[[(<>=!~;@].*)/s;

/** PyPI takes `Foo_Bar` and `foo-bar` for one name. */
const normal = (name: string) => name.toLowerCase().replace(/[-_.]+/g, '-');

/** A requirement. One that is a URL, a path or an option of pip is its own name. */
function requirement(text: string): Dependency {
  const [, name, rest = ''] = NAMED.exec(text.trim()) ?? [];
  if (!name) return { name: text.trim().replace(/\s+/g, ' '), wanted: '' };
  const [versions = '', ...markers] = rest.replace(/\s/g, '').replaceAll("'", '"').split(';');
  const wanted = versions.includes('[')
    ? versions
    : versions.replace(/[()]/g, '').split(',').sort().join(',');
  return { name: normal(name), wanted: [wanted, ...markers].join(';') };
}

export const requirementsTxt: ManifestReader = (text) => {
  if (text.includes('\0')) throw new Error('It is not UTF-8.');
  return text
    .replaceAll('\\\n', ' ')
    .split(/[\r\n]/)
    .map((line) => line.replace(/(?:^|\s)#.*|--hash[= ]\S+/g, '').trim())
    .filter(Boolean)
    .map(requirement);
};

function inToml(data: unknown, lists: string[], tables: string[]): Dependency[] {
  const texts = [...lists.map((path) => `${path}.*`), ...INDEXES].flatMap((path) => valuesAt(data, path));
  return [
    ...texts.filter((text) => typeof text === 'string').map(requirement),
    ...tablesAt(data, tables).map(({ name, wanted }) => ({ name: normal(name), wanted })),
  ].filter(({ name }) => name !== 'python');
}

export const pyprojectToml: ManifestReader = (text) => inToml(parse(text), LISTS, TABLES);

/** Every table but these is a category of packages. */
export const pipfile: ManifestReader = (text) => {
  const data = parse(text);
  const categories = Object.keys(data).filter((key) => !['requires', 'scripts', 'pipenv'].includes(key));
  return inToml(data, [], categories);
};

export const setupCfg: ManifestReader = (text) => {
  const lines: string[] = [];
  let [section, isListing] = ['', false];
  for (const line of text.split('\n').filter((each) => !/^\s*(?:[#;]|$)/.test(each))) {
    const [, key, value] = /^([^\s=:[][^=:]*)[=:](.*)/.exec(line) ?? [];
    section = /^\[(.+)\]/.exec(line)?.[1] ?? section;
    if (/^\S/.test(line))
      isListing =
        key !== undefined &&
        (section === 'options.extras_require' || /^(?:install|setup|tests)_requires?\s*$/.test(key));
    if (isListing) lines.push(value ?? line);
  }
  return requirementsTxt(lines.join('\n'));
};

const PYTHON_TOKEN =
  /#.*|"""[^]*?"""|'''[^]*?'''|("(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')(\s*:)?|\w+|[^\s\w]/g;

/** setup.py is a program. What it shows is the strings in the lists that it gives to names such as `install_requires`. */
export const setupPy: ManifestReader = (text) => {
  const dependencies: Dependency[] = [];
  let [depth, isNamed] = [0, false];
  for (const [token, quoted, isKey] of text.matchAll(PYTHON_TOKEN)) {
    if (token.startsWith('#')) continue;
    if (depth > 0 && quoted && !isKey) dependencies.push(requirement(quoted.slice(1, -1)));
    if (/^[[({]$/.test(token) && (depth > 0 || isNamed)) depth++;
    if (/^[\])}]$/.test(token) && depth > 0) depth--;
    if (!/^[=+]$/.test(token)) isNamed = /^["']?\w*(?:require|reqs|deps|dependencies|extras)/i.test(token);
  }
  return dependencies;
};
