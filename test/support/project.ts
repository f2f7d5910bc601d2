import { chmodSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { COMMAND, execute, scratch } from './command';

export const ROOT = join(__dirname, '../..');

/** A user's folder, where `cdk8s-hami` is a command, and TypeScript that imports it can run. */
export class Project {
  readonly folder: string;
  private readonly env: Record<string, string>;

  constructor(files: Record<string, string> = {}, env: Record<string, string> = {}) {
    this.folder = scratch({ 'package.json': '{}', ...files });
    const bin = join(this.folder, 'node_modules/.bin');
    mkdirSync(bin, { recursive: true });
    symlinkSync(COMMAND, join(bin, 'cdk8s-hami'));
    this.env = { PATH: `${bin}:${process.env.PATH}`, NODE_PATH: join(ROOT, 'node_modules'), ...env };
  }

  /** Puts another program on the path. */
  link(name: string, program: string) {
    symlinkSync(program, join(this.folder, 'node_modules/.bin', name));
  }

  /** Puts a script on the path, in the place of a program that would reach outside this machine. */
  standIn(name: string, script: string) {
    const path = join(this.folder, 'node_modules/.bin', name);
    writeFileSync(path, `#!/usr/bin/env bash\n${script}\n`);
    chmodSync(path, 0o755);
  }

  shell(script: string) {
    return execute('bash', ['--norc', '-euo', 'pipefail', '-c', script], { cwd: this.folder, env: this.env });
  }

  /** Runs a cdk8s app, and gives the files that it wrote. */
  async synth(entryPoint: string) {
    const outfile = join(this.folder, 'app.js');
    const alias = { 'cdk8s-hami': join(ROOT, 'src') };
    buildSync({
      entryPoints: [entryPoint],
      outfile,
      bundle: true,
      platform: 'node',
      alias,
      external: ['cdk8s', 'constructs', 'cdk8s-plus-28'],
    });
    const result = await this.shell('node app.js');
    return { ...result, files: result.code === 0 ? readdirSync(join(this.folder, 'dist')) : [] };
  }
}
