// The labels and annotations that HAMi believes. Unlike a pod's spec they can be changed later, and by several routes.
import { userNameOf } from '../../manifest/rbac';
import { Check, noneOf, Policy } from '../../policies/admission-policy';
import { Cel, fieldOr, isListed, listOf, quote, rarelyChangedKeys, text } from '../../policies/cel';
import { unique, valueAt } from '../../util/data';
import { when } from '../common/objects';
import { WEBHOOK_OPT_OUT } from '../names';
import type { Installation } from './needs';
import type { Tenants } from './resolve';
import { VENDOR_GUARDS } from './vendors';

/** It is a label too, by which HAMi's monitor finds the pods of its node. */
const BOOKED_NODE = 'hami.io/vgpu-node';
const BOOKINGS = [
  BOOKED_NODE,
  'hami.io/vgpu-time',
  'hami.io/bind-time',
  'hami.io/bind-phase',
  'hami.io/vgpu-mig-allocations',
  'hami.io/kunlun-allocated',
];
/** Each vendor and chip has such a pair, as in hami.io/vgpu-devices-allocated. */
const DEVICE_BOOKING = '^hami[.]io/.+-devices-(allocated|to-allocate)$';

/** NVIDIA's NRI plugin, and its runtime in CDI mode, give a container the devices that such an annotation names. */
const CDI_CHECK = noneOf(
  'cdiDevices',
  "variables.annotationsChanged.filter(k, k.contains('cdi.k8s.io/') && k in variables.annotations && variables.annotations[k].contains('nvidia.com/'))",
  (key) => text`set the annotation ${key} on a pod in ${'request.namespace'}`,
  'The runtime can read it as a request for a card. Remove the annotation, and ask for cards under resources.limits.',
);

export function metadataPolicy(installation: Installation, tenants: Tenants): Policy {
  const maps = (['labels', 'annotations'] as const).flatMap((map) => {
    const [before, after] = [`variables.${map}Before`, `variables.${map}`];
    return [
      [`${map}Before`, `request.operation == 'CREATE' ? {} : ${fieldOr('oldObject', `metadata.${map}`, '{}')}`],
      [map, fieldOr('object', `metadata.${map}`, '{}')],
      [`${map}Changed`, rarelyChangedKeys(before, after)],
    ];
  });
  return {
    suffix: 'metadata',
    requests: [
      // The API server copies a Binding's annotations and labels to its pod.
      { groups: [''], resources: ['pods', 'pods/binding', 'bindings'], operations: ['CREATE'] },
      { groups: [''], resources: ['pods', 'pods/status'], operations: ['UPDATE'] },
    ],
    variables: Object.fromEntries(maps),
    checks: [
      refuseValue(
        'labels',
        WEBHOOK_OPT_OUT.key,
        `== ${quote(WEBHOOK_OPT_OUT.value)}`,
        "A tenant's pod may not skip HAMi's webhook. Remove the label.",
      ),
      ...overrideChecks(installation),
      ...when(installation.devices.nvidia, CDI_CHECK),
      bookingCheck(installation, tenants),
    ],
  };
}

/** A pod that had the value before keeps it, and can still be updated. */
function refuseValue(map: 'labels' | 'annotations', key: string, comparison: Cel, remedy: string): Check {
  const [isChanged, isSet] = [`${map}Changed`, map].map((variable) => `${quote(key)} in variables.${variable}`);
  return {
    holds: `!(${isChanged} && ${isSet} && variables.${map}[${quote(key)}] ${comparison})`,
    attempt: text`${quote(`set the ${map.slice(0, -1)} ${key}`)} on a pod in ${'request.namespace'}`,
    remedy,
  };
}

/** From HAMi 2.11, a pod can switch these two protections of the install off for itself. */
function overrideChecks({ devices }: Installation): Check[] {
  const overwritesEnv = ['nvidia', 'vnpus'].some((name) => valueAt(devices.config, [name, 'overwriteEnv']) === true);
  const shows = 'It lets a container see devices that it does not ask for. Remove the annotation.';
  return [
    ...when(
      overwritesEnv,
      refuseValue('annotations', 'hami.io/overwrite-env', "!= 'true'", shows),
      refuseValue('annotations', 'hami.io/overwrite-env-containers', "!= ''", shows),
    ),
    ...when(
      devices.nvidia?.limitDelivery === 'file',
      refuseValue(
        'annotations',
        'hami.io/limit-delivery',
        "!= 'file'",
        'It leaves processes that start without the environment unlimited. Remove the annotation.',
      ),
    ),
  ];
}

function bookingCheck({ scheduler, agents, namespace }: Installation, tenants: Tenants): Check {
  const own = [scheduler.account.name, scheduler.pluginAccountName, ...agents.map(({ account }) => account.name)];
  const trusted = unique(
    [...own.map((name) => ({ name, namespace })), ...tenants.trustedServiceAccounts].map(userNameOf),
  );
  const ofVendors = tenants.resources.flatMap(({ vendor, config }) => [
    ...(VENDOR_GUARDS[vendor].bookings ?? []),
    ...when(vendor === 'ascend', `huawei.com/${String(config['commonWord'])}`),
  ]);
  const isBooking = `${isListed('k', unique([...BOOKINGS, ...ofVendors]))} || k.startsWith('hami.io/') && k.matches(${quote(DEVICE_BOOKING)})`;
  const changed =
    `variables.annotationsChanged.map(k, ${isBooking}, 'annotation ' + k) + ` +
    `variables.labelsChanged.map(k, k == ${quote(BOOKED_NODE)}, 'label ' + k)`;
  return noneOf(
    'bookings',
    `request.userInfo.username in ${listOf(trusted)} ? [] : ${changed}`,
    (first) => text`write the ${first} of a pod in ${'request.namespace'}`,
    "HAMi records there what it booked. Leave it out of a new pod, and as it is in an update. For a vendor's device plugin, add its ServiceAccount to tenants.trustedServiceAccounts.",
  );
}
