import { ApiObject, Cron, Size, Testing } from 'cdk8s';
import * as plus from 'cdk8s-plus-28';
import { checkManifests, GpuRequest, Hami, HamiProps, InvalidSettingsError, requestGpu, withGpu } from '../../src';
import { KUBE_VERSION } from '../support/hami';

const MAIN = { name: 'main', image: 'a/b' };
const EIGHT_GIB = { memory: Size.gibibytes(8) };
const EVERYTHING: GpuRequest = {
  ...EIGHT_GIB,
  count: 2,
  cores: 30,
  priority: 'high',
  models: ['A100', 'H100'],
  excludedModels: ['PCIe'],
  nodePolicy: 'spread',
  cardPolicy: ['binpack', 'numa'],
  sameNumaNode: true,
  numaAlignment: 'strict',
};

const install = (props: Partial<HamiProps>, chart = Testing.chart()) =>
  new Hami(chart, 'hami', { kubeVersion: KUBE_VERSION, ...props });
const limitsOf = (request: GpuRequest) => withGpu(MAIN, request).resources.limits;

describe('withGpu', () => {
  test("writes a request in HAMi's terms, which the checks accept", () => {
    const pod = withGpu(
      { apiVersion: 'v1', kind: 'Pod', metadata: { name: 'a' }, spec: { containers: [MAIN] } },
      EVERYTHING,
    );
    const limits = {
      'nvidia.com/gpu': 2,
      'nvidia.com/gpumem': 8192,
      'nvidia.com/gpucores': 30,
      'nvidia.com/priority': 0,
    };
    expect(pod.spec.containers).toEqual([{ ...MAIN, resources: { limits } }]);
    expect(pod.metadata).toEqual({
      name: 'a',
      annotations: {
        'nvidia.com/use-gputype': 'A100,H100',
        'nvidia.com/nouse-gputype': 'PCIe',
        'hami.io/node-scheduler-policy': 'spread',
        'hami.io/gpu-scheduler-policy': 'binpack,numa',
        'nvidia.com/numa-bind': 'true',
        'hami.io/numa-alignment': 'strict',
      },
    });
    expect(checkManifests([pod], { hamiVersion: '2.11' })).toEqual([]);
  });

  test("keeps a container's other resources, and leaves the original as it was", () => {
    const container = { ...MAIN, resources: { limits: { cpu: '1' }, requests: { cpu: '500m' } } };
    const before = structuredClone(container);
    expect(withGpu(container, { memoryPercentage: 25 }).resources).toEqual({
      limits: { cpu: '1', 'nvidia.com/gpu': 1, 'nvidia.com/gpumem-percentage': 25 },
      requests: { cpu: '500m' },
    });
    expect(container).toEqual(before);
  });

  test("follows an install's names and memoryFactor", () => {
    const nvidia = { resourceCountName: 'a.io/gpu', resourceMemoryName: 'a.io/gib', memoryFactor: 1024 };
    const expected = { 'a.io/gpu': 1, 'a.io/gib': 8 };
    expect(limitsOf({ ...EIGHT_GIB, hami: install({ devices: { nvidia } }) })).toEqual(expected);
    expect(limitsOf({ ...EIGHT_GIB, hami: { deviceConfig: { nvidia } } })).toEqual(expected);
  });

  const on = (hamiVersion: string, nvidia: object = {}) => ({
    hamiVersion,
    deviceConfig: { nvidia: { resourceCountName: 'a.io/gpu', ...nvidia } },
  });

  test.each<[object, RegExp]>([
    [{ memory: 8192 }, /memory: 8192 is not valid. Give a Size/],
    [{ memory: '8Gi' }, /Give a Size/],
    [{ memory: Size.mebibytes(0) }, /whole card/],
    [{ memory: Size.gibibytes(8192) }, /No card has/],
    [{ memory: Size.gibibytes(0.1) }, /whole MiB. Give Size.mebibytes\(103\)/],
    [{ memory: Size.mebibytes(1500), hami: on('2.11.0', { memoryFactor: 1024 }) }, /Size.mebibytes\(2048\)/],
    [{ ...EIGHT_GIB, memoryPercentage: 50 }, /one of the two/],
    [{ memoryPercentage: 0.5, cores: 180, count: 0 }, /count: [^]*memoryPercentage: [^]*cores: /],
    [{ core: 30 }, /Did you mean "cores"/],
    [{ models: ['A100,H100'] }, /without a comma/],
    [{ models: [] }, /at least one/],
    [{ models: ['A100'], excludedModels: ['a10'] }, /also excludes/],
    [{ models: ['A100'] }, /annotation of the pod/],
    [{ container: 'other' }, /This container is main/],
    [{ numaAlignment: 'strict', hami: on('2.10.0') }, /2.10 would ignore it/],
    [{ cardPolicy: 'mutex', hami: on('2.9.0') }, /2.9 would ignore "mutex"/],
    [{ cores: 30, hami: on('2.11.0') }, /nvidia.resourceCoreName/],
    [{ hami: on('latest') }, /hami.hamiVersion/],
    [{ hami: { deviceConfig: {} } }, /switched off/],
  ])('refuses request %#, with %j', (request, message) => {
    expect(() => limitsOf(request)).toThrow(InvalidSettingsError);
    expect(() => limitsOf(request)).toThrow(message);
  });

  const sidecar = { name: 'sidecar', image: 'a/b' };

  test.each<[string, any, GpuRequest, RegExp]>([
    ['a second request', withGpu(MAIN), {}, /already asks for nvidia.com\/gpu/],
    ['no name for one of two', { spec: { containers: [MAIN, sidecar] } }, {}, /Name one of main, sidecar/],
    ['an unknown name', { spec: { containers: [MAIN] } }, { container: 'app' }, /no container "app"/],
    ['nodeName', { spec: { containers: [MAIN], nodeName: 'n' } }, {}, /nodeName/],
    [
      'a privileged neighbour',
      { spec: { containers: [MAIN], initContainers: [{ ...sidecar, securityContext: { privileged: true } }] } },
      {},
      /sidecar is privileged/,
    ],
    [
      'another model for the same pod',
      withGpu({ spec: { containers: [MAIN, sidecar] } }, { container: 'sidecar', models: ['T4'] }),
      { container: 'main', models: ['L4'] },
      /already has "T4"/,
    ],
    ['a container of cdk8s-plus', new plus.Container(MAIN), {}, /use requestGpu/],
  ])('refuses %s', (_, target, request, message) => {
    expect(() => withGpu(target, request)).toThrow(message);
  });
});

