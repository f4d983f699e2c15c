import type { Site } from "../../src/node/serve/site.ts";
import { besidePage, UNREACHABLE } from "../host.ts";
import type { JOBS, Workplace } from "./jobs.ts";

type Jobs = typeof JOBS;

export interface Order {
  readonly name: keyof Jobs;
  /** The page's own, since the server's may have changed. */
  readonly site: Site;
  readonly files: readonly Uint8Array[];
  readonly argument: unknown;
}

export type Answer = { progress: unknown } | { value: unknown } | { error: string };

interface JobOptions<Name extends keyof Jobs> {
  /** Ends the worker. The job's promise then never settles. */
  readonly signal?: AbortSignal;
  readonly argument?: Parameters<Jobs[Name]>[1];
  readonly onProgress?: (
    progress: Parameters<Jobs[Name]>[0] extends Workplace<infer Progress> ? Progress : never,
  ) => void;
}

/** Each job has a worker of its own, since ending that is the only way to stop a long replay. */
export function runJob<Name extends keyof Jobs>(
  name: Name,
  site: Site,
  files: readonly Uint8Array[],
  { signal, argument, onProgress }: JobOptions<Name> = {},
): Promise<Awaited<ReturnType<Jobs[Name]>>> {
  const worker = new Worker(besidePage(site.page.worker), { type: "module" });
  signal?.addEventListener("abort", () => worker.terminate());
  worker.postMessage({ name, site, files, argument } satisfies Order);
  return new Promise<never>((resolve, reject) => {
    worker.onerror = ({ message }) => reject(new Error(message || `A worker could not start. ${UNREACHABLE}`));
    worker.onmessage = ({ data }: MessageEvent<Answer>) => {
      if ("progress" in data) onProgress?.(data.progress as never);
      else if ("value" in data) resolve(data.value as never);
      else reject(new Error(data.error));
    };
  }).finally(() => worker.terminate());
}
