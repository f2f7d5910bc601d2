// Kinds that other projects define, with only the fields that we set.
import type { ApiObjectProps } from 'cdk8s';
import type { Kind } from './objects';

function kind<Props>(apiVersion: string, name: string): Kind<Props> {
  return { manifest: (props): ApiObjectProps => ({ apiVersion, kind: name, ...props }) };
}

export const Issuer = kind<{ spec: { selfSigned: object } | { ca: { secretName: string } } }>(
  'cert-manager.io/v1',
  'Issuer',
);

export const Certificate = kind<{
  spec: {
    secretName: string;
    issuerRef: { name: string; kind?: string; group?: string };
    isCA?: boolean;
    commonName?: string;
    duration?: string;
    dnsNames?: string[];
    ipAddresses?: string[];
    privateKey?: { rotationPolicy: 'Never' | 'Always' };
  };
}>('cert-manager.io/v1', 'Certificate');

export const ServiceMonitor = kind<{
  spec: {
    selector: { matchLabels: Record<string, string> };
    endpoints: {
      port: string;
      path: string;
      interval?: string;
      honorLabels?: boolean;
      relabelings?: { action: string; sourceLabels: string[]; targetLabel?: string; regex?: string }[];
    }[];
  };
}>('monitoring.coreos.com/v1', 'ServiceMonitor');

export const PrometheusRule = kind<{
  spec: {
    groups: {
      name: string;
      rules: {
        alert: string;
        expr: string;
        for: string;
        labels: Record<string, string>;
        annotations: Record<string, string>;
      }[];
    }[];
  };
}>('monitoring.coreos.com/v1', 'PrometheusRule');

type RunAsAny = { type: 'RunAsAny' };

export const SecurityContextConstraints = kind<{
  allowPrivilegedContainer: boolean;
  allowPrivilegeEscalation: boolean;
  allowHostDirVolumePlugin: boolean;
  allowHostIPC: boolean;
  allowHostNetwork: boolean;
  allowHostPID: boolean;
  allowHostPorts: boolean;
  allowedCapabilities: string[];
  priority: number;
  defaultAddCapabilities: string[];
  requiredDropCapabilities: string[];
  readOnlyRootFilesystem: boolean;
  volumes: string[];
  seccompProfiles: string[];
  runAsUser: RunAsAny;
  seLinuxContext: RunAsAny;
  fsGroup: RunAsAny;
  supplementalGroups: RunAsAny;
}>('security.openshift.io/v1', 'SecurityContextConstraints');