describe('requestGpu', () => {
  const containers = [MAIN];
  const template = { spec: { containers } };

  test.each<[string, (chart: any) => any, (object: any) => any]>([
    ['a Pod', (chart) => new plus.Pod(chart, 'a', { containers }), (pod) => pod],
    ['a Deployment', (chart) => new plus.Deployment(chart, 'a', { containers }), ({ spec }) => spec.template],
    [
      'a CronJob',
      (chart) => new plus.CronJob(chart, 'a', { containers, schedule: Cron.daily() }),
      ({ spec }) => spec.jobTemplate.spec.template,
    ],
    [
      'a generated class',
      (chart) => new plus.k8s.KubeJob(chart, 'a', { spec: { template } }),
      ({ spec }) => spec.template,
    ],
    [
      'a custom kind',
      (chart) => new ApiObject(chart, 'a', { apiVersion: 'argoproj.io/v1alpha1', kind: 'Rollout', spec: { template } }),
      ({ spec }) => spec.template,
    ],
  ])('gives %s its share', (_, make, podOf) => {
    const chart = Testing.chart();
    requestGpu(make(chart), { ...EIGHT_GIB, models: ['L4'] });
    const pod = podOf(Testing.synth(chart)[0]);
    expect(pod.spec.containers[0].resources.limits).toMatchObject({ 'nvidia.com/gpu': 1, 'nvidia.com/gpumem': 8192 });
    expect(pod.metadata.annotations).toEqual({ 'nvidia.com/use-gputype': 'L4' });
    expect(Testing.synth(chart)).toEqual(Testing.synth(chart));
  });

  test('serves several containers, also those that are added later, beside their CPU limits', () => {
    const chart = Testing.chart();
    const job = new plus.Job(chart, 'a', { containers });
    requestGpu(job, { cores: 10 });
    requestGpu(job, { container: 'warm', cores: 20 });
    job.addInitContainer({ name: 'warm', image: 'a/b', resources: {} });
    const { spec } = Testing.synth(chart)[0].spec.template;
    expect(spec.containers[0].resources.limits).toMatchObject({ cpu: '1500m', 'nvidia.com/gpucores': 10 });
    expect(spec.initContainers[0].resources).toEqual({ limits: { 'nvidia.com/gpu': 1, 'nvidia.com/gpucores': 20 } });
  });

  test('passes the checks beside the install that it follows', () => {
    const chart = Testing.chart();
    const nvidia = { resourceMemoryName: 'a.io/mem', memoryFactor: 256 };
    const hami = install({ devices: { nvidia }, devicePlugin: { numaRefit: true } }, chart);
    requestGpu(new plus.Deployment(chart, 'a', { containers }), { ...EVERYTHING, hami });
    expect(checkManifests(Testing.synth(chart)).filter(({ rule }) => rule.startsWith('gpu-'))).toEqual([]);
  });

  test('names the construct that cannot take a share', () => {
    const chart = Testing.chart();
    requestGpu(new plus.ConfigMap(chart, 'settings'));
    expect(() => Testing.synth(chart)).toThrow(/test\/settings: .*no pod/);
    expect(() => requestGpu(new plus.Container(MAIN) as any)).toThrow(/Give the workload/);
  });
});
