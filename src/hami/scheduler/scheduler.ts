import type { ApiObject } from 'cdk8s';
import type { Construct } from 'constructs';
import * as k8s from '../../../imports/k8s';
import type { Installation } from './needs';
import { COMPONENT_LABELS } from '../names';
import type { HamiScheduler } from '../members';
import type { ConfigFile } from '../common/config-file';
import { addDeviceConfig, DEVICE_CONFIG_MOUNT } from '../devices/device-config';
import { madeElsewhere } from '../common/objects';
import { confineController } from '../common/confinement';
import { configVolume, podTemplate, restrictedPod, scalar, strategy } from '../common/pod';
import { WorkloadConstruct } from '../common/workload';
import { SCHEDULER_POLICIES } from './confinement';
import { extenderContainer, TLS_MOUNT } from './extender';
import { addSchedulerConfig, kubeSchedulerContainer, SCHEDULER_CONFIG_VOLUME } from './kube-scheduler';
import { addNetworkPolicy } from './network-policy';
import { grantSchedulerPermissions } from './rbac';
import { unlessEmpty } from '../common/objects';
import { addLeaderService, addSchedulerService } from './services';

/** Both images default to root, and need nothing that it has. */
const USER = 65532;
/** kube-proxy batches its updates, so it learns of a new pod up to a second or two after that is ready. */
const MIN_READY_SECONDS = 3;

/** kube-scheduler and HAMi's extender, in one pod. */
export class Scheduler extends WorkloadConstruct<Installation> implements HamiScheduler {
  readonly ports: HamiScheduler['ports'];
  readonly service: HamiScheduler['service'];
  readonly leaderService: HamiScheduler['leaderService'];
  readonly deployment: ApiObject;
  readonly deviceConfig: ConfigFile;

  constructor(scope: Construct, installation: Installation) {
    const { scheduler, devices, names } = installation;
    super(scope, 'scheduler', installation, {
      name: names.scheduler,
      componentLabel: COMPONENT_LABELS.scheduler,
      account: scheduler.account,
    });
    grantSchedulerPermissions(this.identity, installation);
    confineController(this.objects, this.identity, this.name, SCHEDULER_POLICIES);
    this.deviceConfig = addDeviceConfig(this.objects, names.deviceConfig, devices.rawConfig ?? devices.config);
    this.ports = { webhook: scheduler.port, metrics: scheduler.metrics.port };
    this.service = addSchedulerService(this.objects);
    this.leaderService = addLeaderService(this.objects);
    if (scheduler.networkPolicy) addNetworkPolicy(this.objects, scheduler.networkPolicy);
    this.deployment = this.addDeployment(installation);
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

  private addDeployment(installation: Installation): ApiObject {
    const { scheduler, tls, platform, general } = installation;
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
      topologySpreadConstraints: unlessEmpty(
        scheduler.topologySpreadConstraints.map((one) => ({ labelSelector: { matchLabels: this.podLabels }, ...one })),
      ),
      affinity: { nodeAffinity: installation.platform.awayFromAgents },
      hostNetwork: hostNetwork || undefined,
      securityContext: {
        ...restrictedPod(platform.openshift ? undefined : USER),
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
    return this.objects.add(
      k8s.KubeDeployment,
      { name: this.name, annotations: { ...general.annotations, ...external } },
      {
        spec: {
          replicas: scheduler.replicas,
          minReadySeconds: MIN_READY_SECONDS,
          strategy: strategy(scheduler.strategy),
          selector: { matchLabels: this.podLabels },
          template,
        },
      },
    );
  }
}
