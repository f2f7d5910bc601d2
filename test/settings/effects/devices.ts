import { all, Effect, EXTENDER, flag, given, ofFile, Output } from '../effect';

const config = (path: string) => ofFile('device-config.yaml', path);
const manages = (resource: string) => (output: Output) => output.managedResources.includes(resource);
const [COUNT, MEMORY, CORE] = ['resourceCountName', 'resourceMemoryName', 'resourceCoreName'];
const PERCENTAGE = 'resourceMemoryPercentageName';
const OWN = 'example.com/own';

/** The vendors that are on by default: one of their resources, and their fields that name a resource. */
const VENDORS: Record<string, [resource: string, fields: string[]]> = {
  nvidia: ['nvidia.com/gpu', [COUNT, MEMORY, CORE, PERCENTAGE, 'resourcePriorityName']],
  amd: ['amd.com/gpu', [COUNT, MEMORY, CORE, PERCENTAGE]],
  awsneuron: ['aws.amazon.com/neuron', [COUNT, CORE]],
  biren: ['birentech.com/gpu', [COUNT]],
  cambricon: ['cambricon.com/vmlu', [COUNT, MEMORY, CORE]],
  enflame: [
    'enflame.com/gcu',
    ['resourceNameGCU', 'resourceNameDRSGCU', 'resourceNameGCUMemory', 'resourceNameGCUCore'],
  ],
  hygon: ['hygon.com/hcunum', [COUNT, MEMORY, CORE]],
  kunlun: ['kunlunxin.com/xpu', [COUNT, 'resourceVCountName', 'resourceVMemoryName']],
  metax: ['metax-tech.com/gpu', [COUNT, 'resourceVCountName', 'resourceVMemoryName', 'resourceVCoreName']],
  mthreads: ['mthreads.com/vgpu', [COUNT, MEMORY, CORE]],
  vastai: ['vastaitech.com/va', [COUNT]],
};

/** These vendors' own plugins advertise memory and cores, so kube-scheduler counts those itself. */
const isManaged = (vendor: string, field: string) => field === COUNT || !['cambricon', 'mthreads'].includes(vendor);

/** Values that go into the vendor's section as they are. */
function copied(vendor: string, fields: Record<string, unknown>, section = vendor): Effect[] {
  return Object.entries(fields).map(([field, value]) => [
    `devices.${vendor}.${field}`,
    value,
    config(`${section}.${field}`),
    value,
  ]);
}

const extraResource = (vendor: string): Effect => [`devices.${vendor}.customresources`, [OWN], manages(OWN), true];

const DEFAULT_REQUESTS = { defaultMemory: 2048, defaultCores: 30, defaultGPUNum: 2, runtimeClassName: 'gpu' };
const ASCEND_CHIP = {
  chipName: '910X',
  commonWord: 'Ascend910X',
  resourceName: 'huawei.com/Ascend910X',
  resourceMemoryName: 'huawei.com/Ascend910X-memory',
  memoryAllocatable: 32768,
  memoryCapacity: 32768,
  aiCore: 20,
};
const ILUVATAR_CHIP = {
  chipName: 'MR-X',
  commonWord: 'MR-X',
  resourceCountName: 'iluvatar.ai/MR-X-vgpu',
  resourceMemoryName: 'iluvatar.ai/MR-X.vMem',
  resourceCoreName: 'iluvatar.ai/MR-X.vCore',
};
const RAW = `nvidia:
  resourceCountName: ${OWN}
  deviceSplitCount: 3
  deviceMemoryScaling: 1
  deviceCoreScaling: 1
  libCudaLogLevel: 1
`;

