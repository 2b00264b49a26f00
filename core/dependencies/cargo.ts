import { parse } from 'smol-toml';
import { tablesAt, type ManifestReader } from './dependency';

const KINDS = [
  'dependencies',
  'dev-dependencies',
  'dev_dependencies',
  'build-dependencies',
  'build_dependencies',
];
const TABLES = [
  ...KINDS,
  ...KINDS.map((kind) => `target.*.${kind}`),
  'workspace.dependencies',
  'patch.*',
  'replace',
];

export const cargoToml: ManifestReader = (text) => tablesAt(parse(text), TABLES);
