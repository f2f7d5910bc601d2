import type { IServiceAccount, Pods } from 'cdk8s-plus-28';
import { Construct } from 'constructs';
import type { Installation } from '../../model/installation';
import type { Component } from '../../model/names';
import type { StringMap } from '../../settings/kubernetes-types';
import type { Account } from '../../model/resolve/workload';
import type { HamiComponent } from '../component';
import { Objects } from './objects';
import { Identity } from './rbac';

/** cdk8s-plus takes longer to load than a whole synth, so only those who ask for its types pay for it. */
function plus(): typeof import('cdk8s-plus-28') {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  return require('cdk8s-plus-28');
}

/** A component that runs pods under an account of its own. */
export abstract class Workload extends Construct implements HamiComponent {
  readonly name: string;
  readonly namespace: string;
  readonly serviceAccountName: string;
  readonly podLabels: StringMap;
  protected readonly objects: Objects;
  protected readonly identity: Identity;
  private account?: IServiceAccount;
  private pods?: Pods;

  constructor(scope: Construct, component: Component, installation: Installation, account: Account) {
    super(scope, component);
    this.objects = new Objects(this, installation, component);
    this.identity = new Identity(this.objects, account);
    this.name = installation.names[component];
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
