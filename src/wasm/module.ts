import { messageOf, RetickError } from "../errors.ts";
import { KERNEL_PREFIX, PAGE_BYTES } from "./core.ts";
import { createMemory, instantiate } from "./instance.ts";
import { readUrl } from "./read-url.ts";

export type WasmSource = URL | string | ArrayBuffer | Uint8Array | WebAssembly.Module;

/** A compiled module, and what it says of itself. */
export interface LoadedModule {
  readonly module: WebAssembly.Module;
  /** Undefined for a module that was given already compiled. */
  readonly bytes: Uint8Array | undefined;
  readonly heapBase: number;
  readonly kernels: readonly string[];
  /** The fingerprint of the layout that it was built for. The prebuilt core has none. */
  readonly layout: string | undefined;
}

/** The custom section in which `retick build` stores the layout's fingerprint. */
export const LAYOUT_SECTION = "retick.layout";
/** Room for any module's static data while it is asked where that ends. */
const PROBE_BYTES = 256 * PAGE_BYTES;

export const coreUrl = (): URL => new URL("../../wasm/core.wasm", import.meta.url);

export async function loadModule(source: WasmSource): Promise<LoadedModule> {
  const isAddress = typeof source === "string" || "href" in source;
  try {
    if (source instanceof WebAssembly.Module) return describe(source, undefined);
    const bytes = new Uint8Array(isAddress ? await readUrl(source as URL | string) : (source as Uint8Array));
    return describe(await WebAssembly.compile(bytes), bytes);
  } catch (cause) {
    const what = isAddress ? `The WebAssembly module ${String(source)}` : "The WebAssembly module";
    const isOwn = isAddress && /\/(core|arena)[\w-]*\.wasm$/.test(String(source));
    // Only a request that got no answer fails with this type.
    const isUnreachable = cause instanceof TypeError && /^https?:/.test(String(source));
    const remedy = isUnreachable
      ? "Check that its server is running"
      : isOwn
        ? "Serve that file of retick's, or give `load` its `wasm`"
        : "Run `retick build`";
    throw new RetickError("build", `${what} cannot be loaded: ${messageOf(cause)}. ${remedy}.`, { cause });
  }
}

function describe(module: WebAssembly.Module, bytes: Uint8Array | undefined): LoadedModule {
  const probe = instantiate(module, createMemory(PROBE_BYTES, false), () => {
    throw new Error("it failed while starting");
  });
  const [section] = WebAssembly.Module.customSections(module, LAYOUT_SECTION);
  return {
    module,
    bytes,
    heapBase: probe.heapBase(),
    kernels: Object.keys(probe).flatMap((name) =>
      name.startsWith(KERNEL_PREFIX) ? name.slice(KERNEL_PREFIX.length) : [],
    ),
    layout: section && String.fromCharCode(...new Uint8Array(section)),
  };
}
