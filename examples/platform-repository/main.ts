import { App } from 'cdk8s';
import { GpuPlatform } from './gpu-platform';

const app = new App();
new GpuPlatform(app, 'gpu-platform', 'v1.34.3');
app.synth();
