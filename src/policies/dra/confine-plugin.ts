import { Construct } from 'constructs';
import * as z from 'zod/mini';
import { KUBE_SINCE } from '../../manifest/kube-version';
import { confine } from '../node/confine';
import { NODE_AGENT_PROPS, POLICY_NAMES_FIT } from '../node/schema';
import { ServiceAccountName } from '../types';
import { driverName, kubeMinor } from '../validate';
import { DRA_GROUP } from './api';
import { CLAIM_STATUS_UPDATES, ownClaimsPolicy } from './own-claims';
import { ownSlicesPolicy, SLICE_WRITES } from './own-slices';

/** The props that DraKubeletPlugin and DraKubeletPluginPolicy share. */
export const DRIVER_PROPS = z
  .strictObject({
    ...NODE_AGENT_PROPS,
    kubeVersion: kubeMinor(KUBE_SINCE.draV1alpha3, 'a driver that publishes its own ResourceSlices needs'),
    driverName,
    deviceStatus: z._default(z.boolean(), false),
    restrictPoolNames: z._default(z.boolean(), false),
  })
  .check(
    POLICY_NAMES_FIT,
    z.refine(({ deviceStatus, kubeVersion }) => !deviceStatus || kubeVersion >= KUBE_SINCE.draDeviceStatus, {
      path: ['deviceStatus'],
      error: `is true, but claims have no device status before Kubernetes 1.${KUBE_SINCE.draDeviceStatus}. Upgrade, or remove it.`,
    }),
  );

export type DriverProps = z.output<typeof DRIVER_PROPS>;

/** Confines the plugin as a node agent. Of the DRA API, it may write only its slices and its devices' status. */
export function confinePlugin(scope: Construct, props: DriverProps, serviceAccount: ServiceAccountName): void {
  const slices = ownSlicesPolicy(props.driverName, props.restrictPoolNames);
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
