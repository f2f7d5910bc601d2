/** The minor version in `1.34`, `v1.34.3` or `v1.31.11-eks-56e63d8`. */
export function kubeMinorOf(version: string | undefined): number | undefined {
  const minor = /^v?1\.(\d+)(\.\d+)?([-+][\w.+-]*)?$/.exec(version ?? '')?.[1];
  return minor === undefined ? undefined : Number(minor);
}
