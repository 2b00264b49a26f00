// Installs the locked dependencies, unless what is installed is newer than the lockfile.
import { execSync } from 'node:child_process';
import { statSync } from 'node:fs';

const modified = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (modified('node_modules/.package-lock.json') < modified('package-lock.json')) {
  // A global install from a git URL passes its own `--global` and prefix down to this script.
  execSync('npm ci --include=dev --ignore-scripts --global=false --prefix=.', { stdio: 'inherit' });
}
