import binaryen from "assemblyscript/binaryen";

/** Above the addresses that AssemblyScript takes to be unused. */
const POOL_START = 1024;
const POOL_SIZE = 256;
const VECTOR_BYTES = 16;

/** Where the module's own static data must start. */
export const POOL_END = POOL_START + POOL_SIZE * VECTOR_BYTES;

/** One instruction makes all zeros or all ones. */
const TRIVIAL = /^( 0x00000000){4}$|^( 0xffffffff){4}$/;

/**
 * Turns SIMD constants into loads from a table. V8 builds each from integers again wherever it is used, even inside a
 * loop, which takes three or four instructions where a load takes one.
 */
export function poolConstants(binary: Uint8Array): Uint8Array<ArrayBuffer> {
  const original = binaryen.readBinary(binary);
  const addresses = new Map<string, number>();
  const pooled = original
    .emitText()
    .replace(/(?<=^ +)\(v128\.const i32x4((?: 0x\w{8}){4})\)/gm, (constant, lanes: string) => {
      if (!addresses.has(lanes) && addresses.size < POOL_SIZE && !TRIVIAL.test(lanes)) {
        addresses.set(lanes, POOL_START + addresses.size * VECTOR_BYTES);
      }
      return addresses.has(lanes) ? `(v128.load (i32.const ${addresses.get(lanes)}))` : constant;
    });
  original.dispose();

  const words = Uint32Array.from([...addresses.keys()].join("").split(" ").slice(1), Number);
  const bytes = Buffer.from(words.buffer).toString("hex").replace(/../g, "\\$&");
  const module = binaryen.parseText(pooled.replace(/\)\s*$/, `(data (i32.const ${POOL_START}) "${bytes}"))`));
  const result = module.emitBinary();
  module.dispose();
  return result as Uint8Array<ArrayBuffer>;
}
