// Compiled systems, as the compiler hands them to the engine: three custom sections of a module.

import { strFromU8 } from "fflate";
import { markShared } from "./shared-module.ts";

export const COMPILED_SECTIONS = { manifest: "retick.compiled", code: "retick.code", tables: "retick.tables" };

/** Memory is saved for an undo in lines of 2^6 bytes. */
export const LINE_SHIFT = 6;
/** The quick form of a system takes a whole setting to be no further from zero. */
export const SMALL_SETTING = 2 ** 28;
/** The retreat of an action whose check fails. */
export const REJECTED = "the action was rejected";
/** Room for the variables that recursive functions share. */
export const BOX_BYTES = 64;
export const MOST_BOXES = 64;
/** A loop is shared among threads only up to this many rows, and this many values from outside it. */
export const MOST_SHARED_ROWS = 2 ** 24;
export const MOST_SHARED_ARGUMENTS = 256;
/** Each thread's record of a shared loop. */
export const SHARE_BYTES = 64;
/** What runs a step. The driver reads it from a byte for each. */
export const MODE = { host: 0, quick: 1, exact: 2 } as const;

export interface SourceLine {
  readonly file: string;
  readonly line: number;
}

/** Why a step runs as TypeScript. */
export interface Fallback extends SourceLine {
  readonly construct: string;
  readonly remedy: string;
}

export interface StepInfo {
  /** A system's name, `done`, `action:TYPE`, `measure:NAME` or `observe`. */
  readonly name: string;
  readonly as: "compiled" | "kernel" | "typescript";
  readonly fallback?: Fallback;
  /** Which of its forms there are, and whether each has stores to undo. */
  readonly undoes: readonly boolean[];
  readonly smallSettings: readonly string[];
  /** Where it reads an export, which a program that imports the module could change. */
  readonly exposure?: Fallback;
  /** How many rows its widest loop takes at once. */
  readonly lanes: number;
  /** Whether it has a loop that is split among threads when it is long. */
  readonly threads: boolean;
  /** What keeps its costliest loop from both. */
  readonly advice?: Fallback;
}

export interface RetreatInfo extends SourceLine {
  readonly why: string;
  readonly isGuess: boolean;
}

export interface Manifest {
  /** The parts of the fingerprint that it was built from. */
  readonly declaration: string;
  readonly source: string;
  /** A digest of the values that loading made, where they may depend on more than the source. */
  readonly witness?: string;
  /** The systems, the end of the tick, `done`, the actions, the measures, and `observe` if there is one. */
  readonly steps: readonly StepInfo[];
  readonly retreats: readonly RetreatInfo[];
  /** Each symbol's path into the layout, and the most that the code allows it to be. */
  readonly symbols: readonly (readonly [path: readonly (string | number)[], most: number])[];
  /** For each gap in the code: where it is, its symbol, and what to add. */
  readonly patches: readonly number[];
  /** By query list: its kinds. */
  readonly lists: readonly (readonly number[])[];
  readonly listSettings: readonly string[];
  /** No shorter loop is split among threads. Absent if none ever is. */
  readonly fewestSharedRows?: number;
}

/** Worlds of one size share their code, and a program seldom has many sizes at once. */
const KEPT_LINKS = 8;

export class CompiledModule {
  readonly manifest: Manifest;
  readonly tables: Uint8Array;
  /** For code that was built to report its stores. */
  noteStore: (address: number, bytes: number, site: number) => void = () => undefined;
  readonly #code: Uint8Array;
  readonly #linked = new Map<string, WebAssembly.Module>();

  constructor(manifest: Manifest, code: Uint8Array, tables: Uint8Array) {
    this.manifest = manifest;
    this.tables = tables;
    this.#code = code;
  }

  static in(module: WebAssembly.Module): CompiledModule | undefined {
    const [manifest, code, tables] = Object.values(COMPILED_SECTIONS).map(
      (name) => WebAssembly.Module.customSections(module, name)[0],
    );
    return (
      manifest &&
      new CompiledModule(JSON.parse(strFromU8(new Uint8Array(manifest))), new Uint8Array(code), new Uint8Array(tables))
    );
  }

  /** The code with each symbol's value written into it, so that addresses are part of the instructions. */
  link(values: readonly number[], isShared: boolean): WebAssembly.Module {
    const key = `${values.join()} ${isShared}`;
    let module = this.#linked.get(key);
    if (module) return module;
    const code = this.#code.slice();
    const { patches } = this.manifest;
    for (let index = 0; index < patches.length; index += 3) {
      const value = values[patches[index + 1]] + patches[index + 2];
      for (let byte = 0; byte < 5; byte++) code[patches[index] + byte] |= (value >>> (7 * byte)) & 0x7f;
    }
    if (isShared) markShared(code);
    module = new WebAssembly.Module(code);
    if (this.#linked.size === KEPT_LINKS) this.#linked.delete(this.#linked.keys().next().value as string);
    this.#linked.set(key, module);
    return module;
  }
}
