import { Testing } from 'cdk8s';
import { findObject, manifestSerializer, matchers } from 'cdk8s-hami/testing';
import { GpuPlatform } from './gpu-platform';

expect.extend(matchers);
expect.addSnapshotSerializer(manifestSerializer({ maskChecksums: true, maskVersions: true }));

const platform = new GpuPlatform(Testing.app(), 'gpu-platform', 'v1.34.3');
const objects = Testing.synth(platform);

test('the privileged DaemonSet is what we reviewed', () => {
  expect(findObject(objects, 'DaemonSet')).toMatchSnapshot();
});

test('the objects fit together', () => {
  expect(objects).toBeConsistent();
});

test('GPU nodes cannot read Secrets or make pods', () => {
  expect(objects).not.toAllow(platform.hami.devicePlugin, 'get', 'secrets', { namespace: 'hami-system' });
  expect(objects).not.toAllow(platform.hami.devicePlugin, 'create', 'pods');
});
