import { generateKeyPairSync } from 'node:crypto';
import type { HamiProps } from '../../src';
import { EXTENDER, fromProps, PLUGIN, propErrors, SOME_CA } from '../support/hami';

const secret = { source: 'secret', secretName: 'own-tls', caBundle: SOME_CA } as const;

describe('refit', () => {
  test.each<[HamiProps['tls'], string, string]>([
    [undefined, 'hami-scheduler-tls', 'ca'],
    [{ source: 'cert-manager' }, 'hami-scheduler-tls', 'ca.crt'],
    [secret, 'own-tls', 'ca.crt'],
    [{ ...secret, caKey: 'ca' }, 'own-tls', 'ca'],
  ])('mounts only the CA (case %#)', (tls, secretName, key) => {
    const install = fromProps({ tls, devicePlugin: { numaRefit: true } });
    expect(install.env(PLUGIN)).toMatchObject({
      HAMI_SCHEDULER_ENDPOINT: 'https://hami-scheduler.kube-system.svc:443',
      HAMI_SCHEDULER_CA_FILE: '/etc/hami/numa-refit-ca/ca.crt',
      HAMI_SCHEDULER_TLS_INSECURE: 'false',
    });
    expect(install.mounts(PLUGIN)['/etc/hami/numa-refit-ca'].secret).toEqual({
      secretName,
      items: [{ key, path: 'ca.crt' }],
    });
  });

  test("takes the right key when the CA's Secret is named but is certgen's", () => {
    const install = fromProps({ devicePlugin: { numaRefit: { caSecret: 'hami-scheduler-tls' } } });
    expect(install.mounts(PLUGIN)['/etc/hami/numa-refit-ca'].secret.items).toEqual([{ key: 'ca', path: 'ca.crt' }]);
  });

  test('follows that Secret when a custom host renames it', () => {
    const install = fromProps({
      devicePlugin: { numaRefit: { caSecret: 'hami-scheduler-tls', endpoint: 'https://a.example.com' } },
    });
    expect(install.mounts(PLUGIN)['/etc/hami/numa-refit-ca'].secret.secretName).toBe(
      install.flags('create')['--secret-name'],
    );
  });

  test('gets TLS with the webhook off, and no rights over webhooks', () => {
    const install = fromProps({ webhook: { enabled: false }, devicePlugin: { numaRefit: true } });
    expect(install.flags(EXTENDER)['--cert_file']).toBe('/tls/tls.crt');
    expect(install.find('Job').metadata.name).toMatch(/^hami-admission-create-/);
    expect(JSON.stringify(install.objects)).not.toMatch(/mutatingwebhook/i);
  });

  test('switches on what the node needs', () => {
    const install = fromProps({ devicePlugin: { numaRefit: true } });
    expect(install.file('device-config.yaml').nvidia.enableNumaTopology).toBe(true);
    expect(install.file('config.json').nodeconfig).toEqual([{ name: '*', enablegetpreferredallocation: true }]);
    expect(install.told).not.toMatch(/^warning/m);
  });

  test("names what the user's own settings leave off", () => {
    const nodeConfig = [{ name: 'a' }, { name: 'b', operatingmode: 'mig' }] as const;
    const { told } = fromProps({
      devices: { nvidia: { enableNumaTopology: false } },
      devicePlugin: { numaRefit: true, nodeConfig },
    });
    for (const gap of [/enableNumaTopology to true/, /Add one named "\*"/, /off for "a"/, /MIG mode, which "b"/])
      expect(told).toMatch(gap);
  });

  test('resolves the Service from the host network', () => {
    expect(fromProps({ devicePlugin: { numaRefit: true, hostNetwork: true } }).pod(PLUGIN).dnsPolicy).toBe(
      'ClusterFirstWithHostNet',
    );
  });

  test('is refused on 2.10, and over http', () => {
    expect(propErrors({ hamiVersion: '2.10', devicePlugin: { numaRefit: true } })).toEqual([
      expect.stringMatching(/numaRefit.*HAMi 2.10 does not have this/),
    ]);
    expect(propErrors({ devicePlugin: { numaRefit: { endpoint: 'http://a' } } })).toEqual([
      expect.stringMatching(/endpoint.*Give an https URL/),
    ]);
  });
});

