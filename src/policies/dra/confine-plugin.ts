import { Construct } from 'constructs';
import { KUBE_SINCE } from '../../manifest/kube-version';
import { Refuse } from '../../settings/kubernetes-schemas';
import * as is from '../../settings/schemas';
import { confine } from '../node/confine';
import { agentFields, checkCustomResources } from '../node/schema';
import { NodeAgentWrites } from '../node/writes';
import { driverNames, policyFields, ValidPolicyProps } from '../schemas';
import { ServiceAccountName } from '../types';
import { DRA_GROUP } from './api';
import { CLAIM_STATUS_UPDATES, ownClaimsPolicy } from './own-claims';
import { ownSlicesPolicy, SLICE_WRITES } from './own-slices';

/** The checked props that DraKubeletPlugin and DraKubeletPluginPolicy share. */
export interface DriverProps extends ValidPolicyProps, NodeAgentWrites {
  readonly driverName: readonly string[];
  readonly deviceStatus?: boolean;
  readonly restrictPoolNames?: boolean;
}

export const driverFields: is.Fields<DriverProps> = {
  ...policyFields(KUBE_SINCE.draV1alpha3, 'a driver that publishes its own ResourceSlices needs'),
  ...agentFields,
  driverName: driverNames,
  deviceStatus: is.boolean,
  restrictPoolNames: is.boolean,
};

export function checkDriver(props: DriverProps, refuse: Refuse): void {
  checkCustomResources(props, refuse);
  if (props.deviceStatus && props.kubeVersion < KUBE_SINCE.draDeviceStatus) {
    const message = `Claims have no device status before Kubernetes 1.${KUBE_SINCE.draDeviceStatus}. Upgrade, or remove it.`;
    refuse(['deviceStatus'], message);
  }
}

/** Confines the plugin as a node agent. Of the DRA API, it may write only its slices and its devices' status. */
export function confinePlugin(scope: Construct, props: DriverProps, serviceAccount: ServiceAccountName): void {
  const slices = ownSlicesPolicy(props.driverName, props.restrictPoolNames ?? false);
  const claims = props.kubeVersion >= KUBE_SINCE.draGranularStatus ? 'server' : ownClaimsPolicy(props.driverName);
  confine(
    scope,
    { ...props, serviceAccount },
    {
      guarded: [{ groups: [DRA_GROUP], resources: ['*/*'], operations: ['*'] }],
      openings: [
        { prop: 'driverName', requests: SLICE_WRITES, judge: slices },
        { prop: 'deviceStatus', requests: CLAIM_STATUS_UPDATES, judge: props.deviceStatus ? claims : undefined },
      ],
    },
  );
}
