import { join } from 'node:path';
import { execute } from '../../support/command';
import { binary } from './binaries';
import type { ControlPlane } from './control-plane';

/** Runs Helm with a home of its own, and with no cluster unless one is given. */
export function helm(version: string, home: string, args: string[], plane?: ControlPlane) {
  const env = {
    HELM_CACHE_HOME: join(home, 'cache'),
    HELM_CONFIG_HOME: join(home, 'config'),
    HELM_DATA_HOME: join(home, 'data'),
  };
  return execute(binary('helm', version), [...args, `--kubeconfig=${plane?.kubeconfig ?? '/dev/null'}`], { env });
}

/** There is no kubelet, so this marks each Job complete while Helm waits for its hooks. */
export async function completingJobs<T>(
  plane: ControlPlane,
  work: Promise<T>,
  onJob: (job: any) => Promise<void> = async () => {},
): Promise<T> {
  let done = false;
  const settled = work.finally(() => (done = true));
  while (!done) {
    for (const job of (await plane.must('GET', '/apis/batch/v1/jobs')).items.filter(
      ({ status }: any) => !status.completionTime,
    )) {
      await onJob(job);
      const now = new Date().toISOString().replace(/\.\d+/, '');
      const conditions = ['SuccessCriteriaMet', 'Complete'].map((type) => ({ type, status: 'True' }));
      const path = `/apis/batch/v1/namespaces/${job.metadata.namespace}/jobs/${job.metadata.name}/status`;
      await plane.request('PATCH', path, { status: { startTime: now, completionTime: now, succeeded: 1, conditions } });
    }
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
  return settled;
}
