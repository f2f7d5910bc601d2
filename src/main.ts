// The app that `cdk8s synth` runs: a default install. Set KUBE_VERSION to your cluster's version.
import { App, Chart } from 'cdk8s';
import { Hami } from './index';

const app = new App();
const chart = new Chart(app, 'hami', { disableResourceNameHashes: true });
new Hami(chart, 'hami', { kubeVersion: process.env['KUBE_VERSION'] ?? 'v1.34.3' });
app.synth();
