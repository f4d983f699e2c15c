import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { Backend } from "../../ecs/memory/world-memory.ts";
import { RetickError, show, unknownName } from "../../errors.ts";
import { BACKENDS } from "../../sim/simulation.ts";
import { checkWholeOption } from "../../sim/start-options.ts";

/** The path or URL of a .ts or .js module. Each of a batch's processes imports it, since functions cannot be sent to one. */
export type ModulePath = string | URL;

export interface PoolOptions {
  readonly assets?: Readonly<Record<string, Uint8Array>>;
  readonly backend?: Backend;
  /** False runs the systems that have no kernel as TypeScript. */
  readonly compile?: boolean;
  /** The number of processes: one for each core unless given. */
  readonly jobs?: number;
  /** Seconds for one file: 300 unless given, and 0 for no limit. */
  readonly timeout?: number;
  /** MiB for each of a file, its world and a process's JavaScript heap: 2048 unless given. */
  readonly maxMemory?: number;
}

export interface BatchOptions extends PoolOptions {
  /** Stops the batch, which then throws the signal's reason. */
  readonly signal?: AbortSignal;
}

export const BATCH_OPTIONS = [
  "assets",
  "backend",
  "compile",
  "jobs",
  "timeout",
  "maxMemory",
  "signal",
] satisfies (keyof BatchOptions)[];

/** All that a pool and its processes start from. */
export interface Setup extends Required<Omit<PoolOptions, "backend">> {
  readonly module: string;
  readonly backend: Backend | undefined;
}

const MAX_JOBS = 1024;
/** A process needs about this much to load the engine. */
const MIN_MEMORY = 32;
/** The longest that a timer can wait. */
const MAX_SECONDS = 2_000_000;

export function pathOf(module: ModulePath, what: string): string {
  if (module instanceof URL || /^file:/.test(module)) return fileURLToPath(module);
  if (typeof module === "string") return resolve(module);
  throw new RetickError("usage", `Workers import ${what} themselves, so give the path or URL of its module.`);
}

export function checkSeconds(name: string, seconds: number): number {
  if (typeof seconds === "number" && seconds >= 0 && seconds <= MAX_SECONDS) return seconds;
  throw new RetickError("usage", `The ${name} must be from 0 to ${MAX_SECONDS} seconds, not ${show(seconds)}.`);
}

export function resolveSetup(module: ModulePath, options: PoolOptions): Setup {
  const {
    assets = {},
    backend,
    compile = true,
    jobs = availableParallelism(),
    timeout = 300,
    maxMemory = 2048,
  } = options;
  checkWholeOption("jobs", jobs, 1, MAX_JOBS);
  checkWholeOption("MiB of memory for a file", maxMemory, MIN_MEMORY, 2 ** 20);
  checkSeconds("timeout", timeout);
  if (backend && !BACKENDS.includes(backend)) throw new RetickError("usage", unknownName("backend", backend, BACKENDS));
  return { module: pathOf(module, "the simulation"), assets, backend, compile, jobs, timeout, maxMemory };
}
