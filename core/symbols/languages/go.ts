import { type Language, anonymousFunction, fieldText, named, namedUnlessLocal } from '../language';

/** `*pkg.Cart[T]` is `Cart`. */
const typeName = (text: string | undefined) =>
  text
    ?.replace(/\[.*/s, '')
    .match(/[\p{L}\p{N}_]+/gu)
    ?.at(-1);

export const go: Language = {
  grammars: { '.go': 'go' },
  membersApart: true,
  readers: {
    function_declaration: named('function'),
    func_literal: anonymousFunction,
    method_declaration: (node) => {
      const receiver = node.childForFieldName('receiver')?.descendantsOfType('parameter_declaration')[0];
      return { ...named('function')(node), within: typeName(fieldText(receiver, 'type')) };
    },
    type_spec: named('type'),
    type_alias: named('type'),
    method_elem: namedUnlessLocal,
    field_declaration: (node, scope) => {
      if (scope.kind !== 'type') return undefined;
      const isEmbedded = node.childForFieldName('name') === null;
      if (isEmbedded) return { names: [typeName(fieldText(node, 'type'))] };
      return named(node.childForFieldName('type')?.type === 'struct_type' ? 'type' : undefined)(node);
    },
    const_spec: namedUnlessLocal,
    var_spec: namedUnlessLocal,
    import_spec: (node) => ({ imports: [{ module: fieldText(node, 'path')?.slice(1, -1) ?? '' }] }),
  },
  // An import starts with the module's name, which is no folder; what is left of it is one.
  modulePaths: (module) => {
    const parts = module.split('/');
    const folders = parts.slice(1).map((_, at) => `${parts.slice(at + 1).join('/')}/`);
    return parts[0]?.includes('.') ? [...folders, '/'] : folders.map((folder) => `/${folder}`);
  },
};
