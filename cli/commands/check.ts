import { type Command, Option } from 'commander';
import { projectRoot } from '../../core/spec/root';
import { RULES, diagnose } from '../../core/spec/check';
import { Selection } from '../../core/spec/selection';
import { asText, summary } from '../check/text';
import { EXIT } from '../exit';
import { asAnnotation } from '../formats/github';
import { asSarif } from '../formats/sarif';
import { print, printJson } from '../output';

const FORMATS = ['text', 'json', 'sarif', 'github'] as const;

interface Options {
  format: (typeof FORMATS)[number];
  json?: boolean;
  strict?: boolean;
}

const EXAMPLES = `
Examples:
  gatehouse check                        the project: gatehouse.yaml and every catalogue in it
  gatehouse check specs/gates/a.yaml     one file, against its catalogue
  gatehouse check --format github        annotations for GitHub Actions`;

export function register(program: Command): void {
  program
    .command('check')
    .description('check specs and gatehouse.yaml')
    .argument('[paths...]', 'files, catalogues, or trees to look for catalogues in')
    .addOption(
      new Option('--format <format>', 'how to print the diagnostics').choices(FORMATS).default('text'),
    )
    .addOption(new Option('--json', 'the same as --format json').conflicts('format'))
    .option('--strict', 'exit with 1 on warnings too')
    .addHelpText('after', EXAMPLES)
    .action(check);
}

function check(paths: string[], options: Options): void {
  const here = process.cwd();
  const selection = new Selection();
  if (paths.length === 0) selection.addTree(projectRoot(here));
  for (const path of paths) selection.addPath(path);
  const checked = selection.read().map(({ file, folder }) => ({
    file,
    found: diagnose(file, folder, here),
  }));
  const diagnostics = checked.flatMap(({ found }) => found);

  const format = options.json ? 'json' : options.format;
  if (format === 'json') printJson({ diagnostics, files: checked.length });
  else if (format === 'sarif') printJson(asSarif(diagnostics, RULES));
  else {
    for (const { file, found } of checked.filter((each) => each.found.length > 0)) {
      const lines = file.text.split(/\r\n?|\n/);
      print(
        found
          .map((each) => (format === 'text' ? asText(each, lines[each.line - 1]) : asAnnotation(each)))
          .join('\n'),
      );
    }
    print(summary(diagnostics, checked.length));
  }
  const fails = diagnostics.some(
    ({ severity }) => severity === 'error' || (options.strict && severity === 'warning'),
  );
  process.exitCode = fails ? EXIT.no : EXIT.yes;
}
