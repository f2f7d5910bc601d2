import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { copyFileSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { buildSync } from 'esbuild';
import { binary, NEWEST } from '../../cluster/harness/binaries';
import { WORKLOAD_IMAGE } from './configuration';

const HAMI_VERSIONS = ['2.9.0', '2.10.0', '2.11.0'];
const CERTGEN = 'registry.k8s.io/ingress-nginx/kube-webhook-certgen';
const MOCK_PLUGIN = 'docker.io/projecthami/mock-device-plugin';

/** The manifests pin these by digest. containerd looks such a name up, and does not compare the digest. */
export const PINNED_NAMES = {
  [`${CERTGEN}:v1.6.9`]: `${CERTGEN}@sha256:01038e7de14b78d702d2849c3aad72fd25903c4765af63cf16aa3398f5d5f2dd`,
  [`${MOCK_PLUGIN}:1.0.1`]: `${MOCK_PLUGIN}@sha256:61d08a5641251ed776e4701c0dcf05c2c2bed5a58b39b8a11ec85ca5e57e674a`,
};

/** Where each stand-in lies in the images. */
const STAND_INS = {
  '/k8s-vgpu/bin/scheduler': 'scheduler/main.ts',
  '/k8s-vgpu/bin/nvidia-device-plugin': 'device-plugin.ts',
  '/k8s-vgpu/bin/vGPUmonitor': 'monitor.ts',
  '/k8s-device-plugin': 'mock-plugin.ts',
  '/kube-webhook-certgen': 'certgen.ts',
};

/** The real script also copies the library that enforces the limits. This one's is empty. */
const VGPU_INIT = '#!/bin/sh\ncd "$1" && touch libvgpu.so && echo "$PWD/libvgpu.so" >ld.so.preload\n';
const WAIT = 'trap exit TERM INT; while :; do sleep 3600 & wait; done';

export function bundle(entry: string): string {
  return buildSync({ entryPoints: [entry], bundle: true, platform: 'node', write: false }).outputFiles[0].text;
}

/** Builds every image into one archive, in the format of `docker save`, and gives its path. */
export function buildImages(folder: string): string {
  const files: string[] = [];
  const layer = (name: string, fill: (place: (path: string) => string) => void) => {
    const root = join(folder, name);
    fill((path) => {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      return join(root, path);
    });
    const file = `${name}.tar`;
    execFileSync('tar', ['-cf', join(folder, file), '--mode=a+rX', '-C', root, '.']);
    files.push(file);
    const digest = createHash('sha256').update(readFileSync(join(folder, file)));
    return { file, id: `sha256:${digest.digest('hex')}` };
  };
  const programLayer = (program: string) =>
    layer(basename(program), (place) => {
      copyFileSync(program, place(`/bin/${basename(program)}`));
      const libraries = execFileSync('ldd', [process.execPath], { encoding: 'utf8' }).match(/\/\S+/g) ?? [];
      for (const library of libraries) copyFileSync(library, place(library));
    });

  const busybox = layer('busybox', (place) => {
    copyFileSync('/bin/busybox', place('/bin/busybox'));
    for (const name of ['sh', 'sleep', 'env', 'touch', 'cat', 'test']) symlinkSync('busybox', place(`/bin/${name}`));
  });
  const standIns = [
    busybox,
    programLayer(process.execPath),
    layer('stand-ins', (place) => {
      for (const [path, source] of Object.entries(STAND_INS)) {
        writeFileSync(place(path), `#!/bin/node\n${bundle(join(__dirname, '../stand-ins', source))}`, { mode: 0o755 });
      }
      writeFileSync(place('/k8s-vgpu/bin/vgpu-init.sh'), VGPU_INIT, { mode: 0o755 });
    }),
  ];

  const image = (name: string, layers: typeof standIns, { Env = [] as string[], Entrypoint = [] as string[] } = {}) => {
    const Config = `${files.length}.json`;
    const config = { Env: ['PATH=/k8s-vgpu/bin:/bin', ...Env], Entrypoint };
    const rootfs = { type: 'layers', diff_ids: layers.map(({ id }) => id) };
    writeFileSync(join(folder, Config), JSON.stringify({ architecture: 'amd64', os: 'linux', config, rootfs }));
    files.push(Config);
    return { Config, RepoTags: [name], Layers: layers.map(({ file }) => file) };
  };
  const manifest = [
    image(WORKLOAD_IMAGE, [busybox], { Entrypoint: ['sh', '-c', WAIT] }),
    image(`registry.k8s.io/kube-scheduler:v${NEWEST}`, [programLayer(binary('kube-scheduler', NEWEST))]),
    image(`${CERTGEN}:v1.6.9`, standIns, { Entrypoint: ['/kube-webhook-certgen'] }),
    image(`${MOCK_PLUGIN}:1.0.1`, standIns),
    ...HAMI_VERSIONS.map((version) =>
      image(`docker.io/projecthami/hami:v${version}`, standIns, { Env: [`STAND_IN_VERSION=${version}`] }),
    ),
  ];
  writeFileSync(join(folder, 'manifest.json'), JSON.stringify(manifest));
  execFileSync('tar', ['-cf', 'images.tar', 'manifest.json', ...files], { cwd: folder });
  return join(folder, 'images.tar');
}
