import { all, at, CREATE_JOB, Effect, flag, given, has, Output } from '../effect';

const KEY = 'scheduler.admissionWebhook';
/** The entry that accelerator pods meet. */
const entry = (path: string) => (output: Output) =>
  at(
    output.webhooks.find(({ name }) => name === 'vgpu.hami.io'),
    path,
  );
const url = entry('clientConfig.url');

export const EFFECTS: Effect[] = [
  [`${KEY}.enabled`, false, has('MutatingWebhookConfiguration', 'hami-webhook'), false],
  [`${KEY}.failurePolicy`, 'Ignore', entry('failurePolicy'), 'Ignore'],
  [`${KEY}.reinvocationPolicy`, 'IfNeeded', entry('reinvocationPolicy'), 'IfNeeded'],
  [`${KEY}.timeoutSeconds`, 5, entry('timeoutSeconds'), 5],
  [
    `${KEY}.namespaceSelector`,
    { matchLabels: { gpu: 'shared' } },
    entry('namespaceSelector.matchLabels'),
    { gpu: 'shared' },
  ],
  [`${KEY}.objectSelector`, { matchLabels: { gpu: 'shared' } }, entry('objectSelector.matchLabels'), { gpu: 'shared' }],
  [`${KEY}.manageNamespaceSelector`, false, entry('namespaceSelector'), undefined],
  [
    `${KEY}.whitelistNamespaces`,
    ['ci'],
    (output) =>
      entry('namespaceSelector.matchExpressions')(output).find(({ key }: any) => key === 'kubernetes.io/metadata.name'),
    { key: 'kubernetes.io/metadata.name', operator: 'NotIn', values: ['ci'] },
  ],
  ...given({ 'scheduler.service.type': 'NodePort' }, [
    [`${KEY}.customURL.enabled`, true, url, 'https://127.0.0.1:31998/webhook'],
    ...given({ [`${KEY}.customURL.enabled`]: true }, [
      [
        `${KEY}.customURL.host`,
        'hami.example.com',
        all(url, (output) => String(flag(CREATE_JOB, '--host')(output)).split(',').includes('hami.example.com')),
        ['https://hami.example.com:31998/webhook', true],
      ],
      ...given({ [`${KEY}.customURL.host`]: 'hami.example.com' }, [
        [`${KEY}.customURL.port`, 8443, url, 'https://hami.example.com:8443/webhook'],
        [
          `${KEY}.customURL.path`,
          '/hami/webhook',
          url,
          'https://hami.example.com:31998/hami/webhook',
          { 'checks.waivers': [{ rule: 'webhook-target', reason: 'A proxy strips the prefix.' }] },
        ],
      ]),
    ]),
  ]),
];
