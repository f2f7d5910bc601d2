import { spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { run } from '../../src/cli/program';

export const COMMAND = join(__dirname, '../../dist/cli/cdk8s-hami.js');

export interface Result {
  code: number;
  stdout: string;
  stderr: string;
}

/** Nearly every test leaves the version to the default. test/hami/versions.test.ts covers this notice. */
const DEFAULT_VERSION_NOTICE = /^.*\[default-hami-version\].*\n/gm;

/** Runs the command in this process. */
export async function cli(args: string[], stdin: string | Buffer = ''): Promise<Result> {
  const result = await unfilteredCli(args, stdin);
  return { ...result, stderr: result.stderr.replace(DEFAULT_VERSION_NOTICE, '') };
}

export async function unfilteredCli(args: string[], stdin: string | Buffer = ''): Promise<Result> {
  const result = { stdout: '', stderr: '' };
  const code = await run(args, {
    out: (text) => void (result.stdout += text),
    err: (text) => void (result.stderr += text),
    stdin: async function* () {
      yield Buffer.from(stdin);
    },
    outIsTerminal: false,
    errIsTerminal: false,
  });
  return { code, ...result };
}

/** Runs any program to its end. No kubeconfig of the machine is visible to it. */
export function execute(program: string, args: string[], options: { stdin?: string; cwd?: string; env?: object } = {}) {
  return new Promise<Result>((resolve, reject) => {
    const env = { ...process.env, KUBECONFIG: '/dev/null', KUBERNETES_SERVICE_HOST: undefined, ...options.env };
    const child = spawn(program, args, { cwd: options.cwd, env });
    const result = { stdout: '', stderr: '' };
    child.stdout.setEncoding('utf8').on('data', (text) => (result.stdout += text));
    child.stderr.setEncoding('utf8').on('data', (text) => (result.stderr += text));
    child
      .on('error', reject)
      .on('close', (code) =>
        resolve({ code: code ?? -1, ...result, stderr: result.stderr.replace(DEFAULT_VERSION_NOTICE, '') }),
      );
    child.stdin.on('error', () => {}).end(options.stdin);
  });
}

/** Runs the bundled command as its own process. */
export function bundledCli(args: string[], options?: Parameters<typeof execute>[2]) {
  return execute(process.execPath, [COMMAND, ...args], options);
}

const folders: string[] = [];
afterAll(() => folders.splice(0).forEach((folder) => rmSync(folder, { recursive: true, force: true })));

/** A folder holding these files, removed after the test file's last test. */
export function scratch(files: Record<string, string | Buffer> = {}): string {
  const folder = mkdtempSync(join(tmpdir(), 'cdk8s-hami-'));
  folders.push(folder);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}
