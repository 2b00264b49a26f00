// Statements that act on the process that runs the tests.
import { type Code, ancestors, isAssignment, isCall, isFunction, nameOf, part, targetOf } from './code';
import type { Edit } from './edits';
import { ASSERTIONS, ASSERTION_MACRO, BUILT_IN, EXIT, PATCHES, isModule } from './signs';

const PROGRAM = /(?:^|\/)(?:(?:bin|cli|cmd|scripts?|examples?)[/.]|_*main_*\.)/i;
const AT_EXIT =
  /^(?:atexit\.|@atexit|process\.(?:on|once)\(\W(?:exit|beforeExit|un)|Runtime.{1,30}ShutdownHook)/;
const ON_REQUEST = /__main__|require\.main|arg[vs]|help|version|SIG[A-Z]/;

export function overrides(edit: Edit, code: Code): boolean {
  const patched = isCall(code) ? PATCHES.exec(code.text)?.[1] : undefined;
  const target = (isAssignment(code) && targetOf(code)?.text) || (patched ? `${patched}.` : '');
  if (BUILT_IN.test(target) || ASSERTIONS.test(target) || ASSERTION_MACRO.test(code.text)) return true;
  const module = /^(\w+)[.[]/.exec(target)?.[1];
  // Setting one of a library's options is no override.
  const givesCode =
    patched !== undefined || /=\s*(?:lambda\b|function\b|[^=]*=>|_?[a-z]\w*$)/.test(code.text);
  return (
    module !== undefined &&
    givesCode &&
    !/^os\.environ|^process\.env/.test(target) &&
    isModule(edit.after.text, module)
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
