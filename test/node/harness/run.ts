// `npm run test:node`: starts the node, and runs jest in its network. Arguments go to jest.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { binary, HELM_VERSIONS, NEWEST } from '../../cluster/harness/binaries';
import { eventually } from '../../cluster/harness/process';
import { NODE } from './configuration';
import { buildImages, PINNED_NAMES } from './images';
import { Machine } from './machine';
import { installDebianPackages, obstacle } from './requirements';

/** Archives in this folder replace the stand-ins of the same names. */
function realImages(folder = process.env.HAMI_IMAGES): string[] {
  if (!folder) return [];
  const archives = readdirSync(folder).filter((name) => name.endsWith('.tar'));
  if (archives.length === 0) throw new Error(`HAMI_IMAGES names ${folder}, which holds no .tar file.`);
  return archives.map((name) => join(folder, name));
}

async function boot(machine: Machine): Promise<void> {
  machine.start();
  const archives = [buildImages(join(machine.folder, 'images')), ...realImages()];
  const kubectl = [binary('kubectl', NEWEST), `--kubeconfig=${machine.folder}/super-admin.conf`];
  const succeeds = (...args: string[]) =>
    spawnSync('nsenter', [...machine.enter('--net'), ...kubectl, `--cache-dir=${machine.folder}/cache`, ...args])
      .status === 0;
  const isUp = () => succeeds('wait', '--for=condition=Ready', `node/${NODE}`) && succeeds('get', 'sa', 'default');
  await eventually('the node', () => !machine.running || isUp()).catch(() => {});
  if (!machine.running || !isUp()) throw new Error(`The node did not start.\n${machine.logs()}`);

  const images = (args: string[], input?: Buffer) =>
    execFileSync('nsenter', [...machine.enter('--net', '--mount'), 'ctr', '-n', 'k8s.io', 'images', ...args], {
      input,
    });
  for (const archive of archives) images(['import', '-'], readFileSync(archive));
  for (const names of Object.entries(PINNED_NAMES)) images(['tag', '--force', ...names]);
}

async function main(): Promise<number> {
  const reason = obstacle();
  if (reason) throw new Error(`The node suite cannot run here. ${reason}`);
  installDebianPackages();
  // The tests have no route to conda-forge.
  for (const version of HELM_VERSIONS) binary('helm', version);

  const machine = new Machine(mkdtempSync(join(tmpdir(), 'cdk8s-hami-node-')));
  // An interrupt reaches jest too, and the cleaning up follows its end.
  process.on('SIGINT', () => {});
  try {
    await boot(machine);
    const jest = [process.execPath, require.resolve('jest/bin/jest'), '--runInBand', '--selectProjects', 'node'];
    const tests = spawn('nsenter', [...machine.enter('--net'), ...jest, '--verbose', ...process.argv.slice(2)], {
      stdio: 'inherit',
      env: { ...process.env, NODE_CLUSTER: machine.folder },
    });
    machine.shareCpuWith(tests.pid!);
    process.on('SIGTERM', () => tests.kill());
    const [code] = await once(tests, 'exit');
    return code ?? 1;
  } finally {
    await machine.stop();
    rmSync(machine.folder, { recursive: true, force: true });
  }
}

main().then(
  (code) => process.exit(code),
  (error) => {
    console.error(error.message);
    process.exit(2);
  },
);
