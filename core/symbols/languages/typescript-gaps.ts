// Valid TypeScript that the tree-sitter grammar takes for an error, and what it can read instead.

const COMMENT_LINE = /^\s*(?:\/\/|\/\*|\*)/;
const ENDS_A_TYPE = /(?:[\w\])}'"]|(?<!=)>)$/;

const GAPS: [RegExp, string][] = [
  [/\bexport type \*/g, 'export *'],
  [/\bexport default function ?(?=[(<])/g, 'export default function _'],
  // Variance: `<in out T>`.
  [/([<,/]\s{0,40})(?:in out|in|out) (?=[A-Z_]\w*(?: extends| =|\s{0,40}[,>]))/g, '$1'],
  [/^([ \t]{1,40})(?:in out|in|out) (?=[A-Z_]\w*(?: extends| =|,|$))/gm, '$1'],
  // A generic function type as a type argument: `f<<T>(x: T) => T>()`.
  [/(?<=\w)<<(?=[A-Z]\w*(?: extends|[,>]))/g, '< <'],
  // An imported type with arguments or brackets: `import('./cart').Cart<T>[]`.
  [/\bimport\((['"])[^'"\n]{1,200}\1\)(?=\.(?!then|catch|finally)\w|\s{0,40}>)/g, 'imported'],
];

/** A generic call signature needs a semicolon before it, or is read as type arguments of the line above. */
function separateSignatures(text: string): string {
  let above = '';
  const lines = text.split('\n').map((line) => {
    const separated = /^\s*</.test(line) && ENDS_A_TYPE.test(above) ? line.replace('<', ';<') : line;
    if (line.trim() !== '' && !COMMENT_LINE.test(line)) above = (line.split(' //')[0] ?? '').trimEnd();
    return separated;
  });
  return lines.join('\n');
}

export function respellTypeScript(text: string, grammar: string): string {
  if (grammar === 'javascript') return text;
  const respelt = GAPS.reduce((source, [gap, known]) => source.replace(gap, known), text);
  // In TSX, a line that starts with `<` is an element.
  return grammar === 'tsx' ? respelt : separateSignatures(respelt);
}
