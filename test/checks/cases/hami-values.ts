// What HAMi's own chart renders from wrong values.
import { EXTENDER, PLUGIN, Render } from '../renders';
import { Cases, error, ON_2_10, onKubernetes, quiet, warning } from './case';

const kubeScheduler = (tag: string) => (r: Render) =>
  (r.container('kube-scheduler').image = `example.com/kube-scheduler:${tag}`);
const nodes =
  (...nodeconfig: object[]) =>
  (r: Render) =>
    (r.find('ConfigMap', 'hami-device-plugin').data['config.json'] = JSON.stringify({ nodeconfig }));
const strategy = (value: string) => (r: Render) => r.variable(PLUGIN, 'DEVICE_LIST_STRATEGY', value);

export const HAMI_VALUES: Cases = {
  'kube-scheduler-version': [
    error('too old for its config', /v1\.24\.17 cannot read .*k8s\.io\/v1,/, kubeScheduler('v1.24.17')),
    error('too new for its config', /v1\.34\.3 cannot read .*v1beta2/, (r) =>
      r.editFile('config.yaml', (config) => (config.apiVersion = 'kubescheduler.config.k8s.io/v1beta2')),
    ),
    warning('two versions behind', /2 minor versions behind/, kubeScheduler('v1.32.0'), onKubernetes('1.34')),
    warning('ahead', /newer than/, kubeScheduler('v1.35.0@sha256:00'), onKubernetes('v1.34.3-eks-1')),
    quiet('one version behind', kubeScheduler('v1.33.0'), onKubernetes('1.34')),
    quiet("the cluster's version is not known", kubeScheduler('v1.25.0')),
    quiet('a tag that is no version', kubeScheduler('latest'), onKubernetes('1.34')),
  ],
  'flag-value': [
    error('a device list strategy', /DEVICE_LIST_STRATEGY is "cdi", so the program exits/, strategy('cdi')),
    error('a MIG strategy', /--mig-strategy is "mix"/, (r) => r.flag(PLUGIN, 'mig-strategy', 'mix')),
    error('a boolean', /--leader-elect is "yes"/, (r) => r.flag(EXTENDER, 'leader-elect', 'yes')),
    error('a duration without a unit', /--node-lock-timeout is "300"/, (r) =>
      r.flag(EXTENDER, 'node-lock-timeout', 300),
    ),
    warning('a GPU policy', /"binpak", so HAMi uses another/, (r) =>
      r.flag(EXTENDER, 'gpu-scheduler-policy', 'binpak'),
    ),
    warning('a choice that a newer HAMi may have', /"cdi", which HAMi 2\.11 does not know/, (r) => {
      strategy('cdi')(r);
      r.container(PLUGIN).image = 'example.com/hami:v2.99.0';
    }),
    quiet('several strategies', strategy('envvar,cdi-cri')),
    quiet('a flag beats the variable', (r) => {
      strategy('cdi')(r);
      r.flag(PLUGIN, 'device-list-strategy', 'cdi-cri');
    }),
  ],
  'node-config': [
    error(
      'a quoted count',
      /devicesplitcount is "4", so .* drops the whole file/,
      nodes({ name: 'a', devicesplitcount: '4' }),
    ),
    error('a log level that is a number', /libcudaloglevel is 1/, nodes({ name: 'a', libcudaloglevel: 1 })),
    error('a quoted index', /filterdevices\.index\[0\]/, nodes({ name: 'a', filterdevices: { index: ['0'] } })),
    warning('a misspelt field', /does not know nodeconfig\[0\]\.splitcount/, nodes({ name: 'a', splitcount: 4 })),
    warning('a misspelt mode', /"MIG" for .*operatingmode/, nodes({ name: 'a', operatingmode: 'MIG' })),
    warning('no name', /selects no node/, nodes({ devicesplitcount: 4 })),
    warning('every node, on 2.10', /selects no node on HAMi 2\.10/, nodes({ name: '*' }), ON_2_10),
    quiet('keys in any case, and null', nodes({ Name: '*', DeviceSplitCount: 4, libcudaloglevel: null })),
  ],
};
