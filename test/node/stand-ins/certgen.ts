// Stands in for kube-webhook-certgen v1.6.9.
import { issue } from '../../support/certificates';
import { api, flag } from './program';

const secrets = `/api/v1/namespaces/${flag('namespace')}/secrets`;
const name = flag('secret-name');

async function storedCa(): Promise<string | undefined> {
  const secret = await api.find(`${secrets}/${name}`);
  if (secret && !secret.data?.ca) throw new Error("got secret, but it did not contain a 'ca' key");
  return secret?.data.ca;
}

/** A Secret that exists is never reissued. */
async function create(): Promise<void> {
  if (await storedCa()) return;
  const days = 100 * 365;
  const authority = await issue({ days });
  const { cert, key } = await issue({ by: authority, hosts: flag('host')!.split(','), days });
  const data = { ca: btoa(authority.cert), [flag('cert-name')!]: btoa(cert), [flag('key-name')!]: btoa(key) };
  await api.must('POST', secrets, { metadata: { name }, data });
}

async function patch(): Promise<void> {
  const ca = await storedCa();
  if (!ca) throw new Error(`no secret with '${name}' in '${flag('namespace')}'`);
  const path = `/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations/${flag('webhook-name')}`;
  const configuration = await api.must('GET', path);
  for (const { clientConfig } of configuration.webhooks) clientConfig.caBundle = ca;
  await api.must('PUT', `${path}?fieldManager=kube-webhook-certgen`, configuration);
}

void { create, patch }[process.argv[2]]!();
