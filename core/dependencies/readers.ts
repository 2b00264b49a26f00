import type { ManifestReader } from './dependency';

/** Each parser is loaded when a change first touches a manifest of its kind. */
const READERS: [RegExp, () => Promise<ManifestReader>][] = [
  [/\/package\.json$/, async () => (await import('./npm')).packageJson],
  [/\/pnpm-workspace\.yaml$/, async () => (await import('./npm')).pnpmWorkspace],
  [/\/pyproject\.toml$/, async () => (await import('./python')).pyprojectToml],
  [/\/Pipfile$/, async () => (await import('./python')).pipfile],
  [/\/setup\.cfg$/, async () => (await import('./python')).setupCfg],
  [/\/setup\.py$/, async () => (await import('./python')).setupPy],
  [
    /\/(?:[\w.-]*(?:requirements|constraints)[\w.-]*|requirements\/[^/]+)\.(?:txt|in)$/,
    async () => (await import('./python')).requirementsTxt,
  ],
  [/\/Cargo\.toml$/, async () => (await import('./cargo')).cargoToml],
  [/\/go\.(?:mod|work)$/, async () => (await import('./go')).goMod],
  [/\/pom\.xml$/, async () => (await import('./maven')).pomXml],
];

export function readerFor(path: string): Promise<ManifestReader> | undefined {
  return READERS.find(([pattern]) => pattern.test(`/${path}`))?.[1]();
}
