import type { CheckIndex } from '../../checks/check-index';
import { callsOf, extenderBehind } from '../../checks/hami/calls';
import { AdmissionPolicy, isEnforced, policiesFor } from '../../checks/links/admission';
import { Call, formatAddress } from '../../checks/links/calls';
import { policiesOn } from '../../checks/links/network';
import { portsOf } from '../../checks/links/services';
import { rbacOf } from '../../manifest/rbac';
import type { ObjectRef } from '../../manifest/resource';
import { Workload, workloadsOf } from '../../manifest/workload';
import { Graph, Node } from './graph';

/** Follows the same links as the checks do: who calls whom, on which port, as which account, through which policy. */
export function trace(index: CheckIndex): Graph {
  const tracer = new Tracer(index);
  for (const call of callsOf(index)) tracer.call(call);
  tracer.services();
  for (const workload of workloadsOf(index)) tracer.apiAccess(workload);
  return tracer.graph;
}

class Tracer {
  readonly graph = new Graph();
  private readonly severalNamespaces: boolean;

  constructor(private readonly index: CheckIndex) {
    const drawn = [...workloadsOf(index), ...index.all('Service')];
    this.severalNamespaces = new Set(drawn.map(({ namespace }) => namespace)).size > 1;
  }

  call(call: Call): void {
    const { caller, entry, address, serviceRef, service = serviceRef, backends, purpose } = call;
    const from = typeof caller === 'string' ? this.outside(caller) : this.workload(caller.workload);
    const failurePolicy = entry.get('failurePolicy').text === 'Ignore' ? 'Ignore' : 'Fail';
    const lines = [
      `${purpose === 'extender' ? 'filter, bind' : purpose} ${address ? `:${address.port}` : '(no port)'}`,
      ...(purpose === 'webhook' ? [`${entry.get('name').text ?? ''}: ${failurePolicy}`] : []),
      ...(purpose === 'refit' && typeof caller !== 'string' ? [`as ${caller.workload.account.name}`] : []),
    ];
    const trusted =
      purpose === 'refit'
        ? ['namespace', 'service-account'].map((end) => extenderBehind(call)?.flag(`device-plugin-${end}`)?.at)
        : [];
    const targets = service ? [this.service(service)] : backends.map(({ workload }) => this.workload(workload));
    const elsewhere = (): Node => this.outside(address ? formatAddress(address) : (call.at.text ?? 'nothing'));
    for (const to of targets.length > 0 ? targets : [elsewhere()])
      this.graph.link(from, to, lines, [entry, ...trusted]);
  }

  services(): void {
    for (const service of this.index.all('Service')) {
      const from = this.service(service);
      for (const { field, target, backends } of portsOf(this.index, service)) {
        const route = (port?: number): string =>
          `:${field.get('port').number ?? '?'} to :${port ?? target.numberOrText ?? '?'}`;
        const selector = service.get('spec', 'selector');
        if (backends.length === 0 && selector.exists)
          this.graph.link(from, this.outside('no pod'), [route()], [field, selector]);
        for (const { workload, port } of backends) {
          const policies = policiesOn(this.index, workload, 'ingress');
          const lines = [route(port), ...policies.map(({ name }) => `through NetworkPolicy ${name}`)];
          this.graph.link(from, this.workload(workload), lines, [field, ...policies.map(({ root }) => root)]);
        }
      }
    }
  }

  apiAccess(workload: Workload): void {
    const { account, accountField } = workload;
    const from = this.workload(workload);
    const grants = rbacOf(this.index).grantsOf(account);
    if (grants.length === 0 && !accountField.exists) return;
    const rights = [accountField, ...grants.flatMap(({ binding, role }) => [binding.root, role?.root])];
    const policies = policiesFor(this.index, account);
    const apiServer = this.outside('API server');
    const gate = policies.length > 0 ? this.gate(policies, account.name) : apiServer;
    this.graph.link(from, gate, [`as ${account.name}`], rights);
    if (gate === apiServer) return;
    const parts = policies.flatMap(({ resource, bindings }) => [resource, ...bindings].map(({ root }) => root));
    this.graph.link(gate, apiServer, [], parts);
  }

  private gate(policies: readonly AdmissionPolicy[], accountName: string): Node {
    const names = policies.map((policy) => `${policy.resource.name}${isEnforced(policy) ? '' : ' (not enforced)'}`);
    return this.graph.node(`policies ${names.join()}`, 'policy', [
      'Admission policies',
      ...names.map((name) => name.replace(`${accountName}-`, '...')),
    ]);
  }

  private outside(name: string): Node {
    return this.graph.node(`outside ${name}`, 'outside', [name]);
  }

  private workload({ resource }: Workload): Node {
    return this.graph.node(resource, 'workload', this.title(resource));
  }

  private service(service: ObjectRef): Node {
    const isHere = this.index.has('Service', service.name, service.namespace);
    return this.graph.node(service, 'service', [...this.title(service), ...(isHere ? [] : ['(not in the input)'])]);
  }

  private title({ kind, name, namespace }: ObjectRef): string[] {
    return [kind, this.severalNamespaces && namespace ? `${namespace}/${name}` : name];
  }
}
