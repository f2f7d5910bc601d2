import { posix } from 'node:path';
import type { ApiObject } from 'cdk8s';
import type { Construct } from 'constructs';
import * as k8s from '../../../imports/k8s';
import { writeYaml } from '../../yaml/write';
import { ConfigFile } from '../common/config-file';
import { confine } from '../common/confinement';
import { argumentsOf } from '../common/extra-args';
import { Attachment, fromHost, kubeletSockets, volumesOf } from '../common/host-paths';
import { madeElsewhere, NEVER_PRUNE, when } from '../common/objects';
import { configVolume, container, NODE_NAME, podTemplate } from '../common/pod';
import { allow } from '../common/rbac';
import { addService } from '../common/service';
import { WorkloadConstruct } from '../common/workload';
import type { Install } from '../component';
import { addDeviceConfig, DEVICE_CONFIG_MOUNT } from '../devices/device-config';
import type { HamiNodeAgent } from '../members';
import { grantSecurityContextConstraints } from '../platform/openshift';
import type { AscendPlugin as Resolved } from './resolve';

const NODE_CONFIG = 'node-config.yaml';
const NODE_CONFIG_MOUNT = { name: 'node-config', mountPath: `/${NODE_CONFIG}`, subPath: NODE_CONFIG, readOnly: true };
/** The plugin has no setting for it. */
const METRICS_PORT = 9395;
const CREATE = { type: 'DirectoryOrCreate' } as const;

export const ASCEND_FLAGS = {
  '--config_file': DEVICE_CONFIG_MOUNT.mountPath,
  '--node_config_file': NODE_CONFIG_MOUNT.mountPath,
};

function hostFolders(kubeletRoot: string): Attachment[] {
  return [
    kubeletSockets('device-plugin', posix.join(kubeletRoot, 'device-plugins')),
    fromHost('pod-resources', posix.join(kubeletRoot, 'pod-resources'), '/var/lib/kubelet/pod-resources'),
    fromHost('driver', '/usr/local/Ascend/driver', undefined, { readOnly: true }),
    // For npu-smi.
    fromHost('sbin', '/usr/local/sbin', undefined, { ...CREATE, readOnly: true }),
    fromHost('logs', '/var/log/mindx-dl/devicePlugin', undefined, CREATE),
    fromHost('tmp', '/tmp'),
    fromHost('shared-region', '/usr/local/hami-shared-region', undefined, CREATE),
    fromHost('library', '/usr/local/hami-vnpu-core', undefined, CREATE),
  ];
}

/** The privileged agent on each Ascend node. */
export class AscendPlugin extends WorkloadConstruct implements HamiNodeAgent {
  readonly daemonSet: ApiObject;

  constructor(scope: Construct, installation: Install, plugin: Resolved, sharedConfig: ConfigFile) {
    const { name, account, service, runtimeClassToCreate } = plugin;
    super(scope, 'ascendPlugin', installation, { name, componentLabel: 'hami-ascend-device-plugin', account });
    // Only its metrics server watches pods.
    const podVerbs = ['get', 'list', ...when(service, 'watch'), 'patch'];
    this.identity.grantClusterWide(name, [allow('pods', podVerbs), allow('nodes', ['get', 'patch'])]);
    confine(this.objects, this.identity, name, {
      // The second has no domain, and is in the same patch as the registration.
      node: { annotations: ['hami.io/*', 'hami-vnpu-core'] },
      pods: { annotations: ['hami.io/*'] },
    });
    if (runtimeClassToCreate) {
      const metadata = { name: runtimeClassToCreate, namespace: null, annotations: NEVER_PRUNE };
      this.objects.add(k8s.KubeRuntimeClass, metadata, { handler: 'ascend' });
    }
    if (service) {
      addService(this.objects, service, {
        name: `${installation.names.prefix}-ascend-monitor`,
        monitorName: `${name}-metrics-monitor`,
        isNodeAgent: true,
        selector: this.podLabels,
        metrics: { name: 'monitorport', target: 'monitorport' },
      });
    }
    this.daemonSet = this.addDaemonSet(plugin, sharedConfig);
  }

  private addDaemonSet(plugin: Resolved, sharedConfig: ConfigFile): ApiObject {
    const { objects, identity, name } = this;
    const config = plugin.ownConfig ? addDeviceConfig(objects, `${name}-device`, plugin.ownConfig) : sharedConfig;
    const nodeConfig = new ConfigFile(objects, name, NODE_CONFIG, writeYaml({ nodes: plugin.nodes }));
    const attachments = [
      ...hostFolders(plugin.kubeletRoot),
      { volume: configVolume(DEVICE_CONFIG_MOUNT.name, config), mount: { ...DEVICE_CONFIG_MOUNT, readOnly: true } },
      { volume: configVolume(NODE_CONFIG_MOUNT.name, nodeConfig), mount: NODE_CONFIG_MOUNT },
    ];
    const spec = container(plugin.container, {
      name: 'ascend-device-plugin',
      args: argumentsOf(plugin.container, ASCEND_FLAGS),
      env: [NODE_NAME],
      ports: plugin.service && [{ name: 'monitorport', containerPort: METRICS_PORT, protocol: 'TCP' }],
      securityContext: { privileged: true },
      volumeMounts: attachments.map(({ mount }) => mount),
    });
    const checksums = { 'checksum/hami-device-config': config.checksum, 'checksum/node-config': nodeConfig.checksum };
    const template = podTemplate(objects, identity, plugin.pod, checksums, {
      containers: [spec],
      volumes: volumesOf(attachments),
    });
    const external = madeElsewhere([
      ['ServiceAccount', plugin.account.existing && plugin.account.name],
      ['ClusterRole', grantSecurityContextConstraints(objects, identity, name)],
    ]);
    return objects.add(
      k8s.KubeDaemonSet,
      { name, annotations: { ...objects.installation.general.annotations, ...external } },
      { spec: { selector: { matchLabels: this.podLabels }, template } },
    );
  }
}
