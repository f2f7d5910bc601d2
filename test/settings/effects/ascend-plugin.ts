import {
  argsEffect,
  containerEffects,
  nodeSelectorEffect,
  podEffects,
  serviceAccountEffect,
  serviceEffects,
} from '../common-effects';
import { Effect, given, has, hostPath, ofFile, ofObject } from '../effect';

const [KEY, ASCEND, NAME] = ['devices.ascend.plugin', 'ascend-device-plugin', 'hami-ascend-device-plugin'];

export const EFFECTS: Effect[] = [
  [`${KEY}.enabled`, true, has('DaemonSet', NAME), true],
  ...given({ [`${KEY}.enabled`]: true }, [
    ...podEffects(KEY, ASCEND),
    ...containerEffects(KEY, ASCEND, 'v1.5.0'),
    argsEffect(`${KEY}.extraArgs`, ASCEND),
    nodeSelectorEffect(KEY, ASCEND),
    serviceAccountEffect(KEY, ASCEND, NAME),
    [`${KEY}.nodes`, [{ name: 'a', vDeviceCount: 8 }], ofFile('node-config.yaml', 'nodes.0.vDeviceCount'), 8],
    [`${KEY}.createRuntimeClass`, false, has('RuntimeClass', 'ascend'), false],
    [`${KEY}.kubeletRoot`, '/data/k', hostPath(ASCEND, '/var/lib/kubelet/pod-resources'), '/data/k/pod-resources'],
    ...given({ 'devices.ascend.hamiVnpuMode': 'hami-core' }, [
      ...serviceEffects(`${KEY}.service`, 'hami-ascend-monitor'),
      [`${KEY}.service.metricsPort`, 9000, ofObject('Service', 'hami-ascend-monitor', 'spec.ports.0.port'), 9000],
    ]),
  ]),
];
