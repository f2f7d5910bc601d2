import js from '@eslint/js';
import tseslint from 'typescript-eslint';

/** The folders of src that each folder may import. See docs/architecture.md. */
const MAY_IMPORT = {
  util: [],
  yaml: ['util'],
  manifest: ['util', 'yaml'],
  settings: ['util', 'yaml', 'manifest'],
  kube: ['util', 'manifest'],
  policies: ['util', 'manifest', 'settings', 'kube'],
  checks: ['util', 'yaml', 'manifest'],
  guard: ['util', 'yaml', 'settings', 'kube', 'checks'],
  requests: ['util', 'settings', 'checks'],
  hami: ['util', 'yaml', 'manifest', 'settings', 'kube', 'policies', 'checks', 'guard'],
  values: ['util', 'yaml', 'manifest', 'settings', 'hami'],
  output: ['util', 'yaml', 'manifest', 'settings', 'checks', 'hami'],
  diff: ['util', 'yaml', 'manifest', 'checks'],
  cluster: ['util', 'yaml', 'manifest', 'checks', 'diff'],
  testing: ['util', 'yaml', 'manifest', 'checks'],
};
const MAY_USE_CDK8S = ['kube', 'policies', 'guard', 'requests', 'hami', 'output'];

const importDirections = Object.entries(MAY_IMPORT).flatMap(([folder, allowed]) => {
  const barred = [...Object.keys(MAY_IMPORT), 'cli'].filter((other) => other !== folder && !allowed.includes(other));
  const patterns = [];
  if (!MAY_USE_CDK8S.includes(folder)) {
    const message = `src/${folder} works on plain data.`;
    patterns.push({
      regex: '^(cdk8s|constructs)|/imports/',
      allowTypeImports: ['settings', 'testing'].includes(folder),
      message,
    });
  }
  if (folder !== 'cluster') {
    patterns.push({ regex: '^@kubernetes/client-node', message: 'Only src/cluster talks to a cluster.' });
  }
  if (folder !== 'testing') patterns.push({ regex: '^@bufbuild/', message: 'Only src/testing loads the CEL library.' });
  // By depth, because a subfolder may be named like a folder of src, as checks/hami is.
  return [0, 1, 2, 3, 4].map((depth) => {
    const upwards = {
      regex: `^(\\.\\./){${depth + 1}}(${barred.join('|')})(/|$)`,
      message: `src/${folder} may not import this.`,
    };
    return {
      files: [`src/${folder}/${'*/'.repeat(depth)}*.ts`],
      rules: { 'no-restricted-imports': ['error', { patterns: [upwards, ...patterns] }] },
    };
  });
});

/** The HAMi pack plugs in at src/checks/rules/index.ts, and nothing else of the checker may reach it. */
const genericChecks = {
  files: ['src/checks/*.ts', 'src/checks/links/**/*.ts', 'src/checks/rules/generic/**/*.ts'],
  rules: {
    '@typescript-eslint/no-restricted-imports': [
      'error',
      {
        patterns: [
          { regex: '(^|/)hami(/|$)', message: 'The generic checks learn about HAMi from `index.programs` only.' },
        ],
      },
    ],
  },
};

export default tseslint.config(
  { ignores: ['dist/', 'imports/', 'coverage/'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  { rules: { eqeqeq: 'error', '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }] } },
  { files: ['**/*.js'], languageOptions: { sourceType: 'commonjs' } },
  {
    files: ['src/**/*.ts', 'scripts/**/*.ts'],
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-non-null-assertion': 'error',
    },
  },
  { files: ['test/**/*.ts'], rules: { '@typescript-eslint/no-explicit-any': 'off' } },
  ...importDirections,
  genericChecks,
);
