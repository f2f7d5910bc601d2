import type { Construct } from 'constructs';
import * as k8s from '../../../imports/k8s';
import type { Installation } from '../../model/installation';
import type { MockDevicePlugin as Settings } from '../../model/resolve/mock-device-plugin';
import type { Scheduler } from '../scheduler/scheduler';
import { addDeviceConfig, DEVICE_CONFIG_MOUNT } from '../common/device-config';
import { madeElsewhere } from '../common/objects';
import { grantSecurityContextConstraints } from '../common/openshift';
import { configVolume, container, podTemplate } from '../common/pod';
import { allow } from '../common/rbac';
import { flags } from '../common/text';
import { Workload } from '../common/workload';
import { confine } from './confinement';
import { NODE_NAME } from './containers';
import { fromHost, kubeletSockets, volumesOf } from './volumes';

/** Advertises memory and core resources to the kubelet. It only reads its Node. */
export class MockDevicePlugin extends Workload {
  constructor(scope: Construct, installation: Installation, mock: Settings, scheduler: Scheduler) {
    super(scope, 'mockDevicePlugin', installation, mock.account);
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
      command: ['./k8s-device-plugin', ...flags({ '--device-config-file': DEVICE_CONFIG_MOUNT.mountPath })],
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
    this.objects.add(
      k8s.KubeDaemonSet,
      { name: this.name, annotations: { ...installation.annotations, ...external } },
      { spec: { selector: { matchLabels: this.podLabels }, template } },
    );
  }
}
