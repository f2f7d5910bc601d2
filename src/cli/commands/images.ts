import type { Command } from 'commander';
import { InputOptions, withInputs } from '../inputs';
import type { Io } from '../io';

export function registerImages(program: Command, io: Io): void {
  withInputs(program.command('images'))
    .description('List the images of an install, one a line, for mirroring.')
    .addHelpText('after', '\nExample:\n  cdk8s-hami images -f values.yaml --kube-version v1.34.3')
    .action(async (options: InputOptions) => {
      const [{ render }, { imagesOf }] = await Promise.all([import('../render'), import('../../manifest/images')]);
      io.out(
        imagesOf((await render(options, io)).objects)
          .map((image) => `${image}\n`)
          .join(''),
      );
    });
}
