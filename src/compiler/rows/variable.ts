import type { Builder } from "../ir/builder.ts";
import type { Node, Type } from "../ir/node.ts";

/** A global with this prefix is a local of its function. */
export const LOCAL_PREFIX = "%";
let count = 0;

/** A mutable local, for code whose paths skip its definitions. */
export class Variable {
  readonly #name = `${LOCAL_PREFIX}${count++}`;
  readonly #type: Type;

  constructor(type: Type) {
    this.#type = type;
  }

  get(out: Builder): Node {
    return out.node("getGlobal", this.#type, [], { value: this.#name });
  }

  set(out: Builder, value: Node): void {
    out.node("setGlobal", "none", [value], { value: this.#name });
  }
}
