import type { ApiObject } from 'cdk8s';
import type { Construct } from 'constructs';
import * as k8s from '../../../imports/k8s';
import type { Install } from '../component';
import type { MockDevicePlugin as Settings } from './resolve';
import type { Scheduler } from '../scheduler/scheduler';
import { addDeviceConfig, DEVICE_CONFIG_MOUNT } from '../devices/device-config';
import { madeElsewhere } from '../common/objects';
import { grantSecurityContextConstraints } from '../platform/openshift';
import { configVolume, container, NODE_NAME, podTemplate } from '../common/pod';
import { allow } from '../common/rbac';
import { flags } from '../common/text';
import { WorkloadConstruct } from '../common/workload';
import { confine } from '../common/confinement';
import { fromHost, kubeletSockets, volumesOf } from '../common/host-paths';
import type { HamiNodeAgent } from '../members';
import { COMPONENT_LABELS } from '../names';

/** Advertises memory and core resources to the kubelet. It only reads its Node. */
export class MockDevicePlugin extends WorkloadConstruct implements HamiNodeAgent {
  readonly daemonSet: ApiObject;

  constructor(scope: Construct, installation: Install, mock: Settings, scheduler: Scheduler) {
    super(scope, 'mockDevicePlugin', installation, {
      name: installation.names.mockDevicePlugin,
      componentLabel: COMPONENT_LABELS.mockDevicePlugin,
      account: mock.account,
    });
    this.identity.grantClusterWide(this.name, [allow('nodes', ['get'])]);
    confine(this.objects, this.identity, this.name, {});

    const config = mock.ownConfig ? addDeviceConfig(this.objects, this.name, mock.ownConfig) : scheduler.deviceConfig;
    const attachments = [
      kubeletSockets('dp', mock.kubeletPluginPath),
      fromHost('sys', '/sys'),
      { volume: configVolume(DEVICE_CONFIG_MOUNT.name, config), mount: DEVICE_CONFIG_MOUNT },
    ];
    const plugin = container(mock.container, {
      name: 'hami-mock-dp-cntr',
      command: ['./k8s-device-plugin', ...flags({ '--device-config-file': DEVICE_CONFIG_MOUNT.mountPath }), '-v=5'],
      env: [NODE_NAME],
      volumeMounts: attachments.map(({ mount }) => mount),
    });
    const checksums = { 'checksum/hami-device-config': config.checksum };
    const template = podTemplate(this.objects, this.identity, mock.pod, checksums, {
      containers: [plugin],
      volumes: volumesOf(attachments),
    });
    const external = madeElsewhere([
      ['ServiceAccount', mock.account.existing && mock.account.name],
      ['ClusterRole', grantSecurityContextConstraints(this.objects, this.identity, this.name)],
    ]);
    this.daemonSet = this.objects.add(
      k8s.KubeDaemonSet,
      { name: this.name, annotations: { ...installation.general.annotations, ...external } },
      { spec: { selector: { matchLabels: this.podLabels }, template } },
    );
  }
}
