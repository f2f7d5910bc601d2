import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { bundleCommand } from './bundle';

rmSync('dist/lib', { recursive: true, force: true });
execFileSync(process.execPath, [require.resolve('typescript/bin/tsc'), '--project', 'tsconfig.build.json'], {
  stdio: 'inherit',
});
void bundleCommand();
