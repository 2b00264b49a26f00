import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{core,server,client,cli,test}/**/*.test.ts'],
    exclude: ['test/editor/**'],
    setupFiles: ['test/support/no-providers.ts'],
    // Most tests wait on other processes, and the extra workers fill those gaps.
    maxWorkers: availableParallelism() + 2,
    // A worker loads the source once for all its files, so what a test changes is put back before the next.
    isolate: false,
    restoreMocks: true,
    unstubEnvs: true,
    // Tests start real git, test runners and servers, often on busy cores.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
