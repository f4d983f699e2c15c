import { ensure } from "../../replay/format/tables.ts";

/** Writes whole numbers in seven bits a byte, lowest first. */
export class ByteWriter {
  readonly #bytes: number[] = [];

  get length(): number {
    return this.#bytes.length;
  }

  count(value: number): this {
    for (; value >= 128; value = Math.floor(value / 128)) this.#bytes.push((value % 128) + 128);
    this.#bytes.push(value);
    return this;
  }

  signed(value: number): this {
    return this.count(value < 0 ? -2 * value - 1 : 2 * value);
  }

  word(value: number): this {
    for (let shift = 0; shift < 32; shift += 8) this.#bytes.push((value >>> shift) & 255);
    return this;
  }

  raw(bytes: Iterable<number>): this {
    for (const byte of bytes) this.#bytes.push(byte);
    return this;
  }

  list<Item>(items: readonly Item[], write: (item: Item, index: number) => unknown): this {
    this.count(items.length);
    items.forEach(write);
    return this;
  }

  finish(): Uint8Array<ArrayBuffer> {
    return Uint8Array.from(this.#bytes);
  }
}

const MAX_COUNT = 2 ** 32 - 1;

/** Reads what `ByteWriter` wrote, and throws on anything else. */
export class ByteReader {
  readonly #bytes: Uint8Array;
  #at = 0;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  get isAtEnd(): boolean {
    return this.#at === this.#bytes.length;
  }

  byte(): number {
    ensure(!this.isAtEnd, "it is cut short");
    return this.#bytes[this.#at++];
  }

  count(max = MAX_COUNT): number {
    for (let value = 0, scale = 1; ; scale *= 128) {
      const byte = this.byte();
      value += (byte % 128) * scale;
      ensure(value <= max && scale <= MAX_COUNT, "a number in it is too large");
      if (byte < 128) return value;
    }
  }

  signed(): number {
    const value = this.count();
    return value % 2 === 0 ? value / 2 : -(value + 1) / 2;
  }

  word(): number {
    return this.byte() | (this.byte() << 8) | (this.byte() << 16) | (this.byte() << 24);
  }

  /** A copy, since a transport may use its buffer again. */
  raw(length: number): Uint8Array {
    ensure(this.#at + length <= this.#bytes.length, "it is cut short");
    return new Uint8Array(this.#bytes.subarray(this.#at, (this.#at += length)));
  }

  list<Item>(max: number, read: (index: number) => Item): Item[] {
    const items: Item[] = [];
    for (let left = this.count(max); left > 0; left--) items.push(read(items.length));
    return items;
  }
}
