import type { Construct } from 'constructs';
import * as k8s from '../../../imports/k8s';
import type { Installation } from '../../model/installation';
import { LEADER_LABEL } from '../../model/names';
import type { HamiServedComponent, HamiService } from '../component';
import type { ConfigFile } from '../common/config-file';
import { addDeviceConfig, DEVICE_CONFIG_MOUNT } from '../common/device-config';
import { madeElsewhere } from '../common/objects';
import { configVolume, podTemplate, restrictedPod, scalar, strategy } from '../common/pod';
import { addService } from '../common/service';
import { Workload } from '../common/workload';
import { extenderContainer, TLS_MOUNT } from './extender';
import { addSchedulerConfig, kubeSchedulerContainer, SCHEDULER_CONFIG_VOLUME } from './kube-scheduler';
import { addNetworkPolicy } from './network-policy';
import { grantSchedulerRights } from './rights';

type Port = 'webhook' | 'metrics';

/** Both images default to root, and need nothing that it has. */
const USER = 65532;

/** kube-scheduler and HAMi's extender, in one pod. */
export class Scheduler extends Workload implements HamiServedComponent<Port> {
  readonly ports: Readonly<Record<Port, number>>;
  readonly service: HamiService<Port>;
  readonly deviceConfig: ConfigFile;

  constructor(scope: Construct, installation: Installation) {
    const { scheduler, devices, names } = installation;
    super(scope, 'scheduler', installation, scheduler.account);
    grantSchedulerRights(this.identity, installation);
    this.deviceConfig = addDeviceConfig(this.objects, names.deviceConfig, devices.rawConfig ?? devices.config);
    this.ports = { webhook: scheduler.port, metrics: scheduler.metrics.port };
    const service = addService(this.objects, scheduler.service, {
      name: this.name,
      monitorName: `${this.name}-metrics-monitor`,
      selector: { ...this.podLabels, ...LEADER_LABEL },
      otherPorts: [
        { name: 'http', port: scheduler.service.port, target: scheduler.port, nodePort: scheduler.service.nodePort },
      ],
      metrics: { name: 'monitor', target: 'metrics' },
    });
    this.service = { ...service, ports: { ...service.ports, webhook: scheduler.service.port } };
    if (scheduler.networkPolicy) addNetworkPolicy(this.objects, scheduler.networkPolicy);
    this.addDeployment(installation);
    if (scheduler.disruptionBudget) {
      const { minAvailable, maxUnavailable } = scheduler.disruptionBudget;
      const bounds = { minAvailable: scalar(minAvailable), maxUnavailable: scalar(maxUnavailable) };
      this.objects.add(
        k8s.KubePodDisruptionBudget,
        { name: this.name },
        { spec: { ...bounds, selector: { matchLabels: this.podLabels } } },
      );
    }
  }

  private addDeployment(installation: Installation): void {
    const { scheduler, tls, openshift } = installation;
    const { kubeScheduler, privilegedPort, hostNetwork, account } = scheduler;
    const config = kubeScheduler && addSchedulerConfig(this.objects);
    const checksums = {
      ...(config && { 'checksum/hami-scheduler-config': config.checksum }),
      'checksum/hami-scheduler-device-config': this.deviceConfig.checksum,
    };
    // NET_BIND_SERVICE would not do: a process that is not root loses added capabilities at exec.
    const lowPorts = { name: 'net.ipv4.ip_unprivileged_port_start', value: String(privilegedPort) };
    const template = podTemplate(this.objects, this.identity, scheduler.pod, checksums, {
      nodeName: scheduler.nodeName,
      hostNetwork: hostNetwork || undefined,
      securityContext: {
        ...restrictedPod(openshift ? undefined : USER),
        sysctls: privilegedPort && !hostNetwork ? [lowPorts] : undefined,
      },
      containers: [
        ...(kubeScheduler ? [kubeSchedulerContainer(installation, kubeScheduler)] : []),
        extenderContainer(installation),
      ],
      volumes: [
        ...(tls ? [{ name: TLS_MOUNT.name, secret: { secretName: tls.secretName } }] : []),
        ...(config ? [configVolume(SCHEDULER_CONFIG_VOLUME, config)] : []),
        configVolume(DEVICE_CONFIG_MOUNT.name, this.deviceConfig),
      ],
    });
    const external = madeElsewhere([
      ['ServiceAccount', account.existing && account.name],
      ['Secret', tls?.source === 'secret' && tls.secretName],
    ]);
    this.objects.add(
      k8s.KubeDeployment,
      { name: this.name, annotations: { ...installation.annotations, ...external } },
      {
        spec: {
          replicas: scheduler.replicas,
          strategy: strategy(scheduler.strategy),
          selector: { matchLabels: this.podLabels },
          template,
        },
      },
    );
  }
}
