import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The definitions of TypeScript and JavaScript files as [path, name], by the compiler API (version 6 or older). */
export function listTypeScript(ts, root, paths) {
  const CONTAINERS = [
    ts.isClassDeclaration,
    ts.isInterfaceDeclaration,
    ts.isEnumDeclaration,
    ts.isTypeAliasDeclaration,
  ];
  const nameOf = (node) => (node.name && !ts.isComputedPropertyName(node.name) ? node.name.text : undefined);
  const bound = (name) =>
    ts.isIdentifier(name)
      ? [name.text]
      : name.elements.flatMap((element) => (element.name ? bound(element.name) : []));

  function* members(node) {
    for (const member of node.members ?? node.type?.members ?? []) {
      yield nameOf(member);
      if (!ts.isConstructorDeclaration(member)) continue;
      yield* member.parameters
        .filter((parameter) => ts.isParameterPropertyDeclaration(parameter, member))
        .map(nameOf);
    }
  }

  function* definitions(statements) {
    for (const node of statements) {
      if (ts.isFunctionDeclaration(node) && node.name) yield nameOf(node);
      if (CONTAINERS.some((is) => is(node)) && node.name) {
        yield nameOf(node);
        for (const member of members(node)) if (member) yield `${nameOf(node)}.${member}`;
      }
      if (ts.isModuleDeclaration(node) && node.body?.statements) {
        for (const inner of definitions(node.body.statements))
          yield ts.isIdentifier(node.name) && nameOf(node) !== 'global' ? `${nameOf(node)}.${inner}` : inner;
      }
      if (ts.isExportDeclaration(node)) yield* node.exportClause?.elements?.map(nameOf) ?? [];
      if (!ts.isVariableStatement(node)) continue;
      for (const { name, initializer } of node.declarationList.declarations) {
        if (!initializer?.getText().startsWith('require(')) yield* bound(name);
      }
    }
  }

  return paths.flatMap((path) => {
    const file = ts.createSourceFile(
      path,
      readFileSync(join(root, path), 'utf8'),
      ts.ScriptTarget.Latest,
      true,
    );
    return [...definitions(file.statements)].map((name) => [path, name]);
  });
}
