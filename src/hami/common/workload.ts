import type { IServiceAccount, Pods } from 'cdk8s-plus-28';
import { Construct } from 'constructs';
import type { Install } from '../component';
import type { StringMap } from '../../settings/kubernetes-types';
import type { Account } from './resolve';
import type { HamiComponent } from '../members';
import { Objects } from './objects';
import { Identity } from './rbac';

/** cdk8s-plus takes longer to load than a whole synth, so only those who ask for its types pay for it. */
function plus(): typeof import('cdk8s-plus-28') {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  return require('cdk8s-plus-28');
}

interface WorkloadIdentity {
  readonly name: string;
  /** The value of `app.kubernetes.io/component`. It is in the selector, so it can never change. */
  readonly componentLabel: string;
  readonly account: Account;
}

/** A component that runs pods under a ServiceAccount of its own. */
export abstract class WorkloadConstruct<Installation extends Install = Install>
  extends Construct
  implements HamiComponent
{
  readonly name: string;
  readonly namespace: string;
  readonly serviceAccountName: string;
  readonly podLabels: StringMap;
  protected readonly objects: Objects<Installation>;
  protected readonly identity: Identity;
  private account?: IServiceAccount;
  private pods?: Pods;

  constructor(
    scope: Construct,
    id: string,
    installation: Installation,
    { name, componentLabel, account }: WorkloadIdentity,
  ) {
    super(scope, id);
    this.objects = new Objects(this, installation, componentLabel);
    this.identity = new Identity(this.objects, account);
    this.name = name;
    this.namespace = installation.namespace;
    this.serviceAccountName = account.name;
    this.podLabels = this.objects.selector;
  }

  get serviceAccount(): IServiceAccount {
    const options = { namespaceName: this.namespace };
    return (this.account ??= plus().ServiceAccount.fromServiceAccountName(
      this,
      'Account',
      this.serviceAccountName,
      options,
    ));
  }

  get podSelector(): Pods {
    return (this.pods ??= plus().Pods.select(this, 'Pods', {
      labels: this.podLabels,
      namespaces: plus().Namespaces.select(this, 'Namespaces', { names: [this.namespace] }),
    }));
  }
}
