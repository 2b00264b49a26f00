// A rule for oxlint: a folder of core imports only the folders that come before it here.
import { dirname, join, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

const LAYERS = `git process http spec settings cogs secrets testing workspace change symbols patch prompt plan
  dependencies agents guards copy track gates report gating hooks undo loop setup`.split(/\s+/);
const CORE = fileURLToPath(new URL('../core', import.meta.url));

/** Undefined for the files at core's top, which any folder may import. */
function folderOf(path) {
  const [folder, ...rest] = relative(CORE, path).split(sep);
  return rest.length > 0 && folder !== '..' ? folder : undefined;
}

function create(context) {
  const own = folderOf(context.filename);
  if (context.filename === join(CORE, 'index.ts')) return {};
  const check = ({ source }) => {
    const other = source?.value?.startsWith('.') && folderOf(join(dirname(context.filename), source.value));
    if (!other || other === own) return;
    if (LAYERS.includes(other) && LAYERS.indexOf(other) < LAYERS.indexOf(own)) return;
    const message = `core/${own ?? ''} may not import ${other}. scripts/layers.mjs has the order of the folders.`;
    context.report({ node: source, message });
  };
  return { ImportDeclaration: check, ImportExpression: check, ExportNamedDeclaration: check };
}

export default { meta: { name: 'layers' }, rules: { order: { create } } };
