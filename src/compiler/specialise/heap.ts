// Objects and arrays that cannot stay virtual. Each field, and each array's elements, is a slot: its pattern covers all
// that the system ever stores there.

import { Region, type Access, type Node } from "../ir/node.ts";
import { MOVE } from "../library/intrinsics.ts";
import { refuseLeftover } from "./buffers.ts";
import { call } from "./calls.ts";
import { address, addressAt, allocate, notePointerIn } from "./heap-space.ts";
import { START_OVER, type Pass } from "./pass.ts";
import { alternativesOf, filledLeaves, leafTypes, matches, settled, valueOf, type Option } from "./pattern.ts";
import { getNamed, isStandIn } from "./properties.ts";
import { storable } from "./stored-closures.ts";
import { HOLE, idOf, num, typeOf, type Pointer, type Value, type Virtual } from "./values.ts";
import { hullOf } from "./wide.ts";

const LEAF_BYTES = 8;
const FIRST_CAPACITY = 8;

export class Slot {
  readonly pattern: Option[] = [];
  readonly #regions: Region[] = [];

  get bytes(): number {
    return leafTypes(this.pattern).length * LEAF_BYTES;
  }

  /** Moves the value's objects to the heap, and widens the pattern to cover it. Gives what is to be written. */
  admit(pass: Pass, given: Value): Value {
    const value = storable(pass, given);
    for (const each of alternativesOf(value, pass.path)) if (each.kind === "virtual") moveToHeap(pass, each);
    for (const each of alternativesOf(value, pass.path)) {
      if (this.pattern.some((option) => matches(option, each, pass.path))) continue;
      const option = optionFor(pass, each);
      const narrower = this.pattern.findIndex(({ kind }) => kind === "bigint" && option.kind === kind);
      const earlier = this.pattern[narrower];
      if (earlier?.kind === "bigint") this.pattern[narrower] = { ...earlier, ...hullOf([earlier, each], true) };
      else this.pattern.push(option);
      pass.isStale = true;
    }
    return value;
  }

  #access(leaf: number, type: string, offset: number): Access {
    const region = (this.#regions[leaf] ??= new Region("heap", "temporary"));
    return {
      region,
      type: type === "bool" ? "u8" : (type as "num" | "i64"),
      shift: 0,
      offset: offset + leaf * LEAF_BYTES,
    };
  }

  write(pass: Pass, at: Node, offset: number, value: Value): void {
    const { out } = pass;
    filledLeaves(pass, this.pattern, value).forEach((leaf, index) => {
      out.store(
        this.#access(index, leaf.type, offset),
        at,
        leaf.type === "bool" ? out.node("toNumber", "num", [leaf]) : leaf,
      );
    });
  }

  read(pass: Pass, at: Node, offset: number): Value {
    const { out } = pass;
    if (this.pattern.length === 0) pass.retreat("it read what nothing has written");
    let leaf = 0;
    const next = (type: string): Node => {
      const loaded = out.load(type === "i64" ? type : "num", this.#access(leaf++, type, offset), at);
      return type === "bool" ? out.node("truthy", "bool", [loaded]) : loaded;
    };
    return valueOf(pass, this.pattern, next);
  }

  get holdsPointers(): boolean {
    return this.pattern.some(({ kind }) => kind === "pointer");
  }
}

function optionFor(pass: Pass, value: Value): Option {
  const type = typeOf(refuseLeftover(pass, value));
  if (type === "number" || type === "boolean") return { kind: type };
  if (type === "bigint") return { kind: type, ...hullOf([value], true) };
  if (value.kind === "pointer") return { kind: "pointer", shape: value.shape };
  if (value.kind === "known" || (value.kind === "text" && value.setting === undefined)) return { kind: "same", value };
  const remedy = "Store an arrow function, or a number.";
  return pass.unsupported("A bound function or a text setting is kept in an array or an object", remedy);
}

export function slotFor({ lessons }: Pass, key: string): Slot {
  if (!lessons.slots.has(key)) lessons.slots.set(key, new Slot());
  return lessons.slots.get(key) as Slot;
}

const HEADER = ["length", "capacity", "data"] as const;

/** Arrays from one site, or objects with one prototype and one list of keys. */
export class Shape {
  readonly prototype: object;
  readonly keys: string[] | undefined;
  /** The keys past so many are added to some of the objects later. Until then they hold a hole. */
  readonly firstKeys: number;
  /** An array has one, for all its elements. */
  readonly slots: Slot[];
  readonly #header = HEADER.map(
    (name) => new Region(name, "temporary", { values: { lo: 0, hi: name === "data" ? 2 ** 31 - 1 : 2 ** 28 } }),
  );

  constructor(prototype: object, keys: readonly string[] | undefined) {
    this.prototype = prototype;
    this.keys = keys && [...keys];
    this.firstKeys = keys?.length ?? 0;
    this.slots = (keys ?? [""]).map(() => new Slot());
  }

  addKey(key: string): never {
    this.keys?.push(key);
    this.slots.push(new Slot());
    throw START_OVER;
  }

  offsetOf(field: number): number {
    return this.slots.slice(0, field).reduce((sum, slot) => sum + slot.bytes, 0);
  }

