import { fork, type ChildProcess } from "node:child_process";
import type { Socket } from "node:net";
import { fileURLToPath } from "node:url";
import { RetickError } from "../../errors.ts";
import type { Setup } from "./options.ts";
import type { Request, Response } from "./process-main.ts";

const MAIN = fileURLToPath(new URL("./process-main.js", import.meta.url));
/** V8 would let it grow to 16 in a long batch, for no gain in speed. */
const SEMI_SPACE_MIB = 4;
const PARTING_MS = 2000;
const KEPT_CHARACTERS = 8192;
/** As V8, JavaScriptCore and the watchdog put it. */
const OUT_OF_MEMORY = /out of memory|invalid (size|table size|array length)/i;
const LOADING_FLAG = /^(-r|-C|--(require|import|conditions|(experimental-)?loader))(=|$)/;

/** Only those that decide how modules load. Others, such as `--eval`, would be run in place of its module. */
function inheritedFlags(): string[] {
  return process.execArgv.flatMap((flag, at, all) => {
    if (LOADING_FLAG.test(flag)) return flag.includes("=") ? flag : [flag, all[at + 1]];
    return /^--(no-warnings|preserve-symlinks|enable-source-maps|experimental-[\w-]+)$/.test(flag) ? flag : [];
  });
}

/**
 * A process that has loaded one simulation, and does one task at a time. A thread would not do: some ways of running
 * out of memory end every thread of a process, and one that waits in a system call cannot be stopped.
 */
export class PoolProcess {
  /** Rejects if it could not load the simulation. */
  readonly ready: Promise<void>;
  isAlive = true;
  readonly #child: ChildProcess;
  readonly #setup: Setup;
  readonly #ended: Promise<void>;
  #answer: ((response: Response) => void) | undefined;
  /** What the runtime has written since the last answer. It may be its last words. */
  #errorText = "";
  #isOverdue = false;

  constructor(setup: Setup) {
    const heap = [`--max-old-space-size=${setup.maxMemory}`, `--max-semi-space-size=${SEMI_SPACE_MIB}`];
    this.#setup = setup;
    // What a simulation logs must not end up among the results.
    const child = (this.#child = fork(MAIN, {
      execArgv: process.versions.bun ? [] : [...inheritedFlags(), ...heap],
      serialization: "advanced",
      stdio: ["inherit", 2, "pipe", "ipc"],
    }));
    child.stderr?.setEncoding("utf8").on("data", (text: string) => {
      this.#errorText = (this.#errorText + text).slice(-KEPT_CHARACTERS);
    });
    child.on("message", (response: Response) => {
      if (this.#errorText) process.stderr.write(this.#errorText);
      this.#errorText = "";
      this.#answer?.(response);
    });
    this.#ended = new Promise<string>((resolve) => {
      child.on("close", (status, signal) => resolve(signal ?? `status ${status}`));
      child.on("error", (error) => child.pid === undefined && resolve(error.message));
    }).then((ending) => {
      this.isAlive = false;
      this.#answer?.({ code: "thread", message: this.#explain(ending) });
    });
    this.ready = this.#ask(setup).then((response) => {
      if ("value" in response) return;
      void this.stop();
      const code = response.code === "thread" ? "io" : response.code;
      throw new RetickError(code, `A worker could not start. ${response.message}`);
    });
  }

  /** A task's time starts here, and not while it waits or the simulation loads. */
  async run(request: Request): Promise<Response> {
    const { timeout } = this.#setup;
    const abort = (): void => {
      this.#isOverdue = true;
      void this.stop();
    };
    const timer = timeout > 0 ? setTimeout(abort, timeout * 1000) : undefined;
    return this.#ask(request).finally(() => clearTimeout(timer));
  }

  stop(): Promise<void> {
    // An idle one gets a moment to write out what it has logged.
    const isIdle = this.isAlive && !this.#answer;
    this.isAlive = false;
    this.#keepHostAlive(true);
    if (isIdle) this.#child.send("stop", () => undefined);
    const timer = setTimeout(() => this.#child.kill("SIGKILL"), isIdle ? PARTING_MS : 0);
    return this.#ended.finally(() => clearTimeout(timer));
  }

  #ask(message: Setup | Request): Promise<Response> {
    return new Promise((resolve) => {
      this.#keepHostAlive(true);
      // If it has died, that is told when its streams close.
      this.#child.send?.(message, () => undefined);
      this.#answer = (response) => {
        this.#answer = undefined;
        this.#keepHostAlive(!this.isAlive);
        resolve(response);
      };
    });
  }

  /** A program that abandons a batch can still end. */
  #keepHostAlive(isNeeded: boolean): void {
    const child = this.#child;
    for (const handle of [child, child.channel, child.stderr as Socket | null])
      handle?.[isNeeded ? "ref" : "unref"]?.();
  }

  #explain(ending: string): string {
    const { timeout, maxMemory } = this.#setup;
    if (this.#isOverdue) return `It was stopped after ${timeout} s. If you trust it, raise --timeout (\`timeout\`).`;
    if (OUT_OF_MEMORY.test(this.#errorText)) {
      return `It used up ${maxMemory} MiB of memory. If you trust it, raise --max-memory (\`maxMemory\`).`;
    }
    const [lastWords = ""] = /^\w*error\b.*/im.exec(this.#errorText) ?? [];
    return `Its process ended with ${ending}. ${lastWords}`.trim();
  }
}
