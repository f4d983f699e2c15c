import { strFromU8, strToU8 } from "fflate";
import { RetickError, show } from "../../errors.ts";
import { refuseLong } from "./list.ts";

/** Undefined for what is no string, or has half of a surrogate pair, which engines encode differently. */
export const utf8Of = (text: unknown): Uint8Array | undefined =>
  typeof text === "string" && !/\p{Surrogate}/u.test(text) ? strToU8(text) : undefined;

export function textOf(bytes: Uint8Array): string {
  // Some decoders drop a leading U+FEFF, and some refuse shared memory.
  const spaced = new Uint8Array(bytes.length + 1).fill(32, 0, 1);
  spaced.set(bytes, 1);
  return strFromU8(spaced).slice(1);
}

/** Whether `utf8Of` could have made the bytes. */
export function isUtf8(bytes: Uint8Array): boolean {
  const again = utf8Of(textOf(bytes));
  return again?.length === bytes.length && again.every((byte, at) => byte === bytes[at]);
}

/** A string in each row. */
export class TextColumn {
  readonly maxBytes: number;
  readonly #path: string;
  readonly #bytes: Uint8Array;
  readonly #counts: Uint32Array;

  /** @internal */
  constructor(path: string, bytes: Uint8Array, counts: Uint32Array, maxBytes: number) {
    this.maxBytes = maxBytes;
    this.#path = path;
    this.#bytes = bytes;
    this.#counts = counts;
    Object.preventExtensions(this);
  }

  get(row: number): string {
    const start = this.#startOf(row);
    return textOf(this.#bytes.subarray(start, start + this.#counts[row]));
  }

  /** Text that is longer than `maxBytes` in UTF-8 is an error, and changes nothing. */
  set(row: number, text: string): void {
    const [start, bytes] = [this.#startOf(row), utf8Of(text)];
    if (!bytes) throw new RetickError("usage", `${this.#path} takes well-formed text, not ${show(text)}.`);
    if (bytes.length > this.maxBytes) refuseLong(this.#path, this.maxBytes, bytes.length, "bytes of UTF-8");
    this.#bytes.fill(0, start, start + this.#counts[row]).set(bytes, start);
    this.#counts[row] = bytes.length;
  }

  #startOf(row: number): number {
    if (row >>> 0 === row && row < this.#counts.length) return row * this.maxBytes;
    throw new RetickError("usage", `${this.#path} has no row ${row}. Its entity's kind must have the component.`);
  }
}
