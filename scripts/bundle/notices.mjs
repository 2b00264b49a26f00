import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

const HEADING = 'Gatehouse includes the following software, each under its own licence.';

/** Works that a package holds in compiled form, without their notices. */
const COMPILED_IN = {
  '@vscode/tree-sitter-wasm': `The .wasm files are compiled from these projects of github.com/tree-sitter, each under the MIT licence above:
tree-sitter, Copyright (c) 2018 Max Brunsfeld
tree-sitter-go, Copyright (c) 2014 Max Brunsfeld
tree-sitter-java, Copyright (c) 2017 Ayman Nadeem
tree-sitter-javascript, Copyright (c) 2014 Max Brunsfeld
tree-sitter-python, Copyright (c) 2016 Max Brunsfeld
tree-sitter-rust, Copyright (c) 2017 Maxim Sokolov
tree-sitter-typescript (with TSX), Copyright (c) 2017 Max Brunsfeld`,
};

function noticeOf(folder) {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder)
    .filter((file) => /^(?:licen[cs]e|copying|notice|third-?party-?notices)/i.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8').trim());
  const by = author ? `, by ${author.name ?? author}` : '';
  return [
    `${name} ${version} (${license}${by})`,
    texts.length > 0 ? texts : `The licence's text: https://spdx.org/licenses/${license}.html`,
    COMPILED_IN[name] ?? [],
  ]
    .flat()
    .join('\n\n');
}

/** The licences of the packages that the given files belong to. */
export function thirdPartyNotices(files) {
  const folders = new Set(
    files.map((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file)?.[0]).filter(Boolean),
  );
  const notices = new Set([...folders].map(noticeOf).sort());
  return `${[HEADING, ...notices].join(`\n\n${'-'.repeat(80)}\n\n`)}\n`;
}
