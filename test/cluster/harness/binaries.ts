import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

export const KUBE_VERSIONS = ['1.29.4', '1.30.3', '1.31.4', '1.32.3', '1.33.4', '1.34.3'];
export const NEWEST = '1.34.3';
export const HELM_VERSIONS = ['3.19.0', '4.2.0'];

const PACKAGES = {
  'kube-apiserver': 'kubernetes-server',
  'kube-scheduler': 'kubernetes-server',
  'kube-controller-manager': 'kubernetes-server',
  kubectl: 'kubernetes-client',
  helm: 'kubernetes-helm',
  etcd: 'etcd',
};

/** A program from KUBEBUILDER_ASSETS (its VERSION folder first), else from conda-forge through a cache. */
export function binary(name: keyof typeof PACKAGES, version?: string): string {
  const assets = process.env.KUBEBUILDER_ASSETS;
  const supplied = assets ? [join(assets, version ?? '', name), join(assets, name)].filter(existsSync) : [];
  const fitting = supplied.find((path) => isVersion(path, name, version));
  if (fitting) return fitting;

  const cache = process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache');
  const prefix = join(cache, 'cdk8s-hami', [PACKAGES[name], version].filter(Boolean).join('-'));
  const path = join(prefix, 'bin', name);
  if (existsSync(path)) return path;
  const spec = [PACKAGES[name], version].filter(Boolean).join('=');
  try {
    execFileSync('micromamba', ['create', '-y', '-q', '-p', prefix, '-c', 'conda-forge', spec], { stdio: 'pipe' });
  } catch (cause) {
    throw new Error(
      `Cannot install ${spec}. Put micromamba on PATH, or put ${name} in $KUBEBUILDER_ASSETS/${version ?? ''}.`,
      { cause },
    );
  }
  return path;
}

/** A suite that claims to cover several versions must not run one binary under all their names. */
function isVersion(path: string, name: string, version?: string): boolean {
  if (version === undefined || name === 'kubectl') return true;
  const printed = execFileSync(path, name === 'helm' ? ['version', '--short'] : ['--version'], { encoding: 'utf8' });
  return printed.includes(`v${version.split('.', 2).join('.')}.`);
}
