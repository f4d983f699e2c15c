// What each of a pool's threads runs.

import { parentPort } from "node:worker_threads";
import { workerData } from "piscina";
import { messageOf, RetickError, type ErrorCode } from "../../errors.ts";
import { openModule } from "./open-module.ts";
import type { Setup } from "./options.ts";
import { analyze } from "./tasks/analyze.ts";
import { TaskContext } from "./tasks/context.ts";
import { exportParts } from "./tasks/export.ts";
import { record } from "./tasks/record.ts";
import { sweepRun } from "./tasks/sweep.ts";
import { verifyBytes, verifyPath } from "./tasks/verify.ts";

const TASKS = { verifyPath, verifyBytes, analyze, record, exportParts, sweepRun };

export type Tasks = typeof TASKS;

export interface Request {
  readonly id: number;
  readonly name: keyof Tasks;
  readonly input: unknown;
}

/** An error is sent as data, since a copy between threads would lose its code. */
export type Response = { readonly value: unknown } | { readonly code: ErrorCode; readonly message: string };

// What a simulation logs must not end up among the results.
globalThis.console = new console.Console(process.stderr);

let opening: Promise<TaskContext> | undefined;

export default async function serve({ id, name, input }: Request): Promise<Response> {
  const setup = workerData as Setup;
  try {
    const context = await (opening ??= openModule(setup, true).then(({ source }) => new TaskContext(source, setup)));
    // A file's time starts here, and not while it waits or its thread loads.
    parentPort?.postMessage({ started: id });
    return { value: await TASKS[name](context, input as never) };
  } catch (error) {
    return { code: error instanceof RetickError ? error.code : "system", message: messageOf(error) };
  }
}
