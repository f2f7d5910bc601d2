import { labelSelector } from '../../../manifest/selector';
import { podMaker, unlessMade } from '../../links/made-elsewhere';
import { declaresPort, monitoredNamespaces, monitoredPods, unmatchedMonitor } from '../../links/monitors';
import type { Rule } from '../../rule';

export const podMonitorTarget: Rule = {
  id: 'pod-monitor-target',
  topic: 'Ports',
  summary: 'A PodMonitor finds no pod or port',
  why: 'Prometheus gets no target, so nothing is even reported as down.',
  severities: { warning: 'as a rule', info: 'when the objects show that the pods are made elsewhere' },
  fix: 'Select the labels of the pod template, and name a port that its containers declare.',
  *check(index) {
    for (const monitor of index.all('PodMonitor')) {
      const pods = monitoredPods(index, monitor);
      const [first] = pods;
      if (!first) {
        const selector = labelSelector(monitor.get('spec', 'selector'));
        const makers = monitoredNamespaces(monitor).map((namespace) => podMaker(index, namespace, selector));
        yield unlessMade(unmatchedMonitor(index, monitor, 'pod'), makers.find(Boolean));
        continue;
      }
      for (const entry of monitor.get('spec', 'podMetricsEndpoints').items) {
        const at = ['port', 'portNumber', 'targetPort']
          .map((key) => entry.get(key))
          .find(({ numberOrText }) => numberOrText);
        if (!at || pods.some((pod) => declaresPort(pod, at))) continue;
        const message = `${monitor} scrapes the port ${at.numberOrText}, which ${first} does not declare.`;
        yield { severity: 'warning', at, related: first.declaredPorts[0], message };
      }
    }
  },
};
