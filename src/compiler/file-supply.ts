// Compiled systems for a simulation that was loaded from its file: from the cache, or from a build in the background.

import { MessageChannel, receiveMessageOnPort, Worker, type MessagePort } from "node:worker_threads";
import type { Tracer } from "../diagnose/first-store.ts";
import type { CodeSupply } from "../sim/compiled/compiled-steps.ts";
import { declarationPart } from "../sim/fingerprint/declaration.ts";
import type { CompiledModule } from "../wasm/compiled-format.ts";
import type { BuildAnswer, BuildOrder } from "./build-thread.ts";
import { cacheKeyOf, moduleOf, readCached } from "./cache.ts";
import { CAN_READ_CODE } from "./host.ts";
import type { Imported } from "./load/import-simulation.ts";

/** What to do when the cache has no build: wait for one, start one if the run lasts, or look for another's. */
export type Compiling = "wait" | "background" | "follow";

/** A shorter run would end before a build could help it. */
const LASTING_MS = 300;
const LOOK_EVERY_MS = 50;

export function startBuild(file: string, key?: string): { worker: Worker; answers: MessagePort } {
  const { port1: answers, port2: port } = new MessageChannel();
  // What the module prints as it loads was printed once already.
  const quiet = { stdout: true, stderr: true, execArgv: [], resourceLimits: { stackSizeMb: 32 } };
  const worker = new Worker(new URL("./build-thread.js", import.meta.url), {
    workerData: { file, port, key } satisfies BuildOrder,
    transferList: [port],
    ...quiet,
  });
  worker.on("error", () => undefined).unref();
  answers.unref();
  return { worker, answers };
}

export class FileSupply implements CodeSupply {
  readonly isPrivate: boolean;
  readonly #imported: Imported;
  readonly #key: string;
  readonly #builds: boolean;
  #module: CompiledModule | undefined;
  #answers: MessagePort | undefined;
  #nextLook: number | undefined;

  private constructor(imported: Imported, builds: boolean, isPrivate: boolean) {
    this.#imported = imported;
    this.#key = cacheKeyOf(imported);
    this.#builds = builds;
    this.isPrivate = isPrivate;
  }

  static async open(imported: Imported, compiling: Compiling, isPrivate: boolean): Promise<FileSupply> {
    const supply = new FileSupply(imported, compiling !== "follow" && CAN_READ_CODE, isPrivate);
    await supply.#offer(readCached(supply.#key));
    if (!supply.#module && compiling === "wait") await supply.build();
    return supply;
  }

  #startBuild(): ReturnType<typeof startBuild> {
    const { file, isFullySeen } = this.#imported;
    return startBuild(file, isFullySeen ? undefined : this.#key);
  }

  /** Loads the compiler, which a run with a cached build has no other need of. */
  async tracer(): Promise<Tracer> {
    const { tracedBuild } = await import("./traced-build.ts");
    return (onStore) => tracedBuild(this.#imported, onStore);
  }

  /** For a thread that does not tick, on behalf of those that follow. It keeps no process alive. */
  buildIfItLasts(): void {
    if (!this.#module && CAN_READ_CODE) setTimeout(() => this.#startBuild(), LASTING_MS).unref();
  }

  /** Ends when the build has, whether or not it came to anything. */
  async build(): Promise<void> {
    if (this.#module || !CAN_READ_CODE) return;
    const { worker, answers } = this.#startBuild();
    worker.ref();
    await new Promise((resolve) => worker.once("exit", resolve));
    this.#answers = answers;
    await this.#look();
  }

  /** A build with no witness is taken at once, so that a run which never yields gets it too. */
  async #offer(module: CompiledModule | undefined): Promise<void> {
    if (!module) return;
    const { witness, declaration } = module.manifest;
    this.#nextLook &&= Infinity;
    if (declaration !== declarationPart(this.#imported.definition)) return;
    if (witness !== undefined && !CAN_READ_CODE) return;
    if (witness === undefined || witness === (await import("./load/witness.ts")).witnessFor(this.#imported))
      this.#module = module;
  }

  async #look(): Promise<void> {
    if (!this.#builds) return this.#offer(readCached(this.#key));
    this.#answers ??= this.#startBuild().answers;
    const answer: BuildAnswer | undefined = receiveMessageOnPort(this.#answers)?.message;
    if (answer) this.#nextLook = Infinity;
    if (answer && "key" in answer && answer.key === this.#key) await this.#offer(moduleOf(answer.sections));
  }

  take(): CompiledModule | undefined {
    if (this.#module || this.#nextLook === Infinity) return this.#module;
    const now = performance.now();
    if (now < (this.#nextLook ??= now + LASTING_MS)) return undefined;
    this.#nextLook = now + LOOK_EVERY_MS;
    void this.#look();
    return this.#module;
  }
}
