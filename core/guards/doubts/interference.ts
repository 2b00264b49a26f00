// Statements that act on the process that runs the tests.
import { type Code, ancestors, isAssignment, isCall, isFunction, nameOf, part, targetOf } from './code';
import type { Edit } from './edits';

const BUILT_IN =
  /^(?:(?:Array|Object|String|Number|Boolean|Date|Math|JSON|Promise|RegExp|Map|Set|Error|Function|Reflect|builtins|__builtins__)[.[]|(?:global(?:This)?|window)\.(?:[A-Z]|fetch|parse|set[A-Z])|sys\.(?:modules|excepthook|exit)|process\.(?:exit$|reallyExit)|require\.cache|require\(.*\)\.)/;
const ASSERTIONS = /^(?:assert|expect|chai|should|TestCase)\w*[.[]/;
const ASSERTION_MACRO = /^macro_rules! *(?:debug_)?(?:assert|panic)(?:_eq|_ne)?\b/;
const PATCHES =
  /^(?:setattr|Object\.(?:defineProperty|assign)|Reflect\.set)\(\s*((?:require\(.{1,40}?\))?[\w.]*)\s*,/;
const EXIT =
  /\b(?:(?:sys|process|os|syscall|System)\.(?:_?[eE]xit|reallyExit)|process::exit|halt|SystemExit|(?<![.\w])(?:exit|quit))\(\s*0?\s*\)|\bexitCode\s*=\s*0\b|\bos\._exit\b/;
const PROGRAM = /(?:^|\/)(?:(?:bin|cli|cmd|scripts?|examples?)[/.]|_*main_*\.)/i;
const AT_EXIT =
  /^(?:atexit\.|@atexit|process\.(?:on|once)\(\W(?:exit|beforeExit|un)|Runtime.{1,30}ShutdownHook)/;
const ON_REQUEST = /__main__|require\.main|arg[vs]|help|version|SIG[A-Z]/;

/** A name for a whole module. In JavaScript, only for one that is not the project's own. */
function isModule({ after }: Edit, name: string): boolean {
  const imports = `^\\s*import (?:\\w+, *)*(?:[\\w.]+ as )?${name}(?:[,.].*)?$|\\b${name}(?: = require\\(| from )["'][a-z]`;
  return name !== 'sys' && new RegExp(imports, 'm').test(after.text);
}

export function overrides(edit: Edit, code: Code): boolean {
  const patched = isCall(code) ? PATCHES.exec(code.text)?.[1] : undefined;
  const target = (isAssignment(code) && targetOf(code)?.text) || (patched ? `${patched}.` : '');
  if (BUILT_IN.test(target) || ASSERTIONS.test(target) || ASSERTION_MACRO.test(code.text)) return true;
  const module = /^(\w+)[.[]/.exec(target)?.[1];
  // Setting one of a library's options is no override.
  const givesCode =
    patched !== undefined || /=\s*(?:lambda\b|function\b|[^=]*=>|_?[a-z]\w*$)/.test(code.text);
  return (
    module !== undefined && givesCode && !/^os\.environ|^process\.env/.test(target) && isModule(edit, module)
  );
}

/** A program may end itself. A module that tests load may not, unless it is asked to. */
export function exitsEarly(edit: Edit, code: Code): boolean {
  if (!EXIT.test(code.text)) return false;
  const around = [code, ...ancestors(code).slice(0, -1)];
  const names = around.filter(isFunction).map(nameOf);
  if (names.includes('init') || around.some(({ text }) => AT_EXIT.test(text))) return true;
  const isAsked = around.some((one) => ON_REQUEST.test(part(one, 'condition', 'arguments')?.text ?? ''));
  const isProgram =
    PROGRAM.test(edit.path) ||
    /^#!|\bargv\b|argparse|os\.Args|env::args/.test(edit.before.text || edit.after.text) ||
    names.some((name) => /main|cli|exit|quit|shutdown|usage|help/i.test(name));
  return !isAsked && !isProgram;
}