describe('the certificate names every host that is dialled', () => {
  const props = {
    webhook: { url: 'https://192.0.2.7/webhook' },
    devicePlugin: { numaRefit: { endpoint: 'https://hami.example.com/' } },
  };

  test('with certgen, in a Secret of its own, since certgen never reissues one', () => {
    const install = fromProps(props);
    expect(install.flags('create')['--host']).toBe(
      'hami-scheduler.kube-system.svc,127.0.0.1,192.0.2.7,hami.example.com',
    );
    expect(install.mounts(EXTENDER)['/tls'].secret.secretName).toBe(install.flags('create')['--secret-name']);
    expect(install.flags('create')['--secret-name']).toMatch(/^hami-scheduler-tls-\w{8}$/);
    expect(install.env(PLUGIN).HAMI_SCHEDULER_ENDPOINT).toBe('https://hami.example.com');
  });

  test('with cert-manager', () => {
    const { spec } = fromProps({ ...props, tls: { source: 'cert-manager' } }).find(
      'Certificate',
      'hami-scheduler-serving-cert',
    );
    expect(spec).toMatchObject({ dnsNames: expect.arrayContaining(['hami.example.com']), ipAddresses: ['192.0.2.7'] });
  });
});

describe('cert-manager', () => {
  test('signs the leaf with a CA that outlives it', () => {
    const install = fromProps({ tls: { source: 'cert-manager' } });
    const issuer = install.find(
      'Issuer',
      install.find('Certificate', 'hami-scheduler-serving-cert').spec.issuerRef.name,
    );
    const authority = install.all('Certificate').find(({ spec }) => spec.secretName === issuer.spec.ca.secretName);
    expect(authority.spec).toMatchObject({
      isCA: true,
      duration: '87600h0m0s',
      privateKey: { rotationPolicy: 'Never' },
    });
    expect(install.all('Job')).toEqual([]);
  });

  test("uses the user's issuer instead", () => {
    const issuerRef = { name: 'corp', kind: 'ClusterIssuer' };
    const install = fromProps({ tls: { source: 'cert-manager', issuerRef } });
    expect([install.find('Certificate').spec.issuerRef, install.all('Issuer')]).toEqual([issuerRef, []]);
  });
});

describe('an existing Secret', () => {
  const key = generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' }).toString();

  test.each([SOME_CA + '\n' + key, Buffer.from(key).toString('base64')])(
    'refuses a private key, and does not print it (case %#)',
    (caBundle) => {
      expect(propErrors({ tls: { ...secret, caBundle } })).toEqual([
        "tls.caBundle: This holds a private key, which must never be in a manifest. Give the CA's certificate only.",
      ]);
    },
  );

  test.each([
    [undefined, /needs the Secret's CA/],
    ['nonsense', /not a certificate/],
  ])('refuses the CA %s', (caBundle, message) => {
    expect(propErrors({ tls: { ...secret, caBundle } })).toEqual([expect.stringMatching(message)]);
  });
});

describe('certgen', () => {
  const jobNames = (props: Partial<HamiProps>) =>
    fromProps(props)
      .all('Job')
      .map(({ metadata }) => metadata.name);

  test("a Job's name changes with its spec, and only then", () => {
    const before = jobNames({});
    expect(jobNames({ scheduler: { replicas: 2 }, images: { tag: 'v2.11.1' } })).toEqual(before);
    expect(jobNames({ images: { registry: 'mirror.example.com' } }).filter((name) => before.includes(name))).toEqual(
      [],
    );
    const patch = [{ op: 'add', path: '/spec/activeDeadlineSeconds', value: 60 }] as const;
    const patched = jobNames({ patches: [{ target: { kind: 'Job', name: 'hami-admission-patch' }, patch }] });
    expect(patched.map((name) => before.includes(name))).toEqual([true, false]);
  });

  test("the longest prefix leaves a Job's name fit for a label", () => {
    expect(jobNames({ fullnameOverride: 'a'.repeat(41) }).map((name) => name.length)).toEqual([63, 63]);
  });

  test.each([{ repository: 'mirror/liangjw/kube-webhook-certgen' }, { tag: 'v1.3.0' }])(
    'an old one (%j) would erase match conditions, so the webhook has none and fails open',
    (image) => {
      const tls = { source: 'certgen', image } as const;
      const install = fromProps({ tls });
      expect(install.webhooks.map(({ failurePolicy, matchConditions }) => [failurePolicy, matchConditions])).toEqual([
        ['Ignore', undefined],
      ]);
      expect(install.told).toMatch(/warning: tls.image: This old certgen/);
      expect(propErrors({ tls, webhook: { failurePolicy: 'Fail' } })).toEqual([
        expect.stringMatching(/would block every pod/),
      ]);
    },
  );
});
