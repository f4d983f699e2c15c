import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const inCheckout = (path: string): string => join(ROOT, path);
export const workloadFile = (name: string): string => inCheckout(`bench/workloads/${name}.ts`);

/** What every measurement is given. */
export interface Conditions {
  readonly brief: boolean;
  /** A built checkout of the release. */
  readonly release?: string;
  /** For temporary files. */
  readonly folder: string;
}
