import { fileKindOf } from "../replay/format/chunks.ts";
import { DOCUMENT_KIND } from "./document.ts";

/** As much of a file as `isSave` reads. */
export const OPENING_BYTES = 256;

/** Whether a file begins as a save does, in either form. */
export function isSave(bytes: Uint8Array): boolean {
  const kind = fileKindOf(bytes);
  return kind
    ? kind === "save"
    : String.fromCharCode(...bytes.subarray(0, OPENING_BYTES)).includes(`"${DOCUMENT_KIND}"`);
}
