import { expect, test } from 'vitest';
import { isManifest, isRunnerConfig, isTestFile, isTestOutput } from './paths';

test.each([
  [
    isTestFile,
    'test.js src/a.spec.tsx tests/data/a.json pkg/a_test.go test_a.py src/test/java/A.java __snapshots__/a.snap',
    'src/latest.js src/contest.py core/spec/kinds.ts src/main/java/Latest.java tests/__pycache__/a.pyc',
  ],
  [isRunnerConfig, 'vitest.config.mts web/jest.config.js .mocharc.yml tests/conftest.py', 'src/config.js'],
  [
    isManifest,
    'package.json a/Cargo.lock go.sum requirements-dev.txt pom.xml',
    'node_modules/a/package.json notes.txt',
  ],
  [
    isTestOutput,
    'a/__pycache__/b.pyc .coverage coverage/lcov.info api/target/classes/A.class',
    'src/coverage/index.ts src/target/aim.rs coverage.py',
  ],
])('%o', (is, yes, no) => {
  expect(yes.split(' ').filter((path) => !is(path))).toEqual([]);
  expect(no.split(' ').filter(is)).toEqual([]);
});
