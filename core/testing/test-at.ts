const DECLARATIONS = [
  /^\s*(?:async )?def (test\w*)\(|^\s*class (\w+)/,
  /^\s*(?:await )?(?:\w+\.)?(?:it|test|describe|suite|context)(?:\.(?:only|concurrent))?\(\s*(?:'([^'\\]+)'|"([^"\\]+)"|`([^`$\\]+)`)/,
  /^func ((?:Test|Example|Fuzz)\w*)\(/,
];
/** In Rust, Java and Kotlin only an annotation makes a function a test. */
const FUNCTION = /\b(?:fn|void|fun) (\w+)\(/;
const ANNOTATION = /#\[[\w:]*test\b|@\w*Test\b/;

/** The test around a line (from 0), named as `--only` takes it. Outside any test, that is the file. */
export function testAt(path: string, text: string, line: number): string {
  const lines = text.split(/\r?\n/).slice(0, line + 1);
  const declares = DECLARATIONS[path.endsWith('.py') ? 0 : path.endsWith('.go') ? 2 : 1];
  const names: string[] = [];
  let depth = Infinity;
  for (const [at, source] of [...lines.entries()].reverse()) {
    const indent = source.search(/\S/);
    // A closing bracket is still part of what it closes.
    if (indent < 0 || indent >= depth || /^\s*[)}]/.test(source)) continue;
    depth = indent;
    const isAnnotated = ANNOTATION.test(lines.slice(Math.max(at - 3, 0), at + 1).join('\n'));
    const name =
      declares?.exec(source)?.slice(1).find(Boolean) ?? (isAnnotated && FUNCTION.exec(source)?.[1]);
    if (name) names.unshift(name);
  }
  return [path, ...names].join(/\.[cm]?[jt]sx?$/.test(path) ? ' > ' : '::');
}
