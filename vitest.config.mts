import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{core,server,client,cli,test}/**/*.test.ts'],
    exclude: ['test/editor/**'],
    setupFiles: ['test/support/no-providers.ts'],
    // Most tests wait on other processes, so no core is held back.
    maxWorkers: '100%',
    // Tests start real git, test runners and servers, often on busy cores.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
