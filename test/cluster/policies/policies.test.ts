// One API server per version serves all suites. Each suite runs on the versions that have its API.
import { KUBE_SINCE } from '../../../src/manifest/kube-version';
import { KUBE_VERSIONS } from '../harness/binaries';
import { adminAccessSuite } from './suites/admin-access';
import { agentAbilitiesSuite } from './suites/agent-abilities';
import { draPluginSuite } from './suites/dra-plugin';
import { audienceSuite, draGrantSuite, signerSuite } from './suites/grants';
import { hamiSuite } from './suites/hami';
import { hamiControllersSuite } from './suites/hami-controllers';
import { nodeAgentSuite } from './suites/node-agent';
import { nfdSuite, nvidiaDraSuite } from './suites/real-agents';
import { offlineSuite } from './suites/offline';
import { tenantsSuite } from './suites/tenants';
import { webhookSuite } from './suites/webhook';
import { Cluster } from './support/cluster';
import { addEvents } from './support/node-writes';

const SUITES: [name: string, since: number, suite: (cluster: Cluster) => void][] = [
  ['NodeAgentPolicy', 30, nodeAgentSuite],
  ['NodeAgentPolicy: more abilities', 30, agentAbilitiesSuite],
  ['Real agent: node-feature-discovery', 30, nfdSuite],
  ["Real agent: NVIDIA's DRA driver", 31, nvidiaDraSuite],
  ['Hami: confinement', 30, hamiSuite],
  ['Hami: the scheduler and certgen', 30, hamiControllersSuite],
  ['Hami: webhook', 30, webhookSuite],
  ['Hami: tenants', 30, tenantsSuite],
  ['DraKubeletPlugin', 31, draPluginSuite],
  ['DraAdminAccess', 31, adminAccessSuite],
  ['KubeletTokenAudienceGrant', 33, audienceSuite],
  ['PodCertificateSignerGrant', 34, signerSuite],
  ['DRA grants', 34, draGrantSuite],
  ['admit, on any policy', 30, offlineSuite],
];

const clusters = KUBE_VERSIONS.map((version) => new Cluster(version)).filter(
  ({ minor }) => minor >= KUBE_SINCE.admissionPolicies,
);

describe.each(clusters)('Kubernetes $version', (cluster) => {
  beforeAll(async () => {
    await cluster.start();
    await addEvents(cluster);
  });
  afterAll(() => cluster.stop());

  for (const [name, since, suite] of SUITES) {
    if (cluster.minor >= since) describe(name, () => suite(cluster));
  }
});
