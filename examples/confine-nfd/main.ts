import { App } from 'cdk8s';
import { NfdPolicies } from './policies';

const app = new App();
new NfdPolicies(app, 'nfd-policies', 'v1.34.3');
app.synth();
