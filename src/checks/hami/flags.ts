import type { Component } from './components';

function names(...lines: string[]): string[] {
  return lines.flatMap((line) => line.split(' '));
}

/** Flags that only some minor versions of HAMi 2 accept. `until` is the last that does. */
export const VERSIONED_FLAGS: ReadonlyMap<string, { readonly since?: number; readonly until?: number }> = new Map([
  ...names('default-mem default-cores default-gpu').map((name) => [name, { until: 9 }] as const),
  ...names('leader-elect leader-elect-resource-name leader-elect-resource-namespace').map(
    // 2.6 lacks them. Which of the next two added them is not known, so both pass.
    (name) => [name, { since: 7 }] as const,
  ),
  ...names(
    'node-lock-retry-timeout enflame-drs-gcu-resource-name enflame-gcu-memory-resource-name',
    'enflame-gcu-core-resource-name enflame-vgcu-legacy-resource-name',
  ).map((name) => [name, { since: 10 }] as const),
  ...names(
    'extender-bind profiling-bind-address node-affinity-score-weight device-plugin-namespace',
    'device-plugin-service-account report-node-capacity',
  ).map((name) => [name, { since: 11 }] as const),
] as [string, { since?: number; until?: number }][]);

const KLOG = names(
  'v vmodule logtostderr alsologtostderr stderrthreshold add_dir_header log_backtrace_at log_dir log_file',
  'log_file_max_size one_output skip_headers skip_log_headers legacy_stderr_threshold_behavior',
  'alsologtostderrthreshold',
);

/** The versions whose lists of flags below are complete, because they were read from the source. */
export const FULLY_LISTED_MINORS: readonly number[] = [9, 10];

/** Every flag that each program accepts in some known version. */
export const FLAGS: ReadonlyMap<Component | undefined, readonly string[]> = new Map([
  [
    'extender',
    names(
      ...KLOG,
      'http_bind cert_file key_file scheduler-name node-scheduler-policy gpu-scheduler-policy metrics-bind-address',
      'node-label-selector kube-qps kube-burst kube-timeout profiling node-lock-timeout node-lock-retry-timeout',
      'force-overwrite-default-scheduler leader-elect leader-elect-resource-name leader-elect-resource-namespace',
      'legacy-metrics debug device-config-file enable-ascend enable-iluvatar default-mem default-cores default-gpu',
      'extender-bind profiling-bind-address node-affinity-score-weight device-plugin-namespace',
      'device-plugin-service-account metax-name metax-vcount metax-vcore metax-vmemory sgpu-topology-aware',
      'mthreads-name mthreads-memory mthreads-cores cambricon-mlu-name cambricon-mlu-memory cambricon-mlu-cores',
      'dcu-name dcu-memory dcu-cores kunlun-name kunlun-vcount kunlun-vmemory enflame-gcu-resource-name',
      'enflame-drs-gcu-resource-name enflame-gcu-memory-resource-name enflame-gcu-core-resource-name',
      'enflame-vgcu-resource-name enflame-vgcu-legacy-resource-name enflame-vgcu-percentage-resource-name',
    ),
  ],
  [
    'plugin',
    names(
      'v mig-strategy fail-on-init-error nvidia-driver-root dev-root nvidia-dev-root pass-device-specs',
      'device-list-strategy device-id-strategy gdrcopy-enabled gds-enabled mofed-enabled kubelet-socket config-file',
      'cdi-annotation-prefix nvidia-cdi-hook-path nvidia-ctk-path driver-root-ctr-path container-driver-root',
      'device-discovery-strategy imex-channel-ids imex-required node-name device-split-count device-memory-scaling',
      'device-cores-scaling disable-core-limit resource-name report-node-capacity',
    ),
  ],
  ['monitor', names(...KLOG, 'metrics-bind-address legacy-metrics')],
]);
