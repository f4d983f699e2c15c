import type { TableColumn } from "../../inspect/tables.ts";
import { isObject, toJson } from "../../replay/format/json.ts";

const TYPE_TESTS = {
  bool: (value: unknown) => typeof value === "boolean",
  i32: (value: unknown) => typeof value === "number" && Object.is(value, value | 0),
  u32: (value: unknown) => typeof value === "number" && Object.is(value, value >>> 0),
  f64: (value: unknown) => typeof value === "number",
  i64: (value: unknown) => typeof value === "bigint" && BigInt.asIntN(64, value) === value,
  u64: (value: unknown) => typeof value === "bigint" && BigInt.asUintN(64, value) === value,
};

type Inferred = keyof typeof TYPE_TESTS;

const MAX_COLUMNS = 100;

function leavesOf(value: unknown, path = "", leaves = new Map<string, unknown>()): Map<string, unknown> {
  if (isObject(value) && !ArrayBuffer.isView(value)) {
    for (const [name, member] of Object.entries(value)) leavesOf(member, path ? `${path}.${name}` : name, leaves);
  } else if (value !== null && value !== undefined) leaves.set(path, value);
  return leaves;
}

export function textOf(value: unknown): string {
  if (typeof value !== "object") return String(value);
  return toJson(ArrayBuffer.isView(value) ? Array.from(value as Uint8Array) : value);
}

/**
 * Columns for plain data that no schema describes, such as results: one for each dotted path, of the narrowest type that
 * holds all its values. Data with over 100 paths is one column of JSON. A whole value's column has no name.
 */
export class InferredColumns {
  /** By path: the types that still fit. */
  readonly #types = new Map<string, Inferred[]>();

  get #isTooWide(): boolean {
    return this.#types.size > MAX_COLUMNS;
  }

  get columns(): TableColumn[] {
    if (this.#isTooWide) return [{ name: "", type: "string" }];
    return [...this.#types].map(([name, [type]]) => ({ name, type: type ?? "string" }));
  }

  /** Every value is noted before any is asked for as cells. */
  note(value: unknown): void {
    if (this.#isTooWide) return;
    for (const [path, leaf] of leavesOf(value)) {
      const types = this.#types.get(path) ?? (Object.keys(TYPE_TESTS) as Inferred[]);
      this.#types.set(
        path,
        types.filter((type) => TYPE_TESTS[type](leaf)),
      );
    }
  }

  cells(value: unknown): unknown[] {
    if (this.#isTooWide) return [value === null || value === undefined ? null : toJson(value)];
    const leaves = leavesOf(value);
    return Array.from(this.#types, ([path, types]) => {
      const leaf = leaves.get(path);
      return leaf === undefined ? null : types.length > 0 ? leaf : textOf(leaf);
    });
  }
}
