// Map and Set: entries in the order they came, and a hash table of their positions.

import { forEachOf, isSameOrZero, Iterable, LENGTHS } from "./arrays.ts";
import {
  append,
  apart,
  assume,
  atBuild,
  check,
  instruction,
  isKnown,
  listItem,
  moveToHeap,
  placeInHeap,
  setListItem,
  unsupported,
} from "./intrinsics.ts";

type Form = "keys" | "values" | "entries";

const FIRST_BUCKETS = 16;
const CLEARED = "a Map or a Set was cleared while it was iterated";
const GOLDEN = 0x9e3779b1;
const numbering = new Map<unknown, number>();
const numberFor = (key: unknown): number => numbering.get(key) ?? numbering.set(key, numbering.size).size - 1;

function hashOf(given: unknown): number {
  const bits = apart(given, (key) => {
    if (typeof key === "boolean") return +key;
    if (typeof key === "bigint") return Number(BigInt.asIntN(32, key));
    if (typeof key === "number")
      return key === (key | 0) || key !== key
        ? key | 0
        : Number(instruction<bigint>("i64.reinterpret_f64", key) >> 32n) ^ key;
    if (isKnown(key)) return atBuild(numberFor, key);
    return (
      (typeof key === "string" ? undefined : placeInHeap(key as object)) ??
      unsupported(
        "A Map or a Set has a key that is a function, or a string that is known only at run time",
        "Use a number, such as y * width + x.",
      )
    );
  });
  const mixed = Math.imul(bits, GOLDEN);
  return mixed ^ (mixed >> 15);
}

class Entries extends Iterable {
  readonly $table: Table;
  readonly $form: Form;
  readonly $clears: number;
  $position = 0;

  constructor(table: Table, form: Form) {
    super();
    this.$clears = table.$clears;
    this.$table = table;
    this.$form = form;
  }

  $each(visit: (item: unknown) => void): void {
    check(this.$position === 0, "an iterator was used twice");
    this.$position = -1;
    this.$table.$visit((index) => visit(this.$table.$entry(index, this.$form)));
  }

  next(): { done: boolean; value: unknown } {
    const { $isLive, $clears } = this.$table;
    this.$table.$requireCleared();
    check(this.$clears === $clears, CLEARED);
    check(this.$position >= 0, "an iterator was used twice");
    let index = this.$position;
    while (index < $isLive.length && !listItem($isLive, index)) index++;
    const done = index >= $isLive.length;
    this.$position = done ? -1 : index + 1;
    return { done, value: done ? undefined : this.$table.$entry(index, this.$form) };
  }
}

abstract class Table extends Iterable {
  readonly $keys: unknown[] = [];
  readonly $isLive: boolean[] = [];
  /** Each holds an entry's position plus one. An entry that was deleted keeps its bucket until the table grows. */
  $buckets = new Int32Array(FIRST_BUCKETS);
  $size = 0;
  /** Counted, since clearing moves the entries from under whoever iterates them. */
  $clears = 0;
  /** For a module's own: what to report if it is used before it is cleared. */
  $leftover: string | undefined;

  abstract $value(index: number): unknown;

  $requireCleared(): void {
    if (this.$leftover !== undefined)
      unsupported(this.$leftover, "Call its clear() first in every call, or keep it in a resource.");
  }

  get size(): number {
    this.$requireCleared();
    return this.$size;
  }

  /** The bucket that has the key, or the empty one where it would go. */
  $bucketFor(key: unknown): number {
    this.$requireCleared();
    const buckets = this.$buckets as unknown as { $item(index: number): number; length: number };
    const mask = buckets.length - 1;
    let bucket = hashOf(key) & mask;
    for (let held = buckets.$item(bucket); held !== 0; held = buckets.$item((bucket = (bucket + 1) & mask))) {
      const index = assume(held - 1, LENGTHS);
      if (isSameOrZero(listItem(this.$keys, index), key) && listItem(this.$isLive, index)) break;
    }
    return assume(bucket, LENGTHS);
  }

  /** The key's position, or -1. */
  $find(key: unknown): number {
    return this.$buckets[this.$bucketFor(key)] - 1;
  }

  /** Gives the key's position, or -1 if it is new and now comes last. */
  $insert(key: unknown): number {
    const { $keys, $isLive } = this;
    const bucket = this.$bucketFor(key);
    if (this.$buckets[bucket] !== 0) return this.$buckets[bucket] - 1;
    append($keys, typeof key === "number" ? key + 0 : key);
    append($isLive, true);
    this.$size++;
    this.$buckets[bucket] = $keys.length;
    if (2 * $keys.length > this.$buckets.length) this.$buckets = spread($keys, $isLive, 4 * this.$buckets.length);
    return -1;
  }

  $visit(visit: (index: number) => void): void {
    this.$requireCleared();
    for (let index = 0, { $clears } = this; index < this.$isLive.length; index++) {
      if (listItem(this.$isLive, index)) visit(index);
      check(this.$clears === $clears, CLEARED);
    }
  }

  $entry(index: number, form: Form): unknown {
    if (form === "values") return this.$value(index);
    return form === "keys" ? listItem(this.$keys, index) : [listItem(this.$keys, index), this.$value(index)];
  }

