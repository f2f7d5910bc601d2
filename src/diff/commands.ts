import type { ObjectRef } from '../manifest/resource';

/** A name from someone's file stays one word when the line is pasted into a shell. */
export function shellWord(text: string): string {
  return /^[\w.:@][\w.:@/=,-]*$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** A kubectl command on one object, such as `kubectl delete service hami-scheduler -n kube-system`. */
export function kubectlOn(verb: string, { kind, name, namespace }: ObjectRef): string {
  const words = [kind.toLowerCase(), name].map(shellWord);
  return ['kubectl', verb, ...words, ...(namespace ? ['-n', shellWord(namespace)] : [])].join(' ');
}
