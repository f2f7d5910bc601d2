// The rows of the keys that every image, container, pod or Service has.
import { Effect, env, flag, ofContainer, ofObject, ofPod } from './effect';

export function imageEffects(key: string, container: string, tag: string): Effect[] {
  const image = ofContainer(container, 'image');
  return [
    [`${key}.registry`, 'mirror.example.com', image, /^mirror\.example\.com\//],
    [`${key}.repository`, 'team/build', image, /^[^/]+\/team\/build:/],
    [`${key}.tag`, tag, (output) => output.container(container).image.split(/:(.*)/)[1], tag],
    [`${key}.pullPolicy`, 'Always', ofContainer(container, 'imagePullPolicy'), 'Always'],
    [`${key}.pullSecrets`, ['pull'], ofPod(container, 'imagePullSecrets'), [{ name: 'pull' }]],
  ];
}

export function resourcesEffect(key: string, container: string): Effect {
  const resources = { limits: { cpu: '2', memory: '300Mi' }, requests: { cpu: '50m', memory: '200Mi' } };
  return [`${key}.resources`, resources, ofContainer(container, 'resources'), resources];
}

export function containerEffects(key: string, container: string, tag: string): Effect[] {
  return [
    ...imageEffects(`${key}.image`, container, tag),
    resourcesEffect(key, container),
    [`${key}.extraEnvs`, [{ name: 'TZ', value: 'UTC' }], env(container, 'TZ'), 'UTC'],
  ];
}

export function argsEffect(key: string, container: string): Effect {
  return [key, ['-v=2'], flag(container, '-v'), '2'];
}

/** All but the node selector, whose key differs. */
export function podEffects(key: string, container: string): Effect[] {
  const tolerations = [{ key: 'dedicated', operator: 'Equal', value: 'gpu', effect: 'NoSchedule' }];
  const nodeAffinity = {
    requiredDuringSchedulingIgnoredDuringExecution: {
      nodeSelectorTerms: [{ matchExpressions: [{ key: 'pool', operator: 'In', values: ['a'] }] }],
    },
  };
  return [
    [`${key}.tolerations`, tolerations, ofPod(container, 'tolerations'), tolerations],
    [`${key}.affinity`, { nodeAffinity }, ofPod(container, 'affinity.nodeAffinity'), nodeAffinity],
    [
      `${key}.priorityClassName`,
      'system-cluster-critical',
      ofPod(container, 'priorityClassName'),
      'system-cluster-critical',
    ],
    [
      `${key}.podAnnotations`,
      { owner: 'ml' },
      (output) => output.template(container).metadata.annotations?.owner,
      'ml',
    ],
    [`${key}.podLabels`, { team: 'ml' }, (output) => output.template(container).metadata.labels.team, 'ml'],
  ];
}

export function nodeSelectorEffect(key: string, container: string): Effect {
  return [`${key}.nodeSelector`, { pool: 'a' }, ofPod(container, 'nodeSelector'), { pool: 'a' }];
}

export function serviceAccountEffect(key: string, container: string, binding: string): Effect {
  return [
    `${key}.serviceAccountName`,
    'own',
    (output) => [output.pod(container).serviceAccountName, output.find('ClusterRoleBinding', binding).subjects[0].name],
    ['own', 'own'],
  ];
}

export function serviceEffects(key: string, name: string): Effect[] {
  return [
    [`${key}.type`, 'NodePort', ofObject('Service', name, 'spec.type'), 'NodePort'],
    [`${key}.labels`, { team: 'ml' }, ofObject('Service', name, 'metadata.labels.team'), 'ml'],
    [`${key}.annotations`, { owner: 'ml' }, ofObject('Service', name, 'metadata.annotations.owner'), 'ml'],
  ];
}
