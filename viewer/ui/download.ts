import { messageOf } from "../../src/errors.ts";
import type { RunStore } from "../runs/run-store.ts";
import type { Address } from "./address.ts";

export interface RecordingFile {
  readonly name: string;
  readonly bytes: Uint8Array;
  /** What opens it again after a reload, if anything does. */
  readonly address?: Address;
}

export const cannotOpen = (name: string, cause: unknown): Error =>
  new Error(`${name} cannot be opened. ${messageOf(cause)}`, { cause });

const TIME_TO_SAVE_MS = 60_000;

/** A run's store is told, so that it need not warn of losing it. */
export function download({ name, bytes, address }: RecordingFile, runs?: RunStore): void {
  if (address?.run !== undefined) runs?.noteDownload(address.run);
  const href = URL.createObjectURL(new Blob([bytes as Uint8Array<ArrayBuffer>], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), TIME_TO_SAVE_MS);
}
