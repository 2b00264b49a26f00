import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

const HEADING = 'Gatehouse includes the following software, each under its own licence.';

function noticeOf(folder) {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder)
    .filter((file) => /^(?:licen[cs]e|copying|notice|third-?party-?notices)/i.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8').trim());
  const by = author ? `, by ${author.name ?? author}` : '';
  return [`${name} ${version} (${license}${by})`, ...texts, ...componentsOf(folder)].join('\n\n');
}

/** Microsoft's packages list what was compiled into them, such as each tree-sitter grammar, in a manifest. */
function componentsOf(folder) {
  if (!readdirSync(folder).includes('cgmanifest.json')) return [];
  const { registrations } = JSON.parse(readFileSync(join(folder, 'cgmanifest.json'), 'utf8'));
  return registrations.map(({ component: { git }, license, licenseDetail = [] }) =>
    [
      `Compiled in: ${git.name} (${[license, git.repositoryUrl].filter(Boolean).join(', ')})`,
      ...licenseDetail,
    ].join('\n'),
  );
}

/** The licences of the packages that the given files belong to. */
export function thirdPartyNotices(files) {
  const folders = new Set(
    files.map((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file)?.[0]).filter(Boolean),
  );
  const notices = new Set([...folders].map(noticeOf).sort());
  return `${[HEADING, ...notices].join(`\n\n${'-'.repeat(80)}\n\n`)}\n`;
}
