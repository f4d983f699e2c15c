import { RetickError } from "../errors.ts";
import type { LoadedModule } from "./module.ts";

/** The import of `env.memory` with a maximum: two names, the kind "memory", then the limits' flags. */
const MEMORY_IMPORT = Array.from("\x03env\x06memory\x02\x01", (character) => character.charCodeAt(0));
const SHARED_FLAG = 0x02;

const compiled = new WeakMap<LoadedModule, WebAssembly.Module>();

/** Code for a shared memory differs only in one flag of the memory's import. Gives false if it has no such import. */
export function markShared(bytes: Uint8Array): boolean {
  const at = bytes.findIndex((_, start) => MEMORY_IMPORT.every((byte, index) => bytes[start + index] === byte));
  if (at >= 0) bytes[at + MEMORY_IMPORT.length - 1] |= SHARED_FLAG;
  return at >= 0;
}

export function sharedModule(loaded: LoadedModule): WebAssembly.Module {
  let module = compiled.get(loaded);
  if (module) return module;
  const bytes = loaded.bytes?.slice();
  if (!bytes || !markShared(bytes)) {
    throw new RetickError(
      "usage",
      "Threads need the module's bytes. Give `load` a URL or bytes, not a compiled Module.",
    );
  }
  module = new WebAssembly.Module(bytes);
  compiled.set(loaded, module);
  return module;
}
