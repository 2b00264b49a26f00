// Each program in dist/ is this launcher, which loads the chunks that hold the code through V8's code cache.
// A chunk's name has a hash of its content, and a cache's name has that and V8's version. V8 itself turns down a
// cache made with other flags. Without a usable cache the chunk is compiled as usual.
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, sep } from 'node:path';
import { Script } from 'node:vm';
import { crc32 } from 'node:zlib';

/** By then a long-lived program has run, and so compiled, what it needs to start. */
const SETTLED_MS = 3000;

const modules = new Map();
const uncached = new Map();

export function launch(chunk, purpose) {
  // A second launch in one process runs the entry again, and keeps the chunks that it shares.
  modules.delete(chunk);
  // A cache holds the functions that have run. One made by `--help` would lack those that matter.
  load(chunk, process.argv.some((argument) => argument === '--help' || argument === '-h') ? 'help' : purpose);
  // Node has had `crc32` since 20.15.
  if (!crc32) return;
  setTimeout(saveCaches, SETTLED_MS).unref();
  process.on('exit', saveCaches);
}

function load(chunk, purpose) {
  if (modules.has(chunk)) return modules.get(chunk).exports;
  const filename = __dirname + sep + chunk;
  const cache = [__dirname, 'cache', `${chunk}-${purpose}-${process.versions.v8}-${process.arch}`].join(sep);
  const cachedData = readCache(cache);
  const source = `(function(exports,require,module,__filename,__dirname){${readFileSync(filename, 'utf8')}\n})`;
  const script = new Script(source, { filename, cachedData });
  if (!cachedData || script.cachedDataRejected) uncached.set(cache, script);

  const loaded = { exports: {} };
  modules.set(chunk, loaded);
  const requireFromChunk = (id) => (id.startsWith('./chunk-') ? load(id.slice(2), purpose) : require(id));
  script.runInThisContext()(
    loaded.exports,
    Object.assign(requireFromChunk, require),
    loaded,
    filename,
    __dirname,
  );
  return loaded.exports;
}

/** V8 trusts a cache's bytes, so they are stored behind a checksum. */
function readCache(path) {
  try {
    const stored = readFileSync(path);
    const data = stored.subarray(4);
    return stored.readUInt32LE(0) === crc32(data) ? data : undefined;
  } catch {
    return undefined;
  }
}

function saveCaches() {
  for (const [path, script] of uncached) {
    const draft = `${path}.${process.pid}-${Math.random().toString(36).slice(2)}`;
    try {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(draft, '');
    } catch {
      // A read-only installation runs without a cache.
      break;
    }
    try {
      const data = script.createCachedData();
      const checksum = Buffer.alloc(4);
      checksum.writeUInt32LE(crc32(data));
      writeFileSync(draft, Buffer.concat([checksum, data]));
      renameSync(draft, path);
    } catch {
      rmSync(draft, { force: true });
    }
  }
  uncached.clear();
}
