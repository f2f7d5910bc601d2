import { App } from 'cdk8s';
import { addCharts } from './teams';

const app = new App();
addCharts(app);
app.synth();
