// What each of a pool's processes runs. Its first message is its setup, and each later one a task.

import { Worker } from "node:worker_threads";
import { messageOf, RetickError, type ErrorCode } from "../../errors.ts";
import { divertConsole } from "../divert-console.ts";
import { openModule } from "./open-module.ts";
import type { Setup } from "./options.ts";
import { analyze } from "./tasks/analyze.ts";
import { TaskContext } from "./tasks/context.ts";
import { diffPath } from "./tasks/diff.ts";
import { exportParts } from "./tasks/export.ts";
import { record } from "./tasks/record.ts";
import { sweepRun, sweepRuns } from "./tasks/sweep.ts";
import { verifyBytes, verifyPath } from "./tasks/verify.ts";
import type { Watch } from "./watchdog.ts";

const TASKS = { verifyPath, verifyBytes, analyze, record, exportParts, sweepRun, sweepRuns, diffPath };

export type Tasks = typeof TASKS;

export interface Request {
  readonly name: keyof Tasks;
  readonly input: unknown;
}

/** An error is sent as data, since a copy between processes would lose its code. */
export type Response = { readonly value: unknown } | { readonly code: ErrorCode; readonly message: string };

/** The runtime's own share of a process, in MiB. */
const RUNTIME_MIB = 256;

let context: TaskContext | undefined;

async function open(setup: Setup): Promise<void> {
  // A file, a chunk of it, the world and the heap may each take the limit.
  const workerData: Watch = { parent: process.ppid, maxBytes: (4 * setup.maxMemory + RUNTIME_MIB) * 2 ** 20 };
  new Worker(new URL("./watchdog.js", import.meta.url), { workerData, execArgv: [], env: {} }).unref();
  context = new TaskContext((await openModule(setup, true)).source, setup);
}

async function serve(message: Setup | Request): Promise<void> {
  const answer = (response: Response): void => void process.send?.(response);
  try {
    const { name, input } = message as Request;
    answer({ value: await (context ? TASKS[name](context, input as never) : open(message as Setup)) });
  } catch (error) {
    answer({ code: error instanceof RetickError ? error.code : "system", message: messageOf(error) });
  }
}

divertConsole(process.stdout);
// Ctrl-C reaches every process of the terminal, and the pool's owner decides what stops.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => undefined);
const exit = (): unknown => process.stdout.write("", () => process.exit());
process.on("message", (message: Setup | Request | "stop") => (message === "stop" ? exit() : serve(message)));
process.on("disconnect", exit);
