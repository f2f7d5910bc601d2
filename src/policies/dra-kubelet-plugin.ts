import { ApiObject } from 'cdk8s';
import { Construct } from 'constructs';
import { KubeDaemonSet, KubeDeviceClass, KubeServiceAccount } from '../../imports/k8s';
import { ManifestObject } from '../kube/objects';
import { quote } from './cel';
import { DraKubeletPluginWrites } from './dra-kubelet-plugin-policy';
import { draApiVersion } from './dra/api';
import { confinePlugin } from './dra/confine-plugin';
import { pluginPod } from './dra/plugin-pod';
import { pluginRules, WORKLOAD_RULES } from './dra/plugin-rules';
import { PLUGIN_PROPS, selectorOf } from './dra/plugin-schema';
import { addGrant } from './rbac';
import { PolicyProps, ServiceAccountName, SubjectProvider } from './types';
import { validate } from './validate';

export interface DraDeviceClass {
  /**
   * The name by which claims ask for the class.
   * @default - the driver's name
   */
  readonly name?: string;
  /**
   * CEL expressions that a device must meet, besides being this driver's.
   * @default - none
   */
  readonly selectors?: readonly string[];
}

export interface DraPluginHostPath {
  /** The path on the node. */
  readonly path: string;
  /**
   * The path in the container.
   * @default - the same path
   */
  readonly mountPath?: string;
  /**
   * Whether the mount is read-only.
   * @default true
   */
  readonly readOnly?: boolean;
}

export interface DraPluginResources {
  /**
   * Such as `{ cpu: '50m' }`.
   * @default - none
   */
  readonly requests?: Readonly<Record<string, string>>;
  /**
   * Such as `{ memory: '128Mi' }`.
   * @default - none
   */
  readonly limits?: Readonly<Record<string, string>>;
}

/** As in a pod's spec. */
export interface DraPluginToleration {
  /**
   * The taint's key.
   * @default - any key, with the operator `Exists`
   */
  readonly key?: string;
  /**
   * Whether the taint's value must match.
   * @default 'Equal'
   */
  readonly operator?: 'Exists' | 'Equal';
  /**
   * The taint's value.
   * @default ''
   */
  readonly value?: string;
  /**
   * The taint's effect.
   * @default - any effect
   */
  readonly effect?: 'NoSchedule' | 'PreferNoSchedule' | 'NoExecute';
  /**
   * How long the pod stays on a node with a `NoExecute` taint.
   * @default - for ever
   */
  readonly tolerationSeconds?: number;
}

export interface DraKubeletPluginProps extends PolicyProps, DraKubeletPluginWrites {
  /** Where the DaemonSet runs. The namespace must exist, and admit pods with host paths. */
  readonly namespace: string;
  /** The plugin's image. */
  readonly image: string;
  /**
   * An existing account in `namespace`, which nothing else uses. It gets the plugin's RBAC and policies.
   * @default - a new account called `name`
   */
  readonly serviceAccount?: ServiceAccountName | SubjectProvider;
  /**
   * Adds a DeviceClass for the driver's devices.
   * @default false
   */
  readonly deviceClass?: boolean | DraDeviceClass;
  /**
   * The container's command.
   * @default - the image's
   */
  readonly command?: readonly string[];
  /**
   * The container's arguments.
   * @default - the image's
   */
  readonly args?: readonly string[];
  /**
   * Environment variables, besides `NODE_NAME`, `NAMESPACE` and `POD_UID`.
   * @default - none
   */
  readonly env?: Readonly<Record<string, string>>;
  /**
   * The container's requests and limits.
   * @default - none
   */
  readonly resources?: DraPluginResources;
  /**
   * Whether the container is privileged, as it must be to open most devices.
   * @default false, which is root without capabilities
   */
  readonly privileged?: boolean;
  /**
   * Paths of the node to mount, besides the kubelet's plugin directories and `cdiRoot`.
   * @default - none
   */
  readonly hostPaths?: readonly DraPluginHostPath[];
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

/** A DRA driver's kubelet plugin: its DaemonSet, account, least RBAC, and policies that confine it to its node. */
export class DraKubeletPlugin extends Construct {
  /** The account that the pods run as. */
  readonly serviceAccount: ServiceAccountName;
  /** The labels that select the pods. */
  readonly podLabels: Readonly<Record<string, string>>;
  /** The DaemonSet, for `addJsonPatch`. */
  readonly daemonSet: ApiObject;
  /** The name of the DeviceClass, if there is one. */
  readonly deviceClassName?: string;

  constructor(scope: Construct, id: string, props: DraKubeletPluginProps) {
    super(scope, id);
    const valid = validate('DraKubeletPlugin', this, PLUGIN_PROPS, props);
    const { name, namespace, labels, driverName, deviceClass } = valid;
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
      spec: pluginPod(valid, this.serviceAccount.name),
    };
    const spec = { selector: { matchLabels: this.podLabels }, template };
    this.daemonSet = new ManifestObject(this, 'daemon-set', KubeDaemonSet.manifest({ metadata, spec }));

    if (deviceClass) {
      const classes = driverName.map((driver) => ({ driver, name: deviceClass.name ?? driver }));
      this.deviceClassName = classes[0]?.name;
      classes.forEach(({ driver, name }, index) => {
        const expressions = [`device.driver == ${quote(driver)}`, ...(deviceClass.selectors ?? [])];
        const manifest = KubeDeviceClass.manifest({
          metadata: { name, labels },
          spec: { selectors: expressions.map((expression) => ({ cel: { expression } })) },
        });
        const id = index === 0 ? 'device-class' : `device-class-${index}`;
        new ManifestObject(this, id, { ...manifest, apiVersion: draApiVersion(valid.kubeVersion) });
      });
    }
  }
}
