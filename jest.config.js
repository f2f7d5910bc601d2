const shared = {
  transform: { '\\.ts$': ['ts-jest', { diagnostics: false }] },
  globalSetup: '<rootDir>/test/support/bundle-command.ts',
  // The examples import the package as users do.
  moduleNameMapper: { '^cdk8s-hami(/testing)?$': '<rootDir>/src$1' },
  modulePathIgnorePatterns: ['<rootDir>/dist/'],
};

module.exports = {
  // Not a speed test: it only ends a run that hangs.
  testTimeout: 300_000,
  projects: [
    {
      ...shared,
      displayName: 'unit',
      testMatch: ['<rootDir>/{test,examples}/**/*.test.ts'],
      testPathIgnorePatterns: ['<rootDir>/test/cluster/', '<rootDir>/test/node/'],
    },
    { ...shared, displayName: 'cluster', testMatch: ['<rootDir>/test/cluster/**/*.test.ts'] },
    { ...shared, displayName: 'node', testMatch: ['<rootDir>/test/node/**/*.test.ts'] },
  ],
};
