// JavaScript, TypeScript and TSX, whose grammars share their node types.
import { posix } from 'node:path';
import type { Node } from '@vscode/tree-sitter-wasm';
import {
  type Found,
  type Import,
  type Language,
  type Scope,
  anonymousFunction,
  childrenOf,
  fieldText,
} from '../language';
import { respellTypeScript } from './typescript-gaps';

const EXTENSIONS = ['.ts', '.tsx', '.js', '.jsx', '.mts', '.mjs', '.cts', '.cjs', '.d.ts'];
const WRAPPERS = new Set(['as_expression', 'satisfies_expression', 'parenthesized_expression']);
const FUNCTIONS = new Set(['arrow_function', 'function_expression', 'generator_function']);

const unquoted = (text: string | undefined) => text?.replace(/^(['"`])(.*)\1$/s, '$2');

const member =
  (opens?: Scope['kind'], field = 'name') =>
  (node: Node): Found => ({ names: [unquoted(fieldText(node, field))], opens });

/** A value's own members belong to the name that it is given. Any other value hides what is inside it. */
function scopeOfValue(value: Node | null): Scope['kind'] {
  if (value && WRAPPERS.has(value.type)) return scopeOfValue(value.firstNamedChild);
  if (value?.type === 'assignment_expression') return scopeOfValue(value.childForFieldName('right'));
  const isFrozen = value?.type === 'call_expression' && fieldText(value, 'function') === 'Object.freeze';
  return isFrozen || value?.type === 'object' || value?.type === 'class' ? 'type' : 'function';
}

function boundNames(pattern: Node | null): string[] {
  if (!pattern) return [];
  if (/identifier(?:_pattern)?$/.test(pattern.type)) return [pattern.text];
  const inner = pattern.childForFieldName('value') ?? pattern.childForFieldName('left');
  return (inner ? [inner] : childrenOf(pattern)).flatMap(boundNames);
}

function variable(node: Node, scope: Scope): Found | undefined {
  const value = node.childForFieldName('value');
  if (scope.kind === 'function' && !FUNCTIONS.has(value?.type ?? '') && value?.type !== 'class')
    return undefined;
  if (value && /^require\([^()]*\)[\w.]*$/.test(value.text)) return undefined;
  return { names: boundNames(node.childForFieldName('name')), opens: scopeOfValue(value) };
}

/** `this.x =`, `exports.x =`, `module.exports =`, `Cart.x =` and `Cart.prototype.x =`. */
function assignment(node: Node, scope: Scope): Found | undefined {
  const target = fieldText(node, 'left') ?? '';
  if (!/^[\p{L}\p{N}_$]+(?:\.[\p{L}\p{N}_$#]+)+$/u.test(target)) return undefined;
  const parts = target.split('.').filter((part) => part !== 'prototype');
  const value = node.childForFieldName('right');
  const opens = scopeOfValue(value);
  if (parts[0] === 'this') {
    const within = scope.owner || (/(?:^|\.)\p{Lu}[^.]*$/u.test(scope.name) ? scope.name : undefined);
    return parts.length === 2 && within ? { names: [parts[1]], within } : undefined;
  }
  const isExport = /^(?:module\.)?exports\b/.test(target);
  if (scope.kind === 'function' && !isExport && !target.includes('.prototype')) return undefined;
  const path = isExport ? parts.slice(parts.indexOf('exports') + 1) : parts;
  if (path.length === 0) {
    const module = unquoted(/^require\((.*)\)$/.exec(value?.text ?? '')?.[1]);
    if (module !== undefined) return { imports: [{ module, exportedAs: '*' }] };
    return { names: [fieldText(value, 'name')], within: '', opens };
  }
  return { names: [path.at(-1)], within: path.slice(0, -1).join('.'), opens };
}

function exportStatement(node: Node): Found {
  const module = unquoted(fieldText(node, 'source'));
  const clause = childrenOf(node).find((child) => /^(?:export_clause|namespace_export)$/.test(child.type));
  const items = childrenOf(clause).filter((item) => !item.isExtra);
  const exportedAs = (item: Node) =>
    unquoted(fieldText(item, 'alias') ?? fieldText(item, 'name') ?? item.text);
  if (module !== undefined) {
    const imports = items.map((item): Import => ({
      module,
      name: fieldText(item, 'name'),
      exportedAs: exportedAs(item),
    }));
    return { imports: clause ? imports : [{ module, exportedAs: '*' }] };
  }
  const value = node.childForFieldName('value');
  if (value) return { names: ['default'], opens: scopeOfValue(value) };
  const isDefault = node.children.some((child) => child?.type === 'default');
  return { names: isDefault ? ['default'] : items.map(exportedAs) };
}

function call(node: Node): Found | undefined {
  const callee = node.firstChild;
  const isShort = callee !== null && callee.endIndex - callee.startIndex <= 'require'.length;
  if (!isShort || !/^(?:require|import)$/.test(callee.text)) return undefined;
  return {
    imports: [{ module: unquoted(node.childForFieldName('arguments')?.firstNamedChild?.text) ?? '' }],
  };
}

const ofType =
  (read: (node: Node) => Found) =>
  (node: Node, scope: Scope): Found | undefined =>
    scope.kind === 'type' ? read(node) : undefined;

const property = (field: string) =>
  ofType((node) => member(scopeOfValue(node.childForFieldName('value')), field)(node));

/** `constructor(private rate: number)` defines a field. */
function parameter(node: Node, scope: Scope): Found | undefined {
  if (!scope.name.endsWith('.constructor')) return undefined;
  const isField = node.children.some((child) => /^(?:\w+_modifier|readonly)$/.test(child?.type ?? ''));
  return isField ? { names: [fieldText(node, 'pattern')], within: scope.owner } : undefined;
}

export const javascript: Language = {
  grammars: {
    ...Object.fromEntries(['.js', '.jsx', '.mjs', '.cjs'].map((extension) => [extension, 'javascript'])),
    ...Object.fromEntries(['.ts', '.mts', '.cts'].map((extension) => [extension, 'typescript'])),
    '.tsx': 'tsx',
  },
  respell: respellTypeScript,
  readers: {
    function_declaration: member('function'),
    generator_function_declaration: member('function'),
    function_signature: member('function'),
    function_expression: (node, scope) =>
      scope.name.endsWith(fieldText(node, 'name') ?? '') ? anonymousFunction() : member('function')(node),
    generator_function: anonymousFunction,
    arrow_function: anonymousFunction,
    class_static_block: anonymousFunction,
    class_declaration: member('type'),
    abstract_class_declaration: member('type'),
    class: (node, scope) => (scope.kind === 'type' || !node.isNamed ? undefined : member('type')(node)),
    interface_declaration: member('type'),
    type_alias_declaration: member('type'),
    enum_declaration: member('type'),
    enum_body: (node) => ({
      names: childrenOf(node)
        .filter((item) => !item.isExtra)
        .map((item) => unquoted(fieldText(item, 'name') ?? item.text)),
    }),
    internal_module: member('module'),
    module: member('module'),
    method_definition: member('function'),
    method_signature: ofType(member('function')),
    abstract_method_signature: ofType(member('function')),
    property_signature: ofType(member('type')),
    public_field_definition: property('name'),
    field_definition: property('property'),
    pair: property('key'),
    shorthand_property_identifier: ofType((node) => ({ names: [node.text] })),
    required_parameter: parameter,
    optional_parameter: parameter,
    variable_declarator: variable,
    assignment_expression: assignment,
    export_statement: exportStatement,
    import_statement: (node) => ({ imports: [{ module: unquoted(fieldText(node, 'source')) ?? '' }] }),
    call_expression: call,
  },
  modulePaths: (module, importer) => {
    const isRelative = module.startsWith('.');
    // An alias such as `@/cart` stands for some folder. A bare word is a package.
    if (!isRelative && !module.includes('/')) return [];
    const path = isRelative ? posix.join('/', importer, '..', module) : module.replace(/^[@~#$][^/]*\//, '');
    const base = path.replace(/\.[cm]?jsx?$/, '');
    return [
      path.replace(/\/$/, '/index'),
      ...[base, posix.join(base, 'index')].flatMap((stem) => EXTENSIONS.map((extension) => stem + extension)),
    ];
  },
};
