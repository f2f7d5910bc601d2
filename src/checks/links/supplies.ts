import type { Field } from '../../manifest/field';
import { NamespacedMap } from '../../manifest/namespaced-map';
import { ObjectIndex } from '../../manifest/object-index';
import type { ObjectRef, Resource } from '../../manifest/resource';
import type { Container } from '../../manifest/workload';
import { memoize } from '../../util/maps';
import { certgenKey, certgenSecret, certgensOf } from './certgen';

/** What makes a Secret or a ConfigMap, and as much as it shows of the contents. */
export interface Supply {
  readonly maker: 'object' | 'certgen' | 'cert-manager' | 'elsewhere';
  /** The field that names it. Absent for a declared external object. */
  readonly at?: Field;
  /** Absent when they cannot be known. */
  readonly keys?: readonly string[];
  /** The names that its certificate will be issued for. */
  readonly hosts?: { readonly names: readonly string[]; readonly at: Field };
  /** For certgen, whose flags name the keys. */
  readonly certgen?: Container;
}

/** Every namespace is given these. */
const AUTOMATIC_CONFIG_MAPS = ['kube-root-ca.crt', 'openshift-service-ca.crt'];
const TLS_KEYS = ['tls.crt', 'tls.key'];

export function issuerOf(index: ObjectIndex, certificate: Resource): Resource | undefined {
  const reference = certificate.get('spec', 'issuerRef');
  const name = reference.get('name').text;
  return reference.get('kind').text === 'ClusterIssuer'
    ? index.find('ClusterIssuer', name)
    : index.find('Issuer', name, certificate.namespace);
}

const makersOf = memoize((index: ObjectIndex) => {
  const makers = new NamespacedMap<Supply>();
  for (const certgen of certgensOf(index, 'create')) {
    const [secret, host] = [certgenSecret(certgen), certgen.flag('host')];
    if (!secret) continue;
    makers.add(secret.namespace, `Secret/${secret.name}`, {
      maker: 'certgen',
      at: certgen.flag('secret-name')?.at,
      keys: (['ca', 'cert', 'key'] as const).map((part) => certgenKey(certgen, part)),
      hosts: host?.value === undefined ? undefined : { names: host.value.split(','), at: host.at },
      certgen,
    });
  }
  for (const certificate of index.all('Certificate')) {
    const spec = certificate.get('spec');
    const hasMoreKeys = spec.get('keystores').exists || spec.get('additionalOutputFormats').exists;
    const isPublic = issuerOf(index, certificate)?.get('spec', 'acme').exists;
    makers.add(certificate.namespace, `Secret/${spec.get('secretName').text}`, {
      maker: 'cert-manager',
      at: spec.get('secretName'),
      keys: hasMoreKeys ? undefined : [...TLS_KEYS, ...(isPublic ? [] : ['ca.crt'])],
      hosts: { names: [...spec.get('dnsNames').texts, ...spec.get('ipAddresses').texts], at: spec.get('dnsNames') },
    });
  }
  for (const resource of index.resources) {
    const made = madeByController(resource);
    if (made?.at.text)
      makers.add(resource.namespace, `${made.kind}/${made.at.text}`, { maker: 'elsewhere', at: made.at });
  }
  return makers;
});

/** The well-known controllers that turn one object into a Secret or a ConfigMap. */
function madeByController(resource: Resource): { kind: string; at: Field } | undefined {
  const own = resource.get('metadata', 'name');
  switch (`${resource.group}/${resource.kind}`) {
    case 'external-secrets.io/ExternalSecret': {
      const target = resource.get('spec', 'target', 'name');
      return { kind: 'Secret', at: target.exists ? target : own };
    }
    case 'bitnami.com/SealedSecret':
      return { kind: 'Secret', at: own };
    case 'trust.cert-manager.io/Bundle':
      return { kind: resource.get('spec', 'target', 'configMap').exists ? 'ConfigMap' : 'Secret', at: own };
    case '/Service':
      return { kind: 'Secret', at: resource.annotation('service.beta.openshift.io/serving-cert-secret-name') };
    default:
      return undefined;
  }
}

export function keysOf(object: Resource): string[] {
  return ['data', 'stringData', 'binaryData'].flatMap((field) => object.get(field).keys);
}

/** What supplies a Secret or a ConfigMap, if anything does. */
export function supplyOf(index: ObjectIndex, { kind, name, namespace }: ObjectRef): Supply | undefined {
  const known = kind === 'Secret' ? 'Secret' : 'ConfigMap';
  const object = index.find(known, name, namespace);
  const keys = object ? keysOf(object) : [];
  const [made] = makersOf(index).get(namespace, `${known}/${name}`);
  // certgen never touches a Secret that exists, while the others keep theirs up to date.
  if (made && !(made.maker === 'certgen' && keys.length > 0)) return made;
  // An empty object is a placeholder that some controller fills.
  if (object) return { maker: 'object', at: object.get('metadata', 'name'), keys: keys.length > 0 ? keys : undefined };
  const isAutomatic = known === 'ConfigMap' && AUTOMATIC_CONFIG_MAPS.includes(name);
  return isAutomatic || index.isExternal(known, name, namespace) ? { maker: 'elsewhere' } : undefined;
}

/** The text under one key of a Secret that is among the objects. */
export function secretText(secret: Resource | undefined, key: string): string | undefined {
  const encoded = secret?.get('data', key).text;
  return secret?.get('stringData', key).text ?? (encoded && Buffer.from(encoded, 'base64').toString());
}
