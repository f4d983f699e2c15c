import { Worker } from "node:worker_threads";
import { messageOf } from "../../errors.ts";

/** Compiled systems that are right wherever the same source is loaded. */
export interface PortableSystems {
  readonly sections: Uint8Array;
  /** What each system may take from its function's name, which a minifier changes. */
  readonly names: readonly { readonly name: string; readonly phase: string }[];
  /** The address of the kernels' module, if the simulation has kernels. */
  readonly kernels: string | undefined;
}

/** `files` are the simulation's modules, as far as they are known. */
export type Portable = { readonly files: readonly string[] } & (PortableSystems | { readonly problem: string });

export const notCompiledText = (file: string, problem: string): string =>
  `The systems of ${file} are not compiled, and run as TypeScript: ${problem}`;

/** Takes the cache's build or makes one, on a thread of its own. It never rejects. */
export function compilePortable(file: string): Promise<Portable> {
  // What the module prints as it loads is printed where it runs.
  const quiet = { stdout: true, stderr: true, execArgv: [], resourceLimits: { stackSizeMb: 32 } };
  const worker = new Worker(new URL("./compile-thread.js", import.meta.url), { workerData: file, ...quiet });
  return new Promise((resolve) => {
    worker.once("message", resolve);
    worker.on("error", (error) => resolve({ files: [file], problem: messageOf(error) }));
    worker.once("exit", () => resolve({ files: [file], problem: "it ends the process as it loads." }));
  });
}
