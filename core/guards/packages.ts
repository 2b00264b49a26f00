import type { Change } from '../change/change';
import type { Settings } from '../spec/settings';
import type { Signals } from '../spec/words';

/** Cargo, Go and the JVM's tools take their packages from the manifest at each build. Others need an install. */
export const NEEDS_NO_INSTALL = /(?:^|\/)(?:Cargo\.\w+|go\.[\w.]+|pom\.xml|[\w.]*gradle[\w.]*)$/;

/**
 * Why a failure of the earlier code may be the change's doing: it replaces or removes packages, and without `setup`
 * the earlier code was tested with the new ones.
 */
export async function packagesDoubt(change: Change, { setup }: Settings): Promise<string | undefined> {
  const submodule = change.files.find(({ addedLines }) =>
    addedLines[0]?.text.startsWith('Subproject commit '),
  );
  if (submodule)
    return `The earlier code was tested with the change's ${submodule.path}, so a failure may only look old.`;
  const manifests = change.files.filter(
    ({ role, path }) => role === 'manifest' && !NEEDS_NO_INSTALL.test(path),
  );
  if (setup !== undefined || manifests.length === 0) return undefined;
  const result = await (await import('./built-in/dependency')).check({ change });
  const {
    dependencies_added: added,
    dependencies_updated: updated,
    dependencies_removed: removed,
  } = result.status === 'skipped' ? ({} as Signals) : result.signals;
  const onlyRelocks = !added && manifests.some(({ path, before }) => before && /lock|shrinkwrap/.test(path));
  return updated || removed || onlyRelocks
    ? 'The change replaces or removes packages, and the earlier code was tested without its own, so a failure may only look old. `setup` would install them.'
    : undefined;
}