  has(key: unknown): boolean {
    return this.$find(key) >= 0;
  }

  delete(key: unknown): boolean {
    const index = this.$find(key);
    if (index < 0) return false;
    setListItem(this.$isLive, index, false);
    this.$size--;
    return true;
  }

  clear(): void {
    this.$leftover = undefined;
    this.$clears = (this.$clears + 1) | 0;
    if (this.$buckets.length > FIRST_BUCKETS * (this.$keys.length + 1)) this.$buckets = new Int32Array(FIRST_BUCKETS);
    else this.$buckets.fill(0);
    this.$keys.length = this.$isLive.length = this.$size = 0;
  }

  forEach(visit: (value: unknown, key: unknown, all: unknown) => void, self?: unknown): void {
    this.$visit((index) => visit.call(self, this.$value(index), listItem(this.$keys, index), this));
  }

  keys(): Entries {
    return new Entries(this, "keys");
  }

  values(): Entries {
    return new Entries(this, "values");
  }

  entries(): Entries {
    return new Entries(this, "entries");
  }
}

/** New buckets for the live entries. */
export function spread(keys: unknown[], isLive: boolean[], count: number): Int32Array<ArrayBuffer> {
  const buckets = new Int32Array(count);
  const mask = buckets.length - 1;
  for (let index = 0; index < keys.length; index++) {
    if (!listItem(isLive, index)) continue;
    let bucket = hashOf(listItem(keys, index)) & mask;
    while (buckets[bucket] !== 0) bucket = (bucket + 1) & mask;
    buckets[bucket] = index + 1;
  }
  return buckets;
}

class MapTable extends Table {
  readonly $values: unknown[] = [];

  get $class(): unknown {
    return Map;
  }

  $value(index: number): unknown {
    return listItem(this.$values, index);
  }

  $each(visit: (item: unknown) => void): void {
    this.$visit((index) => visit(this.$entry(index, "entries")));
  }

  override clear(): void {
    super.clear();
    this.$values.length = 0;
  }

  get(key: unknown): unknown {
    const index = this.$find(key);
    return index < 0 ? undefined : this.$value(index);
  }

  set(key: unknown, value: unknown): this {
    const index = this.$insert(key);
    if (index < 0) append(this.$values, value);
    else setListItem(this.$values, index, value);
    return this;
  }
}

class SetTable extends Table {
  get $class(): unknown {
    return Set;
  }

  $value(index: number): unknown {
    return listItem(this.$keys, index);
  }

  $each(visit: (item: unknown) => void): void {
    this.$visit((index) => visit(this.$value(index)));
  }

  add(key: unknown): this {
    this.$insert(key);
    return this;
  }
}

function filled<Made extends Table>(table: Made, source: unknown, add: (item: never) => void): Made {
  moveToHeap(table.$keys);
  moveToHeap(table.$isLive);
  if (source !== undefined && source !== null) forEachOf(source, add);
  return table;
}

export function makeMap(source?: unknown): MapTable {
  const map = new MapTable();
  moveToHeap(map.$values);
  return filled(map, source, (entry: unknown[]) => map.set(entry[0], entry[1]));
}

export function makeSet(source?: unknown): SetTable {
  const set = new SetTable();
  return filled(set, source, (key) => set.add(key));
}

/** A module's Map or Set that systems change. */
export function makeCollection(isMap: boolean, leftover: string): Table {
  const table = isMap ? makeMap() : makeSet();
  table.$leftover = leftover;
  return table;
}

type Loaded = Map<unknown, unknown>;
const lists = new WeakMap<Loaded, Record<Form, unknown[]>>();

function listOf(table: Loaded, form: Form): unknown[] {
  if (!lists.has(table))
    lists.set(table, { keys: [...table.keys()], values: [...table.values()], entries: [...table.entries()] });
  return (lists.get(table) as Record<Form, unknown[]>)[form];
}

const positionIn = (table: Loaded, key: unknown): number =>
  atBuild(listOf, table, "keys").findIndex((own) => isSameOrZero(own, key));

/** The methods of a Map or a Set from loading, which never changes. */
export const LOADED = {
  has(this: Loaded, key: unknown): boolean {
    return apart(this, (table) => atBuild(listOf, table, "keys").includes(key));
  },
  get(this: Loaded, key: unknown): unknown {
    return apart(this, (table) => {
      const index = positionIn(table, key);
      return index < 0 ? undefined : atBuild(listOf, table, "values")[index];
    });
  },
  forEach(this: Loaded, visit: (value: unknown, key: unknown, all: unknown) => void, self?: unknown): void {
    for (const [key, value] of atBuild(listOf, this, "entries") as unknown[][]) visit.call(self, value, key, this);
  },
  keys(this: Loaded): unknown {
    return atBuild(listOf, this, "keys").values();
  },
  values(this: Loaded): unknown {
    return atBuild(listOf, this, "values").values();
  },
  entries(this: Loaded): unknown {
    return atBuild(listOf, this, "entries").values();
  },
  size(this: Loaded): number {
    return atBuild(listOf, this, "keys").length;
  },
};
