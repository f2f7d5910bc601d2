// Grants for DRA's control plane. Servers before Kubernetes 1.36 accept the granular rules, and never ask for them.
import { Construct } from 'constructs';
import * as z from 'zod/mini';
import * as is from '../../settings/schemas';
import { validProps } from '../../settings/validate';
import { CLAIM_STATUS_RULE, deviceStatusRules, DRA_GROUP } from '../dra/api';
import { addGrant } from '../rbac';
import { driverNames, namedFields, subject } from '../schemas';
import { NamedProps, PlainSubject, Subject } from '../types';

export interface GrantProps extends NamedProps {
  /** Who gets the grant. */
  readonly subjects: readonly Subject[];
}

export interface DeviceStatusGrantProps extends GrantProps {
  /** The driver, or drivers, whose entries in `status.devices` they may write. */
  readonly driverName: string | readonly string[];
  /** `arbitrary` is for a controller. `associated` is for a kubelet plugin: only claims allocated to its own node. */
  readonly nodes: 'arbitrary' | 'associated';
  /**
   * Limits the grant to claims in this namespace.
   * @default - every namespace
   */
  readonly namespace?: string;
}

type ValidGrant = NamedProps & { subjects: readonly PlainSubject[] };
type ValidDeviceStatusGrant = ValidGrant &
  Pick<DeviceStatusGrantProps, 'nodes' | 'namespace'> & { driverName: readonly string[] };

const grantFields = { ...namedFields, subjects: is.nonEmptyList(subject) };
const GRANT = is.object<ValidGrant>(grantFields, ['name', 'subjects']);
const DEVICE_STATUS_PROPS = is.object<ValidDeviceStatusGrant>(
  { ...grantFields, driverName: driverNames, nodes: z.enum(['arbitrary', 'associated']), namespace: is.dnsLabel },
  ['name', 'subjects', 'driverName', 'nodes'],
);

/** Lets a scheduler allocate and reserve claims. It has no namespace, since the server checks it cluster-wide. */
export class ResourceClaimBindingGrant extends Construct {
  constructor(scope: Construct, id: string, props: GrantProps) {
    super(scope, id);
    addGrant(this, validProps('ResourceClaimBindingGrant', this, GRANT, props), [
      CLAIM_STATUS_RULE,
      { apiGroups: [DRA_GROUP], resources: ['resourceclaims/binding'], verbs: ['update', 'patch'] },
    ]);
  }
}

/** Lets a driver report the status of its devices in claims. */
export class DeviceStatusGrant extends Construct {
  constructor(scope: Construct, id: string, props: DeviceStatusGrantProps) {
    super(scope, id);
    const valid = validProps('DeviceStatusGrant', this, DEVICE_STATUS_PROPS, props);
    addGrant(this, valid, deviceStatusRules(valid.driverName, valid.nodes));
  }
}

/** Lets a reader ask how full the device pools are: it creates a request, waits for the answer and deletes it. */
export class ResourcePoolStatusGrant extends Construct {
  constructor(scope: Construct, id: string, props: GrantProps) {
    super(scope, id);
    addGrant(this, validProps('ResourcePoolStatusGrant', this, GRANT, props), [
      {
        apiGroups: [DRA_GROUP],
        resources: ['resourcepoolstatusrequests'],
        verbs: ['create', 'get', 'list', 'watch', 'delete'],
      },
    ]);
  }
}
