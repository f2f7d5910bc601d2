import { containerEffects, nodeSelectorEffect, podEffects, serviceAccountEffect } from '../common-effects';
import { Effect, given, has, hostPath, MOCK, ofContainer } from '../effect';

export const EFFECTS: Effect[] = [
  ['mockDevicePlugin.enabled', true, has('DaemonSet', 'hami-mock-device-plugin'), true],
  ['mockDevicePlugin.enabled', true, ofContainer(MOCK, 'image'), /mock-device-plugin:1\.0\.1@sha256:61d08a56/],
  ...given({ 'mockDevicePlugin.enabled': true }, [
    ...podEffects('mockDevicePlugin', MOCK),
    ...containerEffects('mockDevicePlugin', MOCK, '1.0.0'),
    nodeSelectorEffect('mockDevicePlugin', MOCK),
    serviceAccountEffect('mockDevicePlugin', MOCK, 'hami-mock-device-plugin'),
    [
      'devicePlugin.pluginPath',
      '/data/kubelet/device-plugins',
      hostPath(MOCK, '/var/lib/kubelet/device-plugins'),
      '/data/kubelet/device-plugins',
    ],
  ]),
];
