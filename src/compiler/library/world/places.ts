// Where a world's parts lie, as paths into its layout. The linker follows them when a session starts.

import { HEADER, KIND, KIND_BYTES } from "../../../ecs/memory/abi.ts";
import type { Size } from "../../../ecs/schema/fields.ts";
import type { Schema } from "../../../ecs/schema/schema.ts";
import type { NumberType } from "../../../ecs/schema/storage.ts";
import { Linked, param, Region, type Access, type Func, type WholeRange } from "../../ir/node.ts";
import { elementsOf, type Elements } from "../typed-arrays.ts";

export type Path = Linked["path"];

/** No array of a compiled world is longer, so that sums of a few indexes stay within 32 bits. */
export const MOST = 2 ** 28;
export const COUNTS: WholeRange = { lo: 0, hi: MOST };

/** In the library's code a linked number reads as a number. */
export const number = (value: Linked | number): number => value as number;
export const below = (limit: Linked): WholeRange => ({ ...COUNTS, limit, slack: -1 });
export const upTo = (limit: Linked): WholeRange => ({ ...COUNTS, limit, slack: 0 });

/** One value of a record. Its index is a number of bytes. */
export function wordAt(
  name: string,
  base: Path,
  word: number,
  type: NumberType,
  role: Region["role"],
  values?: WholeRange,
): Access {
  return { region: new Region(name, role, { base: new Linked(base), values }), type, shift: 0, offset: word * 4 };
}

export function imported(name: string, count: number, writes?: readonly Region[]): Func {
  return { name, params: Array.from({ length: count }, () => param("i32")), results: [], writes };
}

const headerWord = (name: keyof typeof HEADER, type: NumberType, role: Region["role"], values?: WholeRange): Access =>
  wordAt(name, ["header"], HEADER[name], type, role, values);
const kindWord = (name: keyof typeof KIND, role: Region["role"], values?: WholeRange): Access =>
  wordAt(`kind.${name}`, ["kinds", 0, "address"], KIND[name], name === "spawned" ? "u32" : "i32", role, values);

export interface KindPlace {
  readonly name: string;
  readonly index: number;
  readonly isHidden: boolean;
  /** Of its record, in bytes from the first. */
  readonly at: number;
  readonly begin: number;
  readonly capacity: number;
  /** The ids of this kind and all before it. */
  readonly ids: Linked;
  readonly idRange: WholeRange;
  readonly endRange: WholeRange;
}

export class Places {
  readonly schema: Schema;
  readonly hasUpkeep: boolean;
  readonly kinds: readonly KindPlace[];
  readonly ids: Linked | number;
  readonly idRange: WholeRange;
  readonly stamps: Elements;
  readonly occupied = elementsOf(new Region("occupied", "state", { base: new Linked(["occupied"]) }), "i32");
  readonly visible = elementsOf(new Region("visible", "state", { base: new Linked(["visible"]) }), "i32");
  /** Each kind's list of the despawned. Its count is what an undo puts back. */
  readonly dying: Access = { region: new Region("dying", "temporary"), type: "i32", shift: 0, offset: 0 };
  readonly header = {
    tick: headerWord("tick", "u32", "constant"),
    time: headerWord("time", "f64", "constant"),
    scratchEpoch: headerWord("scratchEpoch", "i32", "constant"),
    dt: headerWord("dt", "f32", "state"),
    done: headerWord("done", "i32", "state"),
    unsettled: headerWord("unsettled", "i32", "state"),
  };
  readonly kind = {
    begin: kindWord("begin", "constant", COUNTS),
    dying: kindWord("dying", "constant", { lo: 0, hi: 2 ** 31 - 1 }),
    end: kindWord("end", "state", COUNTS),
    count: kindWord("count", "state", COUNTS),
    spawned: kindWord("spawned", "state"),
    changes: kindWord("changes", "state"),
    freeWord: kindWord("freeWord", "state", COUNTS),
    bornFrom: kindWord("bornFrom", "state"),
    bornTo: kindWord("bornTo", "state"),
    dyingCount: kindWord("dyingCount", "state", COUNTS),
  };
  readonly #sizes = new Map<Size, Linked>();

  constructor(schema: Schema) {
    this.schema = schema;
    this.hasUpkeep = schema.hash === "paged" || schema.watches.length + Object.keys(schema.relations).length > 0;
    this.kinds = Object.entries(schema.kinds).map(([name, { capacity = "", isHidden = false }], index) => {
      const ids = new Linked(["idsThrough", index], MOST, { family: "ids", rank: index });
      const begin = index === 0 ? 0 : new Linked(["kinds", index, "begin"], MOST, { family: "ids", rank: index - 0.5 });
      const size = this.size(capacity, ["kinds", index, "capacity"]);
      return {
        name,
        index,
        isHidden,
        at: index * KIND_BYTES,
        begin: number(begin),
        capacity: number(size),
        ids,
        idRange: below(ids),
        endRange: upTo(ids),
      };
    });
    this.ids = this.kinds.at(-1)?.ids ?? 0;
    this.idRange = this.kinds.at(-1)?.idRange ?? COUNTS;
    this.stamps = elementsOf(
      new Region("stamps", "state", { base: new Linked(["stamps", "address"]), length: this.ids }),
      "u32",
      true,
    );
  }

  /** Sizes that are declared alike are one number, so that a loop over one array is known to fit another. */
  size(size: Size, path: Path): Linked | number {
    if (typeof size === "number") return size;
    if (!this.#sizes.has(size)) this.#sizes.set(size, new Linked(path, MOST));
    return this.#sizes.get(size) as Linked;
  }
}
