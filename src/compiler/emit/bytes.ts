import type { Linked } from "../ir/node.ts";

/** Five bytes of LEB128 that the linker fills with `symbol + addend`. */
export interface Patch {
  readonly at: number;
  readonly symbol: Linked;
  readonly addend: number;
}

/** WebAssembly's binary encoding, with gaps for the linker. */
export class Bytes {
  readonly values: number[] = [];
  readonly patches: Patch[] = [];

  raw(values: Iterable<number>): this {
    for (const value of values) this.values.push(value);
    return this;
  }

  byte(...values: number[]): this {
    return this.raw(values);
  }

  unsigned(value: number): this {
    for (; value >= 0x80; value = Math.floor(value / 0x80)) this.values.push((value & 0x7f) | 0x80);
    return this.byte(value);
  }

  signed(value: number | bigint): this {
    let rest = BigInt(value);
    for (; rest < -64n || rest >= 64n; rest >>= 7n) this.values.push(Number(rest & 0x7fn) | 0x80);
    return this.byte(Number(rest & 0x7fn));
  }

  gap(symbol: Linked, addend = 0): this {
    this.patches.push({ at: this.values.length, symbol, addend });
    return this.byte(0x80, 0x80, 0x80, 0x80, 0);
  }

  name(text: string): this {
    return this.unsigned(Buffer.byteLength(text)).raw(Buffer.from(text));
  }

  append({ values, patches }: Bytes): this {
    for (const patch of patches) this.patches.push({ ...patch, at: patch.at + this.values.length });
    return this.raw(values);
  }

  sized(inner: Bytes): this {
    return this.unsigned(inner.values.length).append(inner);
  }

  list<Item>(items: readonly Item[], write: (item: Item, index: number) => unknown): this {
    this.unsigned(items.length);
    items.forEach(write);
    return this;
  }

  section(id: number, write: (section: Bytes) => unknown): this {
    const section = new Bytes();
    write(section);
    return this.byte(id).sized(section);
  }
}
