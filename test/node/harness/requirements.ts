import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';

const DEBIAN_PACKAGES = [
  'busybox-static',
  'conntrack',
  'containerd',
  'containernetworking-plugins',
  'iproute2',
  'iptables',
  'runc',
];

/** Why this machine cannot run a kubelet in a sandbox, if it cannot. */
export function obstacle(): string | undefined {
  if (process.platform !== 'linux' || process.arch !== 'x64') return 'It needs Linux on x86-64.';
  if (process.getuid?.() !== 0) return 'It needs root, to make namespaces and run containers.';
  if (!existsSync('/sys/fs/cgroup/memory/cgroup.procs')) {
    return 'It needs cgroup v1, and this machine has only v2. Use a virtual machine booted with systemd.unified_cgroup_hierarchy=0.';
  }
  if (!existsSync('/etc/debian_version')) return 'It needs Debian, whose packages it installs.';
  const { status, stderr } = spawnSync('unshare', ['--net', '--mount', '--cgroup', 'true'], { encoding: 'utf8' });
  return status === 0 ? undefined : `It needs to make namespaces, which a container may forbid: ${stderr}`;
}

export function installDebianPackages(): void {
  const missing = DEBIAN_PACKAGES.filter(
    (name) => String(spawnSync('dpkg-query', ['-W', '-f=${db:Status-Status}', name]).stdout) !== 'installed',
  );
  if (missing.length === 0) return;
  console.error(`Installing ${missing.join(', ')}`);
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  execFileSync('apt-get', ['update', '-qq'], { env });
  execFileSync('apt-get', ['install', '-y', '-qq', '--no-install-recommends', ...missing], { env });
}
