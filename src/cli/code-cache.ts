// Compiling the bundle is a third of a short run, and Node 20 has no compile cache. The build saves V8's.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Script } from 'node:vm';
import type * as Program from './program';

const DIGEST_LENGTH = 32;

export interface Loaded {
  readonly program: typeof Program;
  readonly usedCache: boolean;
  /** The content of a cache file, for all that has run so far. */
  createCache(): Buffer;
}

export function cacheFileOf(bundle: string): string {
  return bundle.replace(/\.js$/, '.cache');
}

/** V8 refuses the cache of another version of itself, but would take a damaged one, or that of other code. */
function digest(source: Buffer, code: Buffer): Buffer {
  return createHash('sha256').update(source).update(code).digest();
}

function readCache(bundle: string, source: Buffer): Buffer | undefined {
  try {
    const cache = readFileSync(cacheFileOf(bundle));
    const code = cache.subarray(DIGEST_LENGTH);
    return digest(source, code).equals(cache.subarray(0, DIGEST_LENGTH)) ? code : undefined;
  } catch {
    return undefined;
  }
}

/** Runs the bundle, which is one function, in ASCII. Without a cache that fits, it is compiled as usual. */
export function loadBundle(bundle: string): Loaded {
  const source = readFileSync(bundle);
  const script = new Script(source.toString('latin1'), { filename: bundle, cachedData: readCache(bundle, source) });
  const module = { exports: {} };
  // A script cannot import an ES module, so the bundle borrows this file's `import`.
  script.runInThisContext()(module, createRequire(bundle), (name: string) => import(name));
  return {
    program: module.exports as typeof Program,
    usedCache: script.cachedDataRejected === false,
    createCache: () => {
      const code = script.createCachedData();
      return Buffer.concat([digest(source, code), code]);
    },
  };
}
