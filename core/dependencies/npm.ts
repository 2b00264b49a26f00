import { parse } from 'yaml';
import { tablesAt, type ManifestReader } from './dependency';

const TABLES = ['dependencies', 'devDependencies', 'peerDependencies', 'optionalDependencies'];
const REPLACEMENTS = ['overrides', 'resolutions', 'pnpm.overrides'];
const CATALOGS = ['catalog', 'catalogs.*', 'workspaces.catalog', 'workspaces.catalogs.*'];

export const packageJson: ManifestReader = (text) =>
  tablesAt(JSON.parse(text), [...TABLES, ...REPLACEMENTS, ...CATALOGS]);

export const pnpmWorkspace: ManifestReader = (text) => tablesAt(parse(text), [...REPLACEMENTS, ...CATALOGS]);
