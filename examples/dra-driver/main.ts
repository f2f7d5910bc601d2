import { App, Chart } from 'cdk8s';
import { DraAdminAccess, DraKubeletPlugin } from 'cdk8s-hami';

const kubeVersion = 'v1.34.3';
const app = new App();
const chart = new Chart(app, 'gpu-driver');

// It can publish only its own driver's devices, and only for the node that it runs on.
new DraKubeletPlugin(chart, 'plugin', {
  name: 'example-gpu',
  namespace: 'dra',
  driverName: 'gpu.example.com',
  image: 'registry.example.com/gpu-driver:v1',
  kubeVersion,
  deviceClass: true,
  deviceStatus: true,
  restrictPoolNames: true,
});

new DraAdminAccess(chart, 'admin-access', {
  name: 'dra-admin-access',
  kubeVersion,
  labellers: [{ kind: 'Group', name: 'platform-admins' }],
});

app.synth();
