import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

/**
 * Prometheus or promtool from KUBEBUILDER_ASSETS, else from Debian's package, since conda-forge's has no promtool.
 * The package is only unpacked into the cache: installing it would start a service.
 */
export function prometheusBinary(name: 'prometheus' | 'promtool'): string {
  const supplied = process.env.KUBEBUILDER_ASSETS && join(process.env.KUBEBUILDER_ASSETS, name);
  if (supplied && existsSync(supplied)) return supplied;
  const cache = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'cdk8s-hami');
  const path = join(cache, 'debian-prometheus', name);
  if (existsSync(path)) return path;

  mkdirSync(cache, { recursive: true });
  const cwd = mkdtempSync(join(cache, 'download-'));
  mkdirSync(join(cwd, 'lists/partial'), { recursive: true });
  const run = (program: string, ...args: string[]) => execFileSync(program, args, { cwd, stdio: 'pipe' });
  // With package lists of its own, apt-get needs no root and leaves the machine's alone.
  const apt = (...args: string[]) => run('apt-get', `-oDir::State::Lists=${cwd}/lists`, `-oDir::Cache=${cwd}`, ...args);
  try {
    apt('update');
    // From Debian 13, promtool is a package of its own.
    apt('download', '^prom(etheus|tool)$');
    for (const file of readdirSync(cwd).filter((each) => each.endsWith('.deb'))) run('dpkg-deb', '-x', file, 'root');
    renameSync(join(cwd, 'root/usr/bin'), join(cache, 'debian-prometheus'));
  } catch (cause) {
    throw new Error('Cannot download Prometheus with apt-get. Put prometheus and promtool in $KUBEBUILDER_ASSETS.', {
      cause,
    });
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
  return path;
}
