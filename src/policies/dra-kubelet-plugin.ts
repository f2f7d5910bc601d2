import { ApiObject } from 'cdk8s';
import { Construct } from 'constructs';
import { KubeDaemonSet, KubeDeviceClass, KubeServiceAccount, PodSpec } from '../../imports/k8s';
import { ManifestObject } from '../kube/objects';
import { Affinity } from '../settings/kubernetes-types';
import { validProps } from '../settings/validate';
import { quote } from './cel';
import { DraKubeletPluginWrites } from './dra-kubelet-plugin-policy';
import { draApiVersion } from './dra/api';
import { confinePlugin } from './dra/confine-plugin';
import { pluginPod } from './dra/plugin-pod';
import {
  DraContainerSettings,
  DraDeviceClass,
  DraPluginContainer,
  DraPluginInitContainer,
  DraPluginToleration,
  DraServingSettings,
} from './dra/plugin-props';
import { pluginRules, WORKLOAD_RULES } from './dra/plugin-rules';
import { deviceClassesOf, pluginProps, selectorOf } from './dra/plugin-schema';
import { addGrant } from './rbac';
import { PolicyProps, ServiceAccountName, SubjectProvider } from './types';

/** The container settings are those of the main container. */
export interface DraKubeletPluginProps
  extends PolicyProps, DraKubeletPluginWrites, DraContainerSettings, DraServingSettings {
  /** Where the DaemonSet runs. The namespace must exist, and admit pods with host paths. */
  readonly namespace: string;
  /** The plugin's image. */
  readonly image: string;
  /**
   * An existing ServiceAccount in `namespace`, which nothing else uses. It gets the plugin's RBAC and policies.
   * @default - a new ServiceAccount called `name`
   */
  readonly serviceAccount?: ServiceAccountName | SubjectProvider;
  /**
   * Adds DeviceClasses. `true` adds one for each driver, named after it.
   * @default false
   */
  readonly deviceClass?: boolean | DraDeviceClass | readonly DraDeviceClass[];
  /**
   * Containers that run to their end before the plugin starts, such as one that waits for the GPU driver.
   * @default - none
   */
  readonly initContainers?: readonly DraPluginInitContainer[];
  /**
   * More containers, such as the plugin of a second driver.
   * @default - none
   */
  readonly extraContainers?: readonly DraPluginContainer[];
  /**
   * The kubelet's `--root-dir`. Tell the plugin too, in `args` or `env`.
   * @default '/var/lib/kubelet'
   */
  readonly kubeletRoot?: string;
  /**
   * Where the container runtime reads CDI files.
   * @default '/var/run/cdi'
   */
  readonly cdiRoot?: string;
  /**
   * Labels that a node must have to run the plugin.
   * @default - every node
   */
  readonly nodeSelector?: Readonly<Record<string, string>>;
  /**
   * The pods' affinity, for a choice of nodes that `nodeSelector` cannot express.
   * @default - none
   */
  readonly affinity?: Affinity;
  /**
   * Taints that the plugin tolerates.
   * @default - those that every DaemonSet does
   */
  readonly tolerations?: readonly DraPluginToleration[];
  /**
   * The pods' priority class.
   * @default 'system-node-critical'
   */
  readonly priorityClassName?: string;
  /**
   * Names of Secrets for pulling the image.
   * @default - none
   */
  readonly imagePullSecrets?: readonly string[];
}

/** A DRA driver's kubelet plugin: its DaemonSet, ServiceAccount, least RBAC, and policies that confine it to its node. */
export class DraKubeletPlugin extends Construct {
  /** The ServiceAccount that the pods run as. */
  readonly serviceAccount: ServiceAccountName;
  /** The labels that select the pods. */
  readonly podLabels: Readonly<Record<string, string>>;
  /** The DaemonSet, for `addJsonPatch`. */
  readonly daemonSet: ApiObject;
  /** The name of the first DeviceClass, if there is one. */
  readonly deviceClassName?: string;

  constructor(scope: Construct, id: string, props: DraKubeletPluginProps) {
    super(scope, id);
    const valid = validProps('DraKubeletPlugin', this, pluginProps, props);
    const { name, namespace, labels } = valid;
    const metadata = { name, namespace, labels };
    this.serviceAccount = valid.serviceAccount ?? { name, namespace };
    this.podLabels = selectorOf(valid);

    // The policies come first, for tools that apply objects in order.
    confinePlugin(this, valid, this.serviceAccount);
    if (!valid.serviceAccount) new ManifestObject(this, 'account', KubeServiceAccount.manifest({ metadata }));
    const subjects = [{ kind: 'ServiceAccount' as const, ...this.serviceAccount }];
    addGrant(this, { name, labels, subjects }, pluginRules(valid));
    if (valid.workloads) addGrant(new Construct(this, 'workloads'), { ...metadata, subjects }, WORKLOAD_RULES);

    const template = {
      metadata: { labels: { ...labels, ...this.podLabels } },
      spec: pluginPod(valid, this.serviceAccount.name) as PodSpec,
    };
    const spec = { selector: { matchLabels: this.podLabels }, template };
    this.daemonSet = new ManifestObject(this, 'daemon-set', KubeDaemonSet.manifest({ metadata, spec }));

    const classes = deviceClassesOf(valid);
    this.deviceClassName = classes[0]?.name;
    classes.forEach(({ name, driverName, selectors }, index) => {
      const expressions = [`device.driver == ${quote(driverName)}`, ...selectors];
      const manifest = KubeDeviceClass.manifest({
        metadata: { name, labels },
        spec: { selectors: expressions.map((expression) => ({ cel: { expression } })) },
      });
      const id = index === 0 ? 'device-class' : `device-class-${index}`;
      new ManifestObject(this, id, { ...manifest, apiVersion: draApiVersion(valid.kubeVersion) });
    });
  }
}
