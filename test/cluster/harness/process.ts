import { ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { AddressInfo, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

/** Polls until the probe gives something truthy. */
export async function eventually<T>(what: string, probe: () => Promise<T> | T, seconds = 120): Promise<NonNullable<T>> {
  const deadline = Date.now() + seconds * 1000;
  let cause: unknown;
  while (Date.now() < deadline) {
    try {
      const value = await probe();
      if (value) return value;
    } catch (error) {
      cause = error;
    }
    await sleep(100);
  }
  throw new Error(`Gave up waiting for ${what}${cause ? `: ${cause}` : ''}`);
}

export async function freePorts(count: number): Promise<number[]> {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

/** A server process that logs to a file and never outlives this process. */
export class Daemon {
  private readonly child: ChildProcess;
  private readonly kill = () => void this.child.kill('SIGKILL');

  constructor(
    program: string,
    args: string[],
    private readonly logFile: string,
  ) {
    const log = openSync(logFile, 'w');
    this.child = spawn(program, args, { stdio: ['ignore', log, log], env: {} });
    closeSync(log);
    process.once('exit', this.kill);
  }

  get running(): boolean {
    return this.child.exitCode === null && this.child.signalCode === null;
  }

  log(): string {
    return readFileSync(this.logFile, 'utf8');
  }

  async stop(): Promise<void> {
    process.off('exit', this.kill);
    if (!this.running) return;
    this.kill();
    await once(this.child, 'exit');
  }
}
