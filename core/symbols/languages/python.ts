import { posix } from 'node:path';
import type { Node } from '@vscode/tree-sitter-wasm';
import { type Found, type Language, type Scope, childrenOf, fieldText, named } from '../language';

const GROUPS = new Set(['pattern_list', 'tuple_pattern', 'list_pattern', 'list_splat_pattern']);

function targetsOf(node: Node | null): Node[] {
  if (!node) return [];
  return GROUPS.has(node.type) ? childrenOf(node).flatMap(targetsOf) : [node];
}

function assignment(node: Node, scope: Scope): Found | undefined {
  if (scope.kind === 'function' && scope.owner === undefined) return undefined;
  const targets = targetsOf(node.childForFieldName('left'));
  if (scope.kind !== 'function') {
    return { names: targets.filter((target) => target.type === 'identifier').map((target) => target.text) };
  }
  const fields = targets.filter((target) => /^(?:self|cls)$/.test(fieldText(target, 'object') ?? ''));
  return { names: fields.map((field) => fieldText(field, 'attribute')), within: scope.owner };
}

/** By convention an import is an export in `__init__.py`, as `x as x`, or when `__all__` lists it. */
function importFrom(node: Node, scope: Scope, path: string): Found {
  const module = fieldText(node, 'module_name') ?? '';
  const isPackage = /(?:^|\/)__init__\.pyi?$/.test(path);
  const items = node.childrenForFieldName('name');
  if (items.length === 0) return { imports: [{ module, exportedAs: isPackage ? '*' : undefined }] };
  const listed = scope.kind === 'module' && !isPackage ? listedInAll(node) : '';
  return {
    imports: items.flatMap((item) => {
      const name = fieldText(item, 'name') ?? item?.text ?? '';
      const alias = fieldText(item, 'alias');
      const here = alias ?? name;
      const isExport =
        scope.kind === 'module' && (isPackage || alias === name || listed.includes(`"${here}"`));
      const submodule = module.endsWith('.') ? module + name : `${module}.${name}`;
      return [{ module, name, exportedAs: isExport ? here : undefined }, { module: submodule }];
    }),
  };
}

function listedInAll(node: Node): string {
  return /^__all__\b[^=\n]*=\s*[[(][^\])]*/m.exec(node.tree.rootNode.text)?.[0].replaceAll("'", '"') ?? '';
}

export const python: Language = {
  grammars: { '.py': 'python', '.pyi': 'python' },
  readers: {
    function_definition: named('function'),
    class_definition: named('type'),
    assignment,
    global_statement: (node) => ({ names: childrenOf(node).map((name) => name.text), within: '' }),
    type_alias_statement: (node) => ({ names: [node.firstNamedChild?.text.replace(/\[.*/s, '')] }),
    import_from_statement: importFrom,
    import_statement: (node) => ({
      imports: childrenOf(node).map((item) => ({ module: fieldText(item, 'name') ?? item.text })),
    }),
  },
  modulePaths: (module, importer) => {
    const dots = module.search(/[^.]|$/);
    const rest = module.slice(dots).replaceAll('.', '/');
    const base = dots > 0 ? posix.join('/', importer, '../'.repeat(dots), rest) : rest;
    return [posix.join(base, '__init__.py'), `${base}.py`];
  },
};
