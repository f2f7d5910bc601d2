import { Construct } from 'constructs';
import { rules } from '../settings/kubernetes-schemas';
import * as is from '../settings/schemas';
import { validProps } from '../settings/validate';
import { checkDriver, confinePlugin, driverFields, DriverProps } from './dra/confine-plugin';
import { NodeAgentWrites } from './node/writes';
import { serviceAccount } from './schemas';
import { PolicyProps, ServiceAccountName, SubjectProvider } from './types';

/** The writes that a DRA driver's kubelet plugin keeps. */
export interface DraKubeletPluginWrites extends NodeAgentWrites {
  /**
   * The driver's name, such as `gpu.example.com`, or a list if one ServiceAccount serves several drivers.
   * It may write their ResourceSlices for its own node.
   */
  readonly driverName: string | readonly string[];
  /**
   * Whether it may write `status.devices` for its own devices, on claims that are allocated to its node.
   * @default false
   */
  readonly deviceStatus?: boolean;
  /**
   * Whether its pools must be called `NODE` or `NODE/anything`, so that it cannot shadow another node's pool.
   * @default false, since not every driver names its pools so
   */
  readonly restrictPoolNames?: boolean;
}

export interface DraKubeletPluginPolicyProps extends PolicyProps, DraKubeletPluginWrites {
  /** The ServiceAccount that the plugin's pods run as. The driver's controller, if it has one, needs another. */
  readonly serviceAccount: ServiceAccountName | SubjectProvider;
}

const PROPS = rules(
  is.object<DriverProps & { serviceAccount: ServiceAccountName }>({ ...driverFields, serviceAccount }, [
    'name',
    'kubeVersion',
    'driverName',
    'serviceAccount',
  ]),
  checkDriver,
);

/** DraKubeletPlugin's policies alone, for a driver that is installed some other way. Includes NodeAgentPolicy's. */
export class DraKubeletPluginPolicy extends Construct {
  /** The ServiceAccount that is confined. */
  readonly serviceAccount: ServiceAccountName;

  constructor(scope: Construct, id: string, props: DraKubeletPluginPolicyProps) {
    super(scope, id);
    const valid = validProps('DraKubeletPluginPolicy', this, PROPS, props);
    this.serviceAccount = valid.serviceAccount;
    confinePlugin(this, valid, valid.serviceAccount);
  }
}
