import { Console } from "node:console";

/** Sends all that is logged to one stream. */
export function divertConsole(stream: NodeJS.WritableStream): void {
  globalThis.console = new Console(stream);
}
