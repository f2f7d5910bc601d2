// Hardware tables.
import type { AscendChip, IluvatarChip, MigProfiles } from './props';

/** Models and profiles; a leading `+` marks an addition of HAMi 2.11. */
const MIG_TABLE: readonly (readonly [models: readonly string[], profiles: string])[] = [
  [['A30'], '1g.6gb 2g.12gb 4g.24gb'],
  [['A100-SXM4-40GB', 'A100-40GB-PCIe', 'A100-PCIE-40GB'], '1g.5gb 2g.10gb 3g.20gb +4g.20gb 7g.40gb'],
  [
    ['A100-SXM4-80GB', 'A100-80GB-PCIe', 'A100-PCIE-80GB', '+A100 80GB PCIe'],
    '1g.10gb 2g.20gb 3g.40gb +4g.40gb 7g.79gb',
  ],
  [['H100-PCIE-80GB', 'H100-SXM5-80GB', '+H100 80GB HBM3', '+H100 PCIe'], '1g.10gb 2g.20gb 3g.40gb +4g.40gb 7g.80gb'],
  [['H100-PCIE-94GB', 'H100-SXM5-94GB', '+H100 NVL'], '1g.12gb 2g.24gb 3g.47gb +4g.47gb 7g.94gb'],
  [['H20', 'H100 on GH200'], '1g.12gb 2g.24gb 3g.48gb +4g.48gb 7g.96gb'],
  [['H200 NVL', 'H200-SXM5'], '1g.18gb 2g.35gb 3g.71gb +4g.71gb 7g.141gb'],
  [['B200'], '1g.23gb 2g.45gb 3g.90gb +4g.90gb 7g.180gb'],
  [['RTX PRO 6000 Blackwell Server Edition'], '1g.24gb 2g.48gb 4g.96gb'],
];

function migProfiles(pick: (names: readonly string[]) => string[]): MigProfiles[] {
  return MIG_TABLE.map(([models, profiles]) => ({ models: pick(models), profiles: pick(profiles.split(' ')) }));
}

export const MIG_PROFILES_2_10 = migProfiles((names) => names.filter((name) => !name.startsWith('+')));
export const MIG_PROFILES_2_11 = migProfiles((names) => names.map((name) => name.replace(/^\+/, '')));

export const ILUVATAR_CHIPS: readonly IluvatarChip[] = ['MR-V100', 'MR-V50', 'BI-V150', 'BI-V100'].map((name) => ({
  chipName: name,
  commonWord: name,
  resourceCountName: `iluvatar.ai/${name}-vgpu`,
  resourceMemoryName: `iluvatar.ai/${name}.vMem`,
  resourceCoreName: `iluvatar.ai/${name}.vCore`,
}));

type Slice = readonly [name: string, memory: number, aiCore: number, aiCPU?: number];

function ascend(
  chipName: string,
  model: string,
  memory: number,
  rest: Partial<AscendChip>,
  slices: readonly Slice[],
): AscendChip {
  const resourceName = `huawei.com/Ascend${model}`;
  return {
    chipName,
    commonWord: `Ascend${model}`,
    resourceName,
    resourceMemoryName: `${resourceName}-memory`,
    resourceCoreName: `${resourceName}-core`,
    memoryAllocatable: memory,
    memoryCapacity: memory,
    ...rest,
    templates: slices.map(([name, size, aiCore, aiCPU]) => ({ name, memory: size, aiCore, ...(aiCPU && { aiCPU }) })),
  };
}

const TWENTY_CORES = { aiCore: 20, aiCPU: 7 };
const QUARTER_AND_HALF: readonly Slice[] = [
  ['vir05_1c_16g', 16384, 5, 1],
  ['vir10_3c_32g', 32768, 10, 3],
];

export const ASCEND_CHIPS_2_10: readonly AscendChip[] = [
  ascend('910A', '910A', 32768, { memoryFactor: 1, aiCore: 30 }, [
    ['vir02', 2184, 2],
    ['vir04', 4369, 4],
    ['vir08', 8738, 8],
    ['vir16', 17476, 16],
  ]),
  ascend('910B2', '910B2', 65536, { memoryFactor: 1, aiCore: 24, aiCPU: 6 }, [
    ['vir03_1c_8g', 8192, 3, 1],
    ['vir06_1c_16g', 16384, 6, 1],
    ['vir12_3c_32g', 32768, 12, 3],
  ]),
  ascend('910B3', '910B3', 65536, { memoryFactor: 1, ...TWENTY_CORES }, QUARTER_AND_HALF),
  ascend('910B4-1', '910B4-1', 65536, { memoryFactor: 1, ...TWENTY_CORES }, QUARTER_AND_HALF),
  ascend('910B4', '910B4', 32768, { memoryFactor: 1, ...TWENTY_CORES }, [
    ['vir05_1c_8g', 8192, 5, 1],
    ['vir10_3c_16g', 16384, 10, 3],
  ]),
  ascend('310P3', '310P', 24576, { memoryAllocatable: 21527, memoryFactor: 1, aiCore: 8, aiCPU: 7 }, [
    ['vir01', 3072, 1, 1],
    ['vir02', 6144, 2, 2],
    ['vir04', 12288, 4, 4],
  ]),
  ascend('Ascend910', '910C', 65536, { ...TWENTY_CORES, superPod: true }, QUARTER_AND_HALF),
];

/** 2.9 has other names for the 910B4-1's templates, and cannot divide a 910C. */
export const ASCEND_CHIPS_2_9: readonly AscendChip[] = ASCEND_CHIPS_2_10.map(({ superPod, templates, ...chip }) => {
  const oldNames = ['vir05_1c_8g', 'vir10_3c_16g'];
  if (superPod) return chip;
  if (chip.chipName !== '910B4-1') return { ...chip, templates };
  return { ...chip, templates: templates?.map((template, index) => ({ ...template, name: oldNames[index] ?? '' })) };
});

export const ASCEND_CHIPS_2_11: readonly AscendChip[] = [
  ...ASCEND_CHIPS_2_10,
  {
    chipName: 'Ascend950DT',
    commonWord: 'Ascend950DT',
    resourceName: 'huawei.com/Ascend950DT',
    memoryAllocatable: 98304,
    memoryCapacity: 98304,
    aiCore: 32,
  },
];
