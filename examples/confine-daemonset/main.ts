import { App, Chart } from 'cdk8s';
import { NodeAgentPolicy } from 'cdk8s-hami';

const app = new App();

// The agent and its RBAC come from elsewhere: see agent.yaml. This only takes rights away.
new NodeAgentPolicy(new Chart(app, 'policies'), 'health-agent', {
  name: 'health-agent',
  kubeVersion: 'v1.34.3',
  serviceAccount: { name: 'health-agent', namespace: 'monitoring' },
  node: { labels: ['health.example.com/*'] },
});

app.synth();