  header(word: (typeof HEADER)[number]): Access {
    const index = HEADER.indexOf(word);
    return { region: this.#header[index], type: "i32", shift: 0, offset: index * 4 };
  }
}

function shapeFor({ lessons }: Pass, { prototype, site }: Virtual, keys: readonly string[] | undefined): Shape {
  const key = keys ? `${idOf(prototype)} ${JSON.stringify(keys)}` : site;
  if (!lessons.shapes.has(key)) lessons.shapes.set(key, new Shape(prototype as object, keys));
  return lessons.shapes.get(key) as Shape;
}

/** Of the strings that are read from the world. It has no fields: the library reads their bytes. */
export function textShape({ lessons }: Pass): Shape {
  if (!lessons.shapes.has("text")) lessons.shapes.set("text", new Shape(String.prototype, []));
  return lessons.shapes.get("text") as Shape;
}

export function moveToHeap(pass: Pass, virtual: Virtual): void {
  if (pass.contentsOf(virtual).isMoved) return;
  if (isStandIn(virtual) && MOVE in (virtual.prototype as object))
    call(pass, getNamed(pass, virtual, MOVE), virtual, []);
  const { keys, values: own } = pass.contentsOf(virtual);
  pass.requireIdentity(virtual);
  const { out } = pass;
  const shape = shapeFor(pass, virtual, keys);
  const given = shape.keys?.map((_, at) => own[at] ?? HOLE) ?? own;
  const node = allocate(pass, num(1), keys ? Math.max(shape.offsetOf(given.length), LEAF_BYTES) : HEADER.length * 4);
  // First, since one of its values may lead back to it.
  pass.path.set(virtual, { values: [{ kind: "pointer", shape, node }], isMoved: true });
  const values = given.map((value, at) => shape.slots[keys ? at : 0].admit(pass, value));
  if (keys) return values.forEach((value, at) => shape.slots[at].write(pass, node, shape.offsetOf(at), value));
  const [slot] = shape.slots;
  const capacity = Math.max(values.length, FIRST_CAPACITY);
  const data = allocate(pass, num(capacity), slot.bytes);
  out.store(shape.header("length"), node, num(values.length));
  out.store(shape.header("capacity"), node, num(capacity));
  out.store(shape.header("data"), node, data);
  values.forEach((value, at) => slot.write(pass, data, at * slot.bytes, value));
}

export function pointerTo(pass: Pass, virtual: Virtual): Value {
  moveToHeap(pass, virtual);
  return settled(virtual, pass.path);
}

export function storeIn(
  pass: Pass,
  slot: Slot,
  holder: Node,
  place: () => [at: Node, offset: number],
  value: Value,
): void {
  const admitted = slot.admit(pass, value);
  if (slot.holdsPointers) notePointerIn(pass, holder);
  slot.write(pass, ...place(), admitted);
}

export const readField = (pass: Pass, { shape, node }: Pointer, field: number): Value =>
  shape.slots[field].read(pass, node, shape.offsetOf(field));

export function writeField(pass: Pass, { shape, node }: Pointer, field: number, value: Value): void {
  pass.fieldWrites++;
  storeIn(pass, shape.slots[field], node, () => [node, shape.offsetOf(field)], value);
}

export const lengthOf = ({ out }: Pass, { shape, node }: Pointer): Node =>
  out.load("num", shape.header("length"), node);

export function setLength({ out }: Pass, { shape, node }: Pointer, length: Node): void {
  out.store(shape.header("length"), node, length);
}

function elementAt({ out }: Pass, { shape, node }: Pointer, index: Node): Node {
  return addressAt(out, out.load("num", shape.header("data"), node), index, shape.slots[0].bytes);
}

/** These two take an index that is known to be inside. */
export const readElement = (pass: Pass, list: Pointer, index: Node): Value =>
  list.shape.slots[0].read(pass, elementAt(pass, list, index), 0);

export function writeElement(pass: Pass, list: Pointer, index: Node, value: Value): void {
  storeIn(pass, list.shape.slots[0], list.node, () => [elementAt(pass, list, index), 0], value);
}

export function append(pass: Pass, list: Pointer, value: Value): void {
  const { out } = pass;
  const { shape, node } = list;
  shape.slots[0].admit(pass, value);
  const { bytes } = shape.slots[0];
  const length = lengthOf(pass, list);
  out.when(out.node("eq", "bool", [length, out.load("num", shape.header("capacity"), node)]), () => {
    const capacity = out.node("add", "num", [out.node("add", "num", [length, length]), num(FIRST_CAPACITY)]);
    const data = allocate(pass, capacity, Math.max(bytes, LEAF_BYTES));
    const used = address(out, out.node("imul", "num", [length, num(bytes)]));
    out.node("memory.copy", "none", [data, out.load("num", shape.header("data"), node), used]);
    out.store(shape.header("capacity"), node, capacity);
    out.store(shape.header("data"), node, data);
    notePointerIn(pass, node);
  });
  setLength(pass, list, out.node("add", "num", [length, num(1)]));
  writeElement(pass, list, length, value);
}

/** Moves the array's start, so that a queue costs nothing to take from. */
export function skipFirst(pass: Pass, list: Pointer): void {
  const { out } = pass;
  const { shape, node } = list;
  out.store(shape.header("data"), node, elementAt(pass, list, num(1)));
  for (const word of ["length", "capacity"] as const) {
    out.store(shape.header(word), node, out.node("sub", "num", [out.load("num", shape.header(word), node), num(1)]));
  }
}
