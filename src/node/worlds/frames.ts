// Frames on standard input and output: two little-endian u32, a kind and a length, and then that many bytes.
// Reads and writes block, since a turn of the event loop would cost more than a step of many small worlds.

import { readSync, writevSync } from "node:fs";
import { Worker } from "node:worker_threads";
import type { Watch } from "../batch/watchdog.ts";

const [INPUT, OUTPUT] = [0, 1];

export const bytesOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array =>
  new Uint8Array(buffer, byteOffset, byteLength);

/** The end of the input goes unseen while a system loops, or while a fork of the parent holds the pipe. */
function endWithParent(): void {
  const workerData: Watch = { parent: process.ppid, maxBytes: Infinity };
  new Worker(new URL("../batch/watchdog.js", import.meta.url), { workerData, execArgv: [], env: {} }).unref();
}

export class Frames {
  /** The kind and length of the frame that `next` found. */
  readonly head = new Uint32Array(2);
  readonly #headBytes = bytesOf(this.head);

  /** From here on, whatever else is printed goes to standard error. */
  constructor() {
    const { stdout, stderr } = process;
    (stdout as { _handle?: { setBlocking?(isBlocking: boolean): void } })._handle?.setBlocking?.(true);
    stdout.write = stderr.write.bind(stderr);
    endWithParent();
  }

  /** False at the end of the input. */
  next(): boolean {
    return this.read(this.#headBytes);
  }

  read(into: Uint8Array): boolean {
    for (let at = 0; at < into.length;) {
      const count = readSync(INPUT, into, at, into.length - at, null);
      if (count === 0) return false;
      at += count;
    }
    return true;
  }

  /** Gives the function that sends these parts as they then are. */
  sender(kind: number, parts: readonly Uint8Array[]): () => void {
    const length = parts.reduce((sum, part) => sum + part.length, 0);
    const all = [bytesOf(Uint32Array.of(kind, length)), ...parts];
    return () => {
      let written = writevSync(OUTPUT, all);
      while (written < length + 8) written += writevSync(OUTPUT, [Buffer.concat(all).subarray(written)]);
    };
  }
}
