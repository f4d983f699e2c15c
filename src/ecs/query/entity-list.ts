import { RetickError } from "../../errors.ts";

class LiveIterator implements IterableIterator<number> {
  readonly #ids: readonly number[];
  readonly #stamps: Uint32Array;
  #index = 0;

  constructor(ids: readonly number[], stamps: Uint32Array) {
    this.#ids = ids;
    this.#stamps = stamps;
  }

  next(): IteratorResult<number> {
    const ids = this.#ids;
    let index = this.#index;
    while (index < ids.length && this.#stamps[ids[index]] === 0) index++;
    this.#index = index + 1;
    // With one result expression, the compiler leaves the object out.
    const done = index >= ids.length;
    return { done, value: done ? 0 : ids[index] } as IteratorResult<number>;
  }

  [Symbol.iterator](): this {
    return this;
  }
}

/** Ids in ascending order. `for…of` and `forEach` pass over those despawned since the list was made. */
export class EntityList extends Array<number> {
  readonly #stamps: Uint32Array;

  static override get [Symbol.species](): ArrayConstructor {
    return Array;
  }

  constructor(stamps: Uint32Array) {
    super();
    this.#stamps = stamps;
  }

  /** For a stream's `shuffled`. */
  $copy(): EntityList {
    const copy = new EntityList(this.#stamps);
    for (let index = 0; index < this.length; index++) copy[index] = this[index];
    return copy;
  }

  override [Symbol.iterator](): ArrayIterator<number> {
    return new LiveIterator(this, this.#stamps) as unknown as ArrayIterator<number>;
  }

  override forEach(visit: (id: number, index: number, ids: number[]) => void): void {
    for (let index = 0; index < this.length; index++)
      if (this.#stamps[this[index]] !== 0) visit(this[index], index, this);
  }
}

// The list is a cache, so a change to it would last until the next spawn or restore, and differ in a replay.
for (const method of ["sort", "reverse", "push", "pop", "shift", "unshift", "splice", "fill", "copyWithin"]) {
  const value = (): never => {
    throw new RetickError("usage", `A query's result is read-only. Copy it first: [...ids].${method}(…).`);
  };
  Object.defineProperty(EntityList.prototype, method, { value });
}
