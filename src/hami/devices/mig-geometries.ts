// The fixed MIG layouts of HAMi 2.9. Later releases take a list of profiles and work the layouts out.
import type { MigGeometries } from './props';

/** A profile, its share of the cores, and its memory in MiB. */
type Profile = readonly [name: string, core: number, memory: number];

function layout(...parts: (readonly [Profile, count: number])[]): MigGeometries['allowedGeometries'][number] {
  return parts.map(([[name, core, memory], count]) => ({ name, core, memory, count }));
}

/** A card of seven slices, from the gigabytes in the names of its 1g, 2g, 3g and 7g profiles. */
function sevenSlices(
  models: readonly string[],
  sizes: readonly [number, number, number, number],
  memory: readonly number[] = sizes.map((gigabytes) => gigabytes * 1024),
  wholeCore = 100,
): MigGeometries {
  const profile = (index: 0 | 1 | 2 | 3, slices: number, core: number): Profile => [
    `${slices}g.${sizes[index]}gb`,
    core,
    memory[index] ?? 0,
  ];
  const [one, two, three, seven] = [profile(0, 1, 14), profile(1, 2, 28), profile(2, 3, 42), profile(3, 7, wholeCore)];
  return {
    models,
    allowedGeometries: [layout([one, 7]), layout([one, 1], [two, 3]), layout([three, 2]), layout([seven, 1])],
  };
}

export const MIG_GEOMETRIES_2_9: readonly MigGeometries[] = [
  {
    models: ['A30'],
    allowedGeometries: [
      layout([['1g.6gb', 25, 6144], 4]),
      layout([['2g.12gb', 50, 12288], 2]),
      layout([['4g.24gb', 100, 24576], 1]),
    ],
  },
  sevenSlices(['A100-SXM4-40GB', 'A100-40GB-PCIe', 'A100-PCIE-40GB'], [5, 10, 20, 40]),
  sevenSlices(
    ['A100-SXM4-80GB', 'A100-80GB-PCIe', 'A100-PCIE-80GB'],
    [10, 20, 40, 80],
    [9728, 19968, 40192, 80896],
    98,
  ),
  sevenSlices(['H100-PCIE-80GB', 'H100-SXM5-80GB'], [10, 20, 40, 80]),
  sevenSlices(['H100-PCIE-94GB', 'H100-SXM5-94GB'], [12, 24, 47, 94]),
  sevenSlices(['H20', 'H100 on GH200'], [12, 24, 48, 96]),
  sevenSlices(['H200 NVL', 'H200-SXM5'], [18, 35, 71, 141]),
  sevenSlices(['B200'], [23, 45, 90, 180]),
];
