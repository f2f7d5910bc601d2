import { binary, HELM_VERSIONS, NEWEST } from '../../cluster/harness/binaries';
import { blocksIn, readPage } from '../../support/pages';
import { Project } from '../../support/project';
import { cluster } from './cluster';

/** A reader of the docs: a folder, and a shell with cdk8s-hami, kubectl and helm for the test cluster. */
export class Reader {
  private readonly project: Project;

  /** Every script starts with `variables`. */
  constructor(
    files: Record<string, string> = {},
    private readonly variables = '',
  ) {
    this.project = new Project(files, { KUBECONFIG: cluster.kubeconfig });
    this.project.link('kubectl', binary('kubectl', NEWEST));
    this.project.link('helm', binary('helm', HELM_VERSIONS[0]));
  }

  /** Gives the output, and throws unless the script ends with this exit code. */
  async run(script: string, expected = 0): Promise<string> {
    const { code, stdout, stderr } = await this.project.shell(`export HOME=$PWD\n${this.variables}\n${script}`);
    if (code !== expected) throw new Error(`${script}\nexited with ${code}:\n${stdout}${stderr}`);
    return stdout;
  }
}

/** The first shell block after this heading. */
export function commandsUnder(page: string, heading: string): string {
  const [, section] = readPage(page).split(`# ${heading}\n`);
  const block = blocksIn(page, 'sh').find((code) => section?.split(/^#+ /m)[0].includes(code));
  if (!block) throw new Error(`${page} has no commands under "${heading}".`);
  return block;
}
