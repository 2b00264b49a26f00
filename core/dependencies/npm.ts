import { parse } from 'yaml';
import { tablesAt, type ManifestReader } from './dependency';

const TABLES = ['dependencies', 'devDependencies', 'peerDependencies', 'optionalDependencies'];
const REPLACEMENTS = ['overrides', 'resolutions', 'pnpm.overrides'];
const CATALOGS = ['catalog', 'catalogs.*', 'workspaces.catalog', 'workspaces.catalogs.*'];

export const packageJson: ManifestReader = (text) =>
  tablesAt(JSON.parse(text), [...TABLES, ...REPLACEMENTS, ...CATALOGS]);

export const pnpmWorkspace: ManifestReader = (text) => tablesAt(parse(text), [...REPLACEMENTS, ...CATALOGS]);

/** The packages that lie directly in `node_modules`. */
export const packageLock: ManifestReader = (text) =>
  Object.entries((JSON.parse(text) as { packages?: Record<string, { version?: string }> }).packages ?? {})
    .filter(([path]) => path.lastIndexOf('node_modules/') === 0)
    .map(([path, { version = '' }]) => ({ name: path.slice('node_modules/'.length), wanted: version }));
