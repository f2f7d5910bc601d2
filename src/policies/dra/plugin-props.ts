// The parts of DraKubeletPluginProps.
import { Resources } from '../../settings/kubernetes-types';

export interface DraDeviceClass {
  /**
   * The name by which claims ask for the class.
   * @default - the driver's name
   */
  readonly name?: string;
  /**
   * The driver whose devices it selects. Required if the plugin serves several.
   * @default - the plugin's only driver
   */
  readonly driverName?: string;
  /**
   * CEL expressions that a device must meet, besides being this driver's.
   * @default - none
   */
  readonly selectors?: readonly string[];
}

/** Whether mounts that are made later under a path reach the container, or both it and the node. */
export type DraMountPropagation = 'None' | 'HostToContainer' | 'Bidirectional';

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
  /**
   * `HostToContainer` shows a driver that is mounted after the pod has started. `Bidirectional` needs `privileged`.
   * @default 'None'
   */
  readonly mountPropagation?: DraMountPropagation;
}

export interface DraPluginResources {
  /**
   * Such as `{ cpu: '50m' }` or `{ cpu: 1 }`. A request may not exceed its limit.
   * @default - none
   */
  readonly requests?: Resources['requests'];
  /**
   * Such as `{ memory: '128Mi' }`.
   * @default - none
   */
  readonly limits?: Resources['limits'];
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

/** A port that a container listens on. */
export interface DraPluginPort {
  /** The port's number. */
  readonly containerPort: number;
  /**
   * A name for Services, PodMonitors and probes to use.
   * @default - none
   */
  readonly name?: string;
  /**
   * The port's protocol.
   * @default 'TCP'
   */
  readonly protocol?: 'TCP' | 'UDP' | 'SCTP';
}

/** As in a pod's spec. Give exactly one of `grpc`, `httpGet`, `tcpSocket` and `exec`. */
export interface DraPluginProbe {
  /**
   * Calls gRPC's health service, as `{ port: 51515, service: 'liveness' }`.
   * @default - none
   */
  readonly grpc?: { readonly port: number; readonly service?: string };
  /**
   * Requests a path. The port is a number, or the name of one of the container's `ports`.
   * @default - none
   */
  readonly httpGet?: { readonly port: number | string; readonly path?: string; readonly scheme?: 'HTTP' | 'HTTPS' };
  /**
   * Opens a connection. The port is as for `httpGet`.
   * @default - none
   */
  readonly tcpSocket?: { readonly port: number | string };
  /**
   * Runs a command in the container.
   * @default - none
   */
  readonly exec?: { readonly command: readonly string[] };
  /**
   * How long after the container's start the first probe runs.
   * @default 0
   */
  readonly initialDelaySeconds?: number;
  /**
   * The time between probes.
   * @default 10
   */
  readonly periodSeconds?: number;
  /**
   * How long one probe may take.
   * @default 1
   */
  readonly timeoutSeconds?: number;
  /**
   * How many probes in a row must fail.
   * @default 3
   */
  readonly failureThreshold?: number;
}

/** What every container of the plugin's pod takes. */
export interface DraContainerSettings {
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
   * The propagation of the plugin's own directories, for a driver that mounts something in them.
   * @default 'None'
   */
  readonly pluginMountPropagation?: DraMountPropagation;
}

/** What a container takes that keeps running. */
export interface DraServingSettings {
  /**
   * The ports that the container listens on.
   * @default - none
   */
  readonly ports?: readonly DraPluginPort[];
  /**
   * Holds the other probes back until it passes.
   * @default - none
   */
  readonly startupProbe?: DraPluginProbe;
  /**
   * Restarts the container when it fails.
   * @default - none
   */
  readonly livenessProbe?: DraPluginProbe;
  /**
   * Holds a rollout back until it passes.
   * @default - none
   */
  readonly readinessProbe?: DraPluginProbe;
}

/** An init container. It gets the plugin's directories and its variables from the pod, and inherits no other prop. */
export interface DraPluginInitContainer extends DraContainerSettings {
  /** The container's name. The main container is called `plugin`. */
  readonly name: string;
  /**
   * The container's image.
   * @default - the plugin's
   */
  readonly image?: string;
}

/** A container beside the main one, such as the plugin of a second driver. */
export interface DraPluginContainer extends DraPluginInitContainer, DraServingSettings {}
