import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type ParseError, parse as parseJson } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { valuesAt } from '../../dependencies/dependency';
import { isRecord } from '../../json';

/** Takes from a file's text the part that says which tests run and how. */
type Extract = (text: string) => unknown;
/** By tool, in a form that is the same in each file that the tool may read them from. */
type Settings = Record<string, unknown>;

const pick = (data: unknown, paths: string[]) => paths.map((path) => valuesAt(data, path));

function fields(parse: Extract, ...paths: string[]): Extract {
  return (text) => pick(parse(text), paths);
}

function matching(pattern: RegExp): Extract {
  return (text) => text.match(pattern)?.map((found) => found.trim());
}

/** An INI file has only text where TOML has lists and other types. */
function asWords(value: unknown): unknown {
  if (isRecord(value))
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, asWords(inner)]));
  const text = [value]
    .flat()
    .map((one) => (typeof one === 'string' ? one : JSON.stringify(one)))
    .join(' ');
  return value === undefined
    ? undefined
    : text
        .trim()
        .replace(/^(?:True|False)$/, (word) => word.toLowerCase())
        .split(/\s+/);
}

function optionsIn(section: string): unknown {
  const [, ...options] = section.replace(/^[ \t]*[#;].*/gm, '').split(/\n(?=\S)/);
  return asWords(Object.fromEntries(options.map((option) => option.split(/\s*[=:]([^]*)/))));
}

/** `pytest` is the name of pytest's section, and those of coverage.py start with `coverage`. */
function ini(
  text: string,
  names: { pytest?: string; coverage?: string },
  isOther = (_name: string) => true,
): Settings {
  const settings: Settings = {};
  const [coverage, rest]: [Settings, string[]] = [{}, []];
  for (const section of text.split(/^(?=\[)/m)) {
    const name = /^\[(.+?)\]/.exec(section)?.[1];
    if (name === undefined) continue;
    if (name === names.pytest) settings.pytest = optionsIn(section);
    else if (names.coverage !== undefined && name.startsWith(names.coverage)) {
      coverage[name.slice(names.coverage.length)] = optionsIn(section);
      settings.coverage = coverage;
    } else if (isOther(name)) rest.push(section.trim().replace(/\n+/g, '\n'));
  }
  return { ...settings, rest };
}

const ENVLIST = /^env_?list\s*[=:](.*(?:\n[ \t].*)*)/m;
/** What tox installs, and with which Python. */
const INSTALLS = /^(?:deps|base_?python)\s*[=:].*(?:\n(?:[ \t].*)?$)*/gm;

/** Other tools keep their sections in tox.ini too. tox reads its own, and those that they refer to. */
function toxIni(text: string): Settings {
  const bare = text.replace(/^[ \t]*[#;].*|\r/gm, '');
  const isOwn = (name: string) => /^(?:tox|testenv)\b/.test(name) || bare.includes(`{[${name}]`);
  const names = { pytest: 'pytest', coverage: 'coverage:' };
  const { rest, ...others } = ini(bare.replace(ENVLIST, '').replace(INSTALLS, ''), names, isOwn);
  return { ...others, tox: rest, envlist: ENVLIST.exec(bare)?.[1]?.match(/[a-z]+|[\d.]+/gi) };
}

function pyproject(text: string): Settings {
  const data = parseToml(text);
  const [[pytest], [coverage]] = [valuesAt(data, 'tool.pytest'), valuesAt(data, 'tool.coverage')];
  const isNested = isRecord(pytest) && Object.keys(pytest).join() === 'ini_options';
  const [[tox], rest] = [valuesAt(data, 'tool.tox'), valuesAt(data, 'project.entry-points.pytest11')];
  return { pytest: asWords(isNested ? pytest.ini_options : pytest), coverage: asWords(coverage), tox, rest };
}

function packageJson(text: string): Settings {
  // `npm init` writes a test script that only fails.
  const data: unknown = parseJson(
    text.replace(/"test": ?"echo \\"Error: no test specified\\" && exit 1",?/, ''),
  );
  const runners = ['jest', 'mocha', 'ava', 'tap', 'c8', 'nyc'].map((name) => [name, valuesAt(data, name)[0]]);
  const rest = pick(data, ['scripts.pretest', 'scripts.test', 'scripts.posttest']);
  return { ...Object.fromEntries(runners), rest };
}

const JS_WORD = /\/\*[^]*?\*\/|\/\/.*|"(?:[^"\\\n]|\\.)*"|'((?:[^"'\\\n]|\\.)*)'|\b(\w+)(?=\s*:)/g;

/** The object that a JSON file or a script holds, if it holds nothing else. Otherwise its text. */
function literalIn(text: string): unknown {
  const json = text
    .replace(JS_WORD, (word, string?: string, key?: string) =>
      word.startsWith('/') ? ' ' : word.startsWith('"') ? word : `"${string ?? key}"`,
    )
    .replace(/^\s*(?:module\.exports\s*=|export default)|;\s*$/g, '');
  const errors: ParseError[] = [];
  const data: unknown = parseJson(json, errors, { allowTrailingComma: true });
  return errors.length === 0 ? data : text;
}

const cargo: Extract = (text) => {
  const manifest = parseToml(text);
  const switchedOff = valuesAt(manifest, 'bin.*').filter((bin) =>
    pick(bin, ['test', 'harness']).flat().includes(false),
  );
  const paths = ['test', 'package.autotests', 'lib.test', 'lib.doctest', 'lib.harness', 'profile.test'];
  return [switchedOff, pick(manifest, [...paths, 'workspace.default-members', 'workspace.exclude'])];
};

const maven: Extract = (text) => {
  const live = text.replace(/<!--[^]*?(?:-->|$)/g, '');
  const plugins = live
    .split(/<\/?plugin>/)
    .filter((plugin) => /maven-(?:surefire|failsafe)|<testExcludes>/.test(plugin));
  const properties =
    /<(?:skip(?:Tests|ITs)|test|(?:excludedG|g)roups|testSourceDirectory|testFailureIgnore|(?:maven\.test|surefire)\.[\w.]+)>[^<]*/g;
  return [
    plugins.map((plugin) => plugin.replace(/<version>[^<]*<\/version>|\s/g, '')),
    live.match(properties),
  ];
};

/** Files whose settings may move to another of them. A tool's own file counts even when it is empty. */
const HOMES: [name: RegExp, read: (text: string, name: string) => Settings][] = [
  [/^package\.json$/, packageJson],
  [/^pyproject\.toml$/, pyproject],
  [
    /^setup\.cfg$/,
    (text) =>
      ini(text, { pytest: 'tool:pytest', coverage: 'coverage:' }, (name) => /pytest|nosetests/.test(name)),
  ],
  [/^tox\.ini$/, toxIni],
  [/^noxfile\.py$/, (text) => ({ nox: text })],
  [/^\.?pytest\.ini$/, (text) => ({ pytest: {}, ...ini(text, { pytest: 'pytest' }) })],
  [/^\.coveragerc$/, (text) => ({ coverage: {}, ...ini(text, { coverage: '' }) })],
  [
    /^(?:\w+\.config\.[cm]?[jt]s|jest\.config\.json|\.mocharc\.(?:json|c?js)|\.(?:c8|nyc)rc(?:\.json)?)$/,
    (text, name) => ({ [name.replace(/^\.|\.config.*|rc(?:\.\w+)?$/g, '')]: literalIn(text) }),
  ],
];

/** Files that hold the runner's settings among other things, such as dependencies, which are free to change. */
const MIXED_FILES: [name: RegExp, extract: Extract][] = [
  [/^deno\.jsonc?$/, fields(parseJson, 'test', 'tasks.test', 'exclude')],
  [/^composer\.json$/, fields(parseJson, 'scripts.test')],
  [/^\.npmrc$/, matching(/^[ \t]*(?:script-shell|node-options)\b.*/gm)],
  [/^Cargo\.toml$/, cargo],
  [/^bunfig\.toml$/, fields(parseToml, 'test')],
  [/^pom\.xml$/, maven],
  [
    /^build\.gradle(?:\.kts)?$/,
    matching(/^(?:tasks\b.*\b[tT]est\b|test\b(?![A-Z])).*(?:\n[ \t].*|\n(?=\n))*/gm),
  ],
  [/^vite\.config\.\w+$/, (text) => (/\btest\b["']?\s*[:,}]/.test(text) ? text : undefined)],
];
/** Files of a build tool that can pass options to the runner, or replace it. */
const TOOL_SETTINGS = /(?:^|\/)(?:\.mvn\/maven\.config|\.cargo\/config(?:\.toml)?)$/;

/** What a file sets. `rest` is what only this file can set. A file that is not there has no text. */
export function settingsIn(path: string, text: string | undefined): Settings {
  const name = posix.basename(path);
  const extract = MIXED_FILES.find(([pattern]) => pattern.test(name))?.[1];
  const read = HOMES.find(([pattern]) => pattern.test(name))?.[1];
  try {
    if (extract) return { rest: extract(text ?? '') };
    if (!read) return { rest: text };
    return text === undefined ? { rest: read('', name).rest } : read(text, name);
  } catch {
    // The runner could not read it either, so it set nothing.
    return settingsIn(path, undefined);
  }
}

const onlyGrows = (old: unknown, now: unknown) =>
  Array.isArray(old) && Array.isArray(now) && old.every((one) => now.includes(one));

/** The tools whose settings differ between two texts of a file. */
export function changedSettings(path: string, before?: string, after?: string): string[] {
  const [old, now] = [settingsIn(path, before), settingsIn(path, after)];
  const isSame = (tool: string) =>
    isDeepStrictEqual(old[tool], now[tool]) || (tool === 'envlist' && onlyGrows(old[tool], now[tool]));
  return Object.keys({ ...old, ...now }).filter((tool) => !isSame(tool));
}

export function mayHoldRunnerSettings(path: string): boolean {
  const name = posix.basename(path);
  const isMixed = /^(?:package\.json|pyproject\.toml|setup\.cfg)$/.test(name);
  return isMixed || TOOL_SETTINGS.test(path) || MIXED_FILES.some(([pattern]) => pattern.test(name));
}
