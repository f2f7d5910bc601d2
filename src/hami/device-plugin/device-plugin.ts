import type { ApiObject } from 'cdk8s';
import type { Construct } from 'constructs';
import * as k8s from '../../../imports/k8s';
import type { Installation } from './needs';
import type { DevicePlugin as Settings } from './resolve';
import type { HamiDevicePlugin } from '../members';
import type { Scheduler } from '../scheduler/scheduler';
import { DEVICE_CONFIG_MOUNT } from '../devices/device-config';
import { madeElsewhere, NEVER_PRUNE, unlessEmpty, when } from '../common/objects';
import { grantSecurityContextConstraints } from '../platform/openshift';
import { configVolume, podTemplate, strategy } from '../common/pod';
import { allow } from '../common/rbac';
import { addService } from '../common/service';
import { WorkloadConstruct } from '../common/workload';
import { confine } from '../common/confinement';
import { monitorContainer, pluginContainer } from './containers';
import { initContainers } from './init-containers';
import { refitClient } from './refit';
import { monitorFolders, pluginFolders } from './volumes';
import { volumesOf } from '../common/host-paths';
import { COMPONENT_LABELS } from '../names';
import { addPluginFiles } from './config-files';

/** By prefix, so that a new annotation in a patch release of HAMi cannot break allocation. */
const HAMI_ANNOTATIONS = ['hami.io/*'];

/** The privileged agent on each NVIDIA node, with its monitor. */
export class DevicePlugin extends WorkloadConstruct implements HamiDevicePlugin {
  readonly ports: HamiDevicePlugin['ports'];
  readonly service: HamiDevicePlugin['service'];
  readonly daemonSet: ApiObject;

  constructor(scope: Construct, installation: Installation, plugin: Settings, scheduler: Scheduler) {
    super(scope, 'devicePlugin', installation, {
      name: installation.names.devicePlugin,
      componentLabel: COMPONENT_LABELS.devicePlugin,
      account: plugin.account,
    });
    this.grantAndConfine(installation, plugin);
    if (plugin.runtimeClass?.create) {
      const metadata = { name: plugin.runtimeClass.name, namespace: null, annotations: NEVER_PRUNE };
      this.objects.add(k8s.KubeRuntimeClass, metadata, { handler: 'nvidia' });
    }
    this.ports = { metrics: plugin.monitor.metrics.port };
    this.service = addService(this.objects, plugin.service, {
      name: installation.names.monitor,
      monitorName: `${this.name}-metrics-monitor`,
      isNodeAgent: true,
      selector: this.podLabels,
      metrics: { name: 'monitorport', target: plugin.monitor.metrics.port },
    });
    this.daemonSet = this.addDaemonSet(installation, plugin, scheduler);
  }

  private grantAndConfine({ names, release }: Installation, { reportedResources }: Settings): void {
    const rules = [
      allow('pods', ['get', 'list', 'watch', 'patch']),
      allow('nodes', ['get', 'patch']),
      ...when(reportedResources.length > 0, allow('nodes/status', ['patch'])),
    ];
    this.identity.grantClusterWide(names.monitor, rules, this.name);
    // Events about a Node live in this namespace.
    if (release.pluginEmitsEvents)
      this.identity.grantIn('default', `${this.name}-events`, [allow('events', ['list', 'create', 'update'])]);
    confine(this.objects, this.identity, this.name, {
      node: { annotations: HAMI_ANNOTATIONS, labels: release.pluginNodeLabels, statusResources: reportedResources },
      pods: { annotations: HAMI_ANNOTATIONS },
      events: release.pluginEmitsEvents,
    });
  }

  private addDaemonSet(installation: Installation, plugin: Settings, scheduler: Scheduler): ApiObject {
    const { nodeConfig, account } = plugin;
    const files = addPluginFiles(this.objects, this.name, plugin);
    const checksums = {
      ...(files.own && { 'checksum/hami-device-plugin-config': files.own.checksum }),
      'checksum/hami-scheduler-device-config': scheduler.deviceConfig.checksum,
    };
    const refit = refitClient(installation, scheduler.service);
    const forPlugin = [
      ...pluginFolders(installation, plugin, [
        files.nodeConfig,
        { volume: configVolume(DEVICE_CONFIG_MOUNT.name, scheduler.deviceConfig), mount: DEVICE_CONFIG_MOUNT },
      ]),
      ...files.preload,
      ...refit.attachments,
    ];
    const forMonitor = monitorFolders(installation, plugin);
    const inits = initContainers(installation, plugin);
    const template = podTemplate(this.objects, this.identity, plugin.pod, checksums, {
      runtimeClassName: plugin.runtimeClass?.name,
      hostPid: plugin.hostPid || undefined,
      hostNetwork: plugin.hostNetwork || undefined,
      initContainers: unlessEmpty(inits.map(({ spec }) => spec)),
      containers: [
        pluginContainer(installation, plugin, forPlugin, refit.env),
        monitorContainer(installation, plugin, forMonitor),
      ],
      volumes: volumesOf([...forPlugin, ...forMonitor, ...inits.flatMap(({ attachments }) => attachments)]),
    });
    const external = madeElsewhere([
      ['ServiceAccount', account.existing && account.name],
      ['ConfigMap', nodeConfig.configMap],
      ['Secret', refit.usersSecret],
      ['ClusterRole', grantSecurityContextConstraints(this.objects, this.identity, this.name)],
    ]);
    return this.objects.add(
      k8s.KubeDaemonSet,
      { name: this.name, annotations: { ...installation.general.annotations, ...external } },
      {
        spec: { updateStrategy: strategy(plugin.updateStrategy), selector: { matchLabels: this.podLabels }, template },
      },
    );
  }
}
