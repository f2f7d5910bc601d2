import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { blocksIn, blocksOf, PAGES } from '../support/pages';
import { Project } from '../support/project';
import { binary, HELM_VERSIONS, NEWEST } from './harness/binaries';
import { ControlPlane } from './harness/control-plane';

/** These pages have tests of their own, which run their commands. */
const pages = PAGES.filter(
  (page) =>
    !['docs/takeover.md', 'docs/operations.md'].includes(page) &&
    blocksIn(page, 'sh').some((code) => !code.startsWith('npm ')),
);

/** These end with 1 when they find something, as they do where no pod runs. */
const REPORTS = /cdk8s-hami (diff|verify|check hami\.yaml)/;

/** What the pages assume: values, manifests, a chart under HAMi's name for it, and a cluster with a release of that chart. */
async function readersFolder(plane: ControlPlane): Promise<Project> {
  const kubeconfig = readFileSync(plane.kubeconfig, 'utf8').replace(/"local"(?=,"context"|}$)/g, '"production"');
  const project = new Project(
    { 'values.yaml': '{}', 'base.yaml': '{}', 'eu.yaml': '{}', kubeconfig },
    { KUBECONFIG: 'kubeconfig', HOME: plane.folder },
  );
  project.link('kubectl', binary('kubectl', NEWEST));
  project.link('helm', binary('helm', HELM_VERSIONS[0]));
  project.standIn('crane', '[[ $1 == copy && $2 == */* && $3 == mirror.example.com/*:* ]]');
  const { code, stderr } = await project.shell(`
    cdk8s-hami synth --kube-version ${NEWEST} -o manifests
    cdk8s-hami chart --kube-version ${NEWEST} --set admissionPolicies.enabled=false -o hami-charts/hami`);
  expect(code === 0 ? '' : stderr).toBe('');
  return project;
}

test.each(pages)('the commands of %s run', async (page) => {
  const plane = await ControlPlane.start();
  try {
    const project = await readersFolder(plane);
    if (page === 'README.md') await plane.must('POST', '/api/v1/nodes', { metadata: { name: 'gpu-1' } });
    else expect((await project.shell('helm install hami hami-charts/hami -n kube-system --no-hooks')).code).toBe(0);
    for (const { language, code } of blocksOf(page)) {
      const fileName = /^# (\S+\.yaml)\n/.exec(code)?.[1];
      if (language === 'yaml' && fileName) writeFileSync(join(project.folder, fileName), code);
      // CI runs the npm commands itself, all but the benchmark.
      if (language !== 'sh' || code.startsWith('npm ')) continue;
      const script = code.split('\n').map((line) => (REPORTS.test(line) ? `${line} || [[ $? == 1 ]]` : line));
      const result = await project.shell(script.join('\n'));
      expect({ code, exit: result.code, errors: result.stderr.match(/^error.*/gim) }).toEqual({
        code,
        exit: 0,
        errors: null,
      });
    }
  } finally {
    await plane.stop();
  }
});
