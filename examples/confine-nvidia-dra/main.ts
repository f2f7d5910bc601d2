import { App } from 'cdk8s';
import { NvidiaDraPolicies } from './policies';

const app = new App();
new NvidiaDraPolicies(app, 'nvidia-dra-policies', 'v1.34.3');
app.synth();
