import { Linked, reachedFrom, type Func, type Node, type Region } from "../ir/node.ts";
import { Bytes, type Patch } from "./bytes.ts";
import { RETREAT_GLOBAL, typeCode, writeFunction, type ModuleIndex } from "./function.ts";
import { MODULE_HEADER } from "./sections.ts";

export interface WrittenModule {
  readonly code: Uint8Array;
  readonly patches: readonly Patch[];
  /** The constant tables, which the linker copies to `TABLES`. */
  readonly tables: Uint8Array;
  /** By a retreat's number, less one. */
  readonly retreats: readonly Node[];
}

export const TABLES = new Linked(["spare", "tables"]);

const SECTION = { custom: 0, type: 1, import: 2, function: 3, global: 6, export: 7, code: 10 };
const KIND = { func: 0, memory: 2, global: 3 };
const MAX_PAGES = 65536;
const TABLE_ALIGNMENT = 16;

class Index implements ModuleIndex {
  readonly globals = [RETREAT_GLOBAL];
  readonly tables: number[] = [];
  readonly retreats: Node[] = [];
  readonly #funcs: ReadonlyMap<Func, number>;
  readonly #tableOffsets = new Map<string, number>();
  readonly #retreatNumbers = new Map<string, number>();

  constructor(funcs: readonly Func[]) {
    this.#funcs = new Map(funcs.map((func, index) => [func, index]));
  }

  funcIndex(func: Func): number {
    return this.#funcs.get(func) as number;
  }

  globalIndex(name: string): number {
    if (!this.globals.includes(name)) this.globals.push(name);
    return this.globals.indexOf(name);
  }

  addressOf({ base, data }: Region): ReturnType<ModuleIndex["addressOf"]> {
    if (!data) return { base, offset: 0 };
    const key = Buffer.from(data).toString("latin1");
    if (!this.#tableOffsets.has(key)) {
      while (this.tables.length % TABLE_ALIGNMENT !== 0) this.tables.push(0);
      this.#tableOffsets.set(key, this.tables.length);
      for (const byte of data) this.tables.push(byte);
    }
    return { base: TABLES, offset: this.#tableOffsets.get(key) as number };
  }

  retreatNumber(node: Node): number {
    const key = JSON.stringify([node.retreat, node.place?.()]);
    if (!this.#retreatNumbers.has(key)) this.#retreatNumbers.set(key, this.retreats.push(node));
    return this.#retreatNumbers.get(key) as number;
  }
}

/** Encodes functions, and all that they call. The module imports its memory and its bodiless functions from `env`. */
export function writeModule(exported: readonly Func[]): WrittenModule {
  const reached = reachedFrom(exported);
  const imports = reached.filter(({ body }) => !body);
  const own = reached.filter(({ body }) => body);
  const funcs = [...imports, ...own];
  const index = new Index(funcs);
  const bodies = own.map((func) => writeFunction(func, index));

  const out = new Bytes().raw(MODULE_HEADER);
  out.section(SECTION.type, (section) =>
    section.list(funcs, ({ params, results }) => {
      section.byte(0x60).list(params, ({ type }) => section.byte(typeCode(type)));
      section.list(results, (type) => section.byte(typeCode(type)));
    }),
  );
  out.section(SECTION.import, (section) => {
    section.unsigned(imports.length + 1);
    section.name("env").name("memory").byte(KIND.memory, 1).unsigned(1).unsigned(MAX_PAGES);
    imports.forEach(({ name }, type) => section.name("env").name(name).byte(KIND.func).unsigned(type));
  });
  out.section(SECTION.function, (section) => section.list(own, (func) => section.unsigned(index.funcIndex(func))));
  out.section(SECTION.global, (section) => section.list(index.globals, () => section.byte(0x7f, 1, 0x41, 0, 0x0b)));
  out.section(SECTION.export, (section) => {
    section.unsigned(exported.length + index.globals.length);
    for (const func of exported) section.name(func.name).byte(KIND.func).unsigned(index.funcIndex(func));
    index.globals.forEach((name, at) => section.name(name).byte(KIND.global).unsigned(at));
  });
  out.section(SECTION.code, (section) => section.list(bodies, (body) => section.sized(body)));
  // So that a profiler shows the systems' names.
  out.section(SECTION.custom, (section) =>
    section.name("name").section(1, (names) => names.list(funcs, ({ name }, at) => names.unsigned(at).name(name))),
  );
  const { tables, retreats } = index;
  return { code: Uint8Array.from(out.values), patches: out.patches, tables: Uint8Array.from(tables), retreats };
}
