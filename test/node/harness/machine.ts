import { ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, openSync, readdirSync, readFileSync, rmdirSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { binary, NEWEST } from '../../cluster/harness/binaries';
import { eventually } from '../../cluster/harness/process';
import { configurationFiles } from './configuration';
import { bundle } from './images';

const NAMESPACES = ['--net', '--mount', '--pid', '--uts', '--ipc', '--cgroup'];
const JOIN_CGROUPS = 'while read -r group; do echo $$ >"$group/cgroup.procs"; done <cgroups; exec "$@"';

/** The node: every daemon and container of the cluster, in namespaces and cgroups of their own. */
export class Machine {
  private readonly cgroups: string[] = [];
  private unshare?: ChildProcess;

  constructor(readonly folder: string) {}

  start(): void {
    const programs = [binary('kube-apiserver', NEWEST), binary('kubectl', NEWEST), binary('etcd'), process.execPath];
    const env = { PATH: [...programs.map(dirname), '/usr/sbin', '/usr/bin', '/sbin', '/bin'].join(delimiter) };
    this.makeCgroups();
    for (const name of ['log', 'cni']) mkdirSync(join(this.folder, name));
    const files = {
      ...configurationFiles(this.folder),
      'dns.js': bundle(join(__dirname, 'dns.ts')),
      'sandbox.sh': readFileSync(join(__dirname, 'sandbox.sh'), 'utf8'),
      cgroups: `${this.cgroups.join('\n')}\n`,
    };
    for (const [name, text] of Object.entries(files)) writeFileSync(join(this.folder, name), text);

    const log = openSync(join(this.folder, 'log/sandbox.log'), 'w');
    // If this process is killed, so is unshare, and with it the sandbox.
    const unshare = ['setpriv', '--pdeathsig=KILL', 'unshare', ...NAMESPACES, '--kill-child', '--mount-proc'];
    this.unshare = spawn('sh', ['-ec', JOIN_CGROUPS, 'sh', ...unshare, 'bash', 'sandbox.sh'], {
      cwd: this.folder,
      env,
      stdio: ['ignore', log, log],
    });
  }

  get running(): boolean {
    return this.unshare?.exitCode === null && this.unshare.signalCode === null;
  }

  /** The arguments of nsenter that run a program in the node's network, or also among its mounts. */
  enter(...namespaces: ('--net' | '--mount')[]): string[] {
    return [`--target=${this.unshare?.pid}`, ...namespaces];
  }

  /** Lets a process use the cluster's share of the CPU. A starved probe would take its own delay for a hang. */
  shareCpuWith(pid: number): void {
    const group = this.cgroups.find((path) => existsSync(join(path, 'cpu.shares')));
    if (group) writeFileSync(join(group, 'cgroup.procs'), String(pid));
  }

  /** The last lines of each daemon's log. */
  logs(): string {
    const tail = (name: string) =>
      readFileSync(join(this.folder, 'log', name), 'utf8')
        .split('\n')
        .slice(-6);
    const names = readdirSync(join(this.folder, 'log')).filter((name) => name.endsWith('.log'));
    return names.flatMap((name) => [`${name}:`, ...tail(name)]).join('\n');
  }

  /** The end of the sandbox's PID 1 takes every process, mount and firewall rule with it. */
  async stop(): Promise<void> {
    if (this.unshare && this.running) {
      this.unshare.kill('SIGKILL');
      await once(this.unshare, 'exit');
    }
    await eventually('the cgroups to empty', () => this.cgroups.every(removeCgroup));
  }

  private makeCgroups(): void {
    for (const line of readFileSync('/proc/self/cgroup', 'utf8').trim().split('\n')) {
      const [, controllers, own] = line.split(':');
      if (controllers === '') continue;
      const parent = join('/sys/fs/cgroup', controllers.replace('name=', ''), own);
      const group = join(parent, `cdk8s-hami-${process.pid}`);
      mkdirSync(group);
      this.cgroups.push(group);
      for (const file of ['cpuset.cpus', 'cpuset.mems'].filter((name) => existsSync(join(group, name)))) {
        writeFileSync(join(group, file), readFileSync(join(parent, file)));
      }
      // By default the whole cluster would get one process's share of a busy machine.
      if (existsSync(join(group, 'cpu.shares'))) writeFileSync(join(group, 'cpu.shares'), '16384');
    }
  }
}

function removeCgroup(group: string): true {
  if (!existsSync(group)) return true;
  for (const entry of readdirSync(group, { withFileTypes: true })) {
    if (entry.isDirectory()) removeCgroup(join(group, entry.name));
  }
  rmdirSync(group);
  return true;
}
