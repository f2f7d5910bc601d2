import fc from 'fast-check';
import type { HamiProps } from '../../src';
import { EXTENDER, fromProps, MONITOR, PLUGIN, SOME_CA } from '../support/hami';

const name = fc.constantFrom('no', 'on', 'a1', 'gpu-sharing', 'x');
const maybe = <T>(arbitrary: fc.Arbitrary<T>) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const ports = fc.uniqueArray(fc.oneof(fc.integer({ min: 1, max: 1023 }), fc.integer({ min: 11000, max: 29999 })), {
  minLength: 5,
  maxLength: 5,
});

const validProps = fc
  .record({
    hamiVersion: fc.constantFrom('2.10', '2.11'),
    kubeVersion: fc.constantFrom('1.28', 'v1.30.3', 'v1.34.3+k3s1', 'v1.40.1'),
    namespace: maybe(fc.oneof(name, fc.constant('123'))),
    release: maybe(name),
    fullnameOverride: maybe(name),
    account: maybe(fc.constant('agent')),
    ports,
    replicas: fc.integer({ min: 1, max: 4 }),
    webhook: fc.boolean(),
    refit: fc.boolean(),
    networkPolicy: fc.boolean(),
    tls: fc.constantFrom<HamiProps['tls']>(
      undefined,
      { source: 'cert-manager' },
      { source: 'secret', secretName: 'own', caBundle: SOME_CA },
    ),
  })
  .map(
    ({
      ports: [port, extenderPort, metrics, monitor, servicePort],
      account,
      replicas,
      webhook,
      refit,
      networkPolicy,
      ...rest
    }): HamiProps => {
      const is211 = rest.hamiVersion === '2.11';
      return {
        ...rest,
        webhook: { enabled: webhook },
        scheduler: {
          port,
          extenderPort: is211 ? extenderPort : undefined,
          metricsBindAddress: `:${metrics}`,
          service: { port: servicePort },
          replicas,
          networkPolicy,
        },
        devicePlugin: {
          serviceAccount: account,
          numaRefit: refit && is211,
          monitor: { metricsBindAddress: `:${monitor}` },
        },
      };
    },
  );

const COMPONENT = 'app.kubernetes.io/component';
const portOf = (address: string) => Number(/:(\d+)$/.exec(address)![1]);

test('accounts and ports agree, whatever the props', () => {
  fc.assert(
    fc.property(validProps, (props) => {
      const install = fromProps(props);
      const flags = install.flags(EXTENDER);
      const [daemonSet, deployment] = [install.find('DaemonSet'), install.find('Deployment')];
      const { namespace } = daemonSet.metadata;
      const account = daemonSet.spec.template.spec.serviceAccountName;
      const service = install.find('Service', deployment.metadata.name);
      const [http, metrics] = service.spec.ports;
      const containerPort = (container: string, port: string | number) =>
        install.container(container).ports.find((one: any) => one.name === port || one.containerPort === port)
          .containerPort;

      expect(install.objects).toAllow(`${namespace}/${account}`, 'patch', 'nodes');
      expect(install.objects).toAllow(
        `${namespace}/${deployment.spec.template.spec.serviceAccountName}`,
        'create',
        'pods/binding',
      );
      if (props.hamiVersion === '2.11') {
        expect([flags['--device-plugin-namespace'], flags['--device-plugin-service-account']]).toEqual([
          namespace,
          account,
        ]);
      }
      for (const { metadata, spec } of install.all('ValidatingAdmissionPolicy')) {
        const workload = [daemonSet, deployment, ...install.all('Job')].find(
          (each) => each.metadata.labels[COMPONENT] === metadata.labels[COMPONENT],
        );
        const user = `system:serviceaccount:${namespace}:${workload.spec.template.spec.serviceAccountName}`;
        expect(spec.matchConditions[0].expression).toContain(`'${user}'`);
      }

      const listening = portOf(flags['--http_bind']);
      const probe = install.container(EXTENDER).readinessProbe.httpGet;
      const config = install.file('config.yaml');
      expect([listening, containerPort(EXTENDER, http.targetPort), containerPort(EXTENDER, probe.port)]).toEqual(
        Array(3).fill(props.scheduler!.port),
      );
      expect(containerPort(EXTENDER, metrics.targetPort)).toBe(portOf(flags['--metrics-bind-address']));
      expect(config.extenders[0].urlPrefix).toBe(
        `${probe.scheme.toLowerCase()}://127.0.0.1:${portOf(flags['--extender-bind'] ?? flags['--http_bind'])}`,
      );
      expect(probe.scheme).toBe(flags['--cert_file'] ? 'HTTPS' : 'HTTP');
      expect(config.leaderElection.resourceNamespace).toBe(flags['--leader-elect-resource-namespace']);
      const monitorService = install.find('Service', `${daemonSet.metadata.name}-monitor`);
      expect(monitorService.spec.ports[0].targetPort).toBe(portOf(install.flags(MONITOR)['--metrics-bind-address']));

      for (const { clientConfig } of props.webhook!.enabled ? install.webhooks : []) {
        expect(clientConfig.service).toMatchObject({ name: service.metadata.name, namespace, port: http.port });
      }
      if (props.devicePlugin!.numaRefit) {
        expect(install.env(PLUGIN).HAMI_SCHEDULER_ENDPOINT).toBe(
          `https://${service.metadata.name}.${namespace}.svc:${http.port}`,
        );
        expect(probe.scheme).toBe('HTTPS');
      }
      if (props.scheduler!.networkPolicy)
        expect(containerPort(EXTENDER, install.find('NetworkPolicy').spec.ingress[0].ports[0].port)).toBe(listening);
    }),
    { seed: 2611, numRuns: 150 },
  );
});