export const EFFECTS: Effect[] = [
  ...Object.entries(VENDORS).flatMap(([vendor, [resource, fields]]): Effect[] => [
    [`devices.${vendor}.enabled`, false, all(config(vendor), manages(resource)), [undefined, false]],
    extraResource(vendor),
    ...fields.map((field): Effect => [
      `devices.${vendor}.${field}`,
      OWN,
      all(config(`${vendor}.${field}`), manages(OWN)),
      [OWN, isManaged(vendor, field)],
    ]),
  ]),
  ...copied('nvidia', {
    ...DEFAULT_REQUESTS,
    deviceSplitCount: 4,
    deviceMemoryScaling: 1.5,
    deviceCoreScaling: 2,
    preConfiguredDeviceMemory: 8192,
    memoryFactor: 10,
    enableNumaTopology: true,
    gpuCorePolicy: 'force',
    libCudaLogLevel: 3,
    limitDelivery: 'env',
    adoptExistingMIGInstances: true,
    migProfileAllowlist: [{ models: ['A30'], profiles: ['1g.6gb'] }],
  }),
  ...given({ hamiVersion: '2.9' }, [
    ...copied('enflame', { resourceNameVGCU: OWN, resourceNameVGCUPercentage: OWN }),
    ...copied('nvidia', {
      knownMigGeometries: [
        { models: ['A30'], allowedGeometries: [[{ name: '1g.6gb', core: 25, memory: 6144, count: 4 }]] },
      ],
    }),
  ]),
  [
    'devices.only',
    ['biren', 'iluvatar'],
    all(config('nvidia'), manages('amd.com/gpu'), manages('birentech.com/gpu'), flag(EXTENDER, '--enable-iluvatar')),
    [undefined, false, true, 'true'],
  ],
  [
    `devices.amd.${PERCENTAGE}`,
    '',
    all(config(`amd.${PERCENTAGE}`), manages('amd.com/gpumem-percentage')),
    ['', false],
  ],
  ...copied('amd', DEFAULT_REQUESTS),
  ...copied('hygon', { memoryFactor: 10 }),
  ...copied('metax', { sgpuTopologyAware: true }),
  ...copied('mthreads', { memoryPerCard: [96, 160] }),

  [
    'devices.ascend.enabled',
    true,
    all(flag(EXTENDER, '--enable-ascend'), manages('huawei.com/Ascend910B3')),
    ['true', true],
  ],
  ...given({ 'devices.ascend.enabled': true }, [
    extraResource('ascend'),
    ...copied(
      'ascend',
      { hamiVnpuMode: 'hami-core', enpuPolicy: 'best-effort', deviceSplitCount: 4, runtimeClassName: 'ascend' },
      'vnpus',
    ),
    [
      'devices.ascend.configs',
      [ASCEND_CHIP],
      all(config('vnpus.configs'), manages(ASCEND_CHIP.resourceName)),
      [[ASCEND_CHIP], true],
    ],
    ['devices.ascend.hamiVnpuCore', true, config('vnpus.hamiVnpuMode'), 'hami-core'],
    ...given({ hamiVersion: '2.10' }, [
      ['devices.ascend.hamiVnpuMode', 'hami-core', config('vnpus.hamiVnpuCore'), true],
      ['devices.ascend.runtimeClassName', 'ascend', config('vnpus.configs.0.runtimeClassName'), 'ascend'],
    ]),
  ]),
  [
    'devices.iluvatar.enabled',
    true,
    all(flag(EXTENDER, '--enable-iluvatar'), manages('iluvatar.ai/MR-V100-vgpu')),
    ['true', true],
  ],
  ...given({ 'devices.iluvatar.enabled': true }, [
    extraResource('iluvatar'),
    [
      'devices.iluvatar.configs',
      [ILUVATAR_CHIP],
      all(config('iluvatars'), manages(ILUVATAR_CHIP.resourceCountName)),
      [[ILUVATAR_CHIP], true],
    ],
  ]),

  [
    'scheduler.overwriteEnv',
    true,
    all(config('nvidia.overwriteEnv'), config('vnpus.overwriteEnv')),
    [true, true],
    { 'devices.ascend.enabled': true },
  ],
  [
    'device-config.content',
    RAW,
    (output) => [output.find('ConfigMap', 'hami-scheduler-device').data['device-config.yaml'], output.managedResources],
    [RAW, [OWN]],
  ],
];
