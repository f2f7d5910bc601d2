/** One metric that a program of HAMi's exports. */
export interface Metric {
  readonly name: string;
  readonly exporter: 'extender' | 'monitor';
  /** The first minor version that has it. */
  readonly since: number;
  /** For an old name, which needs `--legacy-metrics`: the name that took its place. */
  readonly replacedBy?: string;
}

/** The current name without `hami_`, then its old names. */
type Row = readonly [current: string, ...old: string[]];

function metrics(exporter: Metric['exporter'], since: number, rows: readonly Row[]): Metric[] {
  return rows.flatMap(([current, ...old]) => [
    { name: `hami_${current}`, exporter, since },
    ...old.map((name) => ({ name, exporter, since, replacedBy: `hami_${current}` })),
  ]);
}

const ALL = [
  ...metrics('extender', 9, [
    ['build_info'],
    ['gpu_memory_limit_bytes', 'GPUDeviceMemoryLimit'],
    ['gpu_memory_allocated_bytes', 'GPUDeviceMemoryAllocated'],
    ['gpu_core_limit_ratio', 'GPUDeviceCoreLimit'],
    ['gpu_core_allocated_ratio', 'GPUDeviceCoreAllocated'],
    ['gpu_shared_count', 'GPUDeviceSharedNum'],
    ['node_gpu_overview', 'nodeGPUOverview'],
    ['node_gpu_memory_allocated_ratio', 'nodeGPUMemoryPercentage'],
    ['node_gpu_mig_instance_info', 'nodeGPUMigInstance'],
    ['vgpu_memory_allocated_bytes', 'vGPUMemoryAllocated'],
    ['vgpu_core_allocated_ratio', 'vGPUCoreAllocated'],
    ['resource_quota_used', 'QuotaUsed'],
  ]),
  ...metrics('extender', 10, [['resource_quota_limit']]),
  ...metrics('extender', 11, [
    ['scheduler_is_leader'],
    ['scheduler_cache_synced'],
    ['scheduler_allocations_total'],
    ['scheduler_allocation_failures_total'],
    ['scheduler_bind_rollbacks_total'],
  ]),
  ...metrics('monitor', 9, [
    ['host_gpu_memory_used_bytes', 'HostGPUMemoryUsage'],
    ['host_gpu_utilization_ratio', 'HostCoreUtilization'],
    ['vgpu_memory_used_bytes', 'vGPU_device_memory_usage_in_bytes', 'Device_memory_desc_of_container'],
    ['vgpu_memory_limit_bytes', 'vGPU_device_memory_limit_in_bytes'],
    ['vgpu_memory_context_bytes'],
    ['vgpu_memory_module_bytes'],
    ['vgpu_memory_buffer_bytes'],
    ['container_device_memory_bytes'],
    ['container_device_utilization_ratio', 'Device_utilization_desc_of_container'],
    ['container_last_kernel_elapsed_seconds', 'Device_last_kernel_of_container'],
    ['mig_device_info', 'MigInfo'],
  ]),
  ...metrics('monitor', 10, [['host_gpu_memory_controller_utilization_ratio']]),
  ...metrics('monitor', 11, [
    ['host_gpu_temperature_celsius'],
    ['host_gpu_power_usage_watts'],
    ['host_gpu_ecc_errors_total'],
    ['host_gpu_unknown_process_count'],
    ['vgpumonitor_collect_success'],
  ]),
];

export const METRICS: ReadonlyMap<string, Metric> = new Map(ALL.map((metric) => [metric.name, metric]));

/** Names that dashboards for HAMi before 2.9 use, and that no flag brings back. */
export const REMOVED_METRICS: ReadonlyMap<string, string> = new Map([
  ['vGPUPodsDeviceAllocated', 'hami_vgpu_memory_allocated_bytes'],
  ['vGPUMemoryPercentage', 'hami_vgpu_memory_allocated_bytes'],
  ['vGPUCorePercentage', 'hami_vgpu_core_allocated_ratio'],
]);
