import type { Command } from 'commander';
import { withCluster } from '../inputs';
import type { Io } from '../io';

export function registerGraph(program: Command, io: Io): void {
  withCluster(program.command('graph'))
    .description('Draw who calls whom in any manifests, as Mermaid, with findings marked on the links.')
    .argument('<path...>', 'YAML or JSON files, folders of them, or - for standard input')
    .addHelpText('after', '\nExample:\n  cdk8s-hami synth --kube-version v1.34.3 | cdk8s-hami graph - > hami.mmd')
    .action(async (paths: string[], { cluster }: { cluster?: string }) => {
      const [{ pathsOfOneCluster }, { readManifests }, { drawManifests }] = await Promise.all([
        import('../fleet-folder'),
        import('../read-manifests'),
        import('../../output/graph/draw'),
      ]);
      io.out(drawManifests((await readManifests(pathsOfOneCluster(paths, cluster), io)).objects));
    });
}
