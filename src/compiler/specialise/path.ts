import type { Node } from "../ir/node.ts";
import type { Value, Virtual } from "./values.ts";

/** What a virtual holds. A list has no keys, and what was moved to the heap has one value: where it is. */
export interface Contents {
  readonly keys?: readonly string[];
  readonly values: readonly Value[];
  readonly isMoved?: boolean;
}

export function layoutOf({ keys, values, isMoved }: Contents): string {
  return isMoved ? "moved" : keys ? JSON.stringify(keys) : String(values.length);
}

/** What is known on one path through the code. */
export class Path {
  readonly contents: Map<Virtual, Contents>;
  /** By a choice's tag: the values that it may still have. */
  readonly tags: Map<Node, ReadonlySet<number>>;
  /** Whether any contents were set since it was forked. */
  isTouched = false;

  constructor(from?: Path) {
    this.contents = new Map(from?.contents);
    this.tags = new Map(from?.tags);
  }

  set(virtual: Virtual, contents: Contents): void {
    this.contents.set(virtual, contents);
    this.isTouched = true;
  }

  narrow(tag: Node, allowed: Iterable<number>): void {
    const before = this.tags.get(tag);
    this.tags.set(tag, new Set([...allowed].filter((index) => before?.has(index) ?? true)));
  }
}
