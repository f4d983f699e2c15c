import { RetickError } from "../errors.ts";
import { PAGE_BYTES, type Core, type Fail, type Kernel } from "./core.ts";

export type Exports = Core & Readonly<Record<string, Kernel | undefined>>;

/** Its size is final, because growing would detach every view. */
export function createMemory(bytes: number, shared: boolean): WebAssembly.Memory {
  const pages = Math.ceil(bytes / PAGE_BYTES);
  try {
    return new WebAssembly.Memory({ initial: pages, maximum: pages, shared });
  } catch (cause) {
    const size = `${Math.ceil(bytes / 2 ** 20)} MiB`;
    const message = `There is no memory for another world of ${size}. Make it smaller, or keep fewer worlds at once.`;
    throw new RetickError("limit", message, { cause });
  }
}

export function instantiate(module: WebAssembly.Module, memory: WebAssembly.Memory, fail: Fail): Exports {
  // An AssemblyScript string is UTF-16, after a word that has its length in bytes.
  const textAt = (address: number): string => {
    const bytes = address && new DataView(memory.buffer).getUint32(address - 4, true);
    return Array.from(new Uint16Array(memory.buffer, address, bytes / 2), (unit) => String.fromCharCode(unit)).join("");
  };
  const env = {
    memory,
    fail,
    abort(message: number, file: number, line: number, column: number): never {
      throw new Error(`abort: ${textAt(message)} at ${textAt(file)}:${line}:${column}`);
    },
    trace(message: number, count: number, ...values: number[]): void {
      console.log(`trace: ${textAt(message)}${count ? " " : ""}${values.slice(0, count).join(", ")}`);
    },
  };
  return new WebAssembly.Instance(module, { env }).exports as unknown as Exports;
}
