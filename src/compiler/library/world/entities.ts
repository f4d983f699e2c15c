// Spawning, despawning and optional components: twins of assembly/ecs/kind.ts and component.ts, whose every store can
// be undone and whose columns are known. The core still settles each system's changes.

import { COMPONENT, KIND_BYTES, NONE } from "../../../ecs/memory/abi.ts";
import { isOptional } from "../../../ecs/schema/schema.ts";
import { Linked, Region, type Access } from "../../ir/node.ts";
import { keysOf } from "../arrays.ts";
import {
  apart,
  assume,
  atBuild,
  demand,
  eachKnown,
  gate,
  instruction,
  isIndex,
  listItem,
  load,
  note,
  store,
} from "../intrinsics.ts";
import { elementsOf, View, type Elements } from "../typed-arrays.ts";
import {
  clearSparseRow,
  columnsOf,
  declaredIn,
  isAlive,
  kindIndexOf,
  resetRow,
  writeRow,
  type Column,
} from "./columns.ts";
import { COUNTS, wordAt, type KindPlace, type Places } from "./places.ts";

export const [NEVER, ALWAYS, OPTIONAL] = [0, 1, 2];

export interface Component {
  readonly name: string;
  readonly columns: readonly Column[];
  /** What a system sees. */
  member: object;
  /** By kind index. */
  readonly holding: readonly number[];
  readonly present: Elements | undefined;
  readonly presence: View | undefined;
  readonly changes: Access;
  /** A watch's copy of another. */
  readonly isCopy: boolean;
  readonly isRelation: boolean;
}

export interface Entities {
  readonly places: Places;
  readonly components: readonly Component[];
}

export function entitiesOf(places: Places): Entities {
  const { schema, kinds, ids } = places;
  const components = Object.entries(schema.components).map(([name, fields]): Component => {
    const holding = Object.values(schema.kinds).map(({ has, may }) =>
      has.includes(name) ? ALWAYS : may.includes(name) ? OPTIONAL : NEVER,
    );
    const rows = kinds[holding.findLastIndex((each) => each !== NEVER)]?.ids ?? 0;
    const columns = columnsOf(places, name, fields, ["components", name, "columns"], rows);
    const region = new Region(name, "state", {
      base: new Linked(["components", name, "present", "address"]),
      length: ids,
    });
    const present = isOptional(schema, name) ? elementsOf(region, "u8", true) : undefined;
    const member = Object.freeze(Object.fromEntries(declaredIn(columns).map((column) => [column.name, column.member])));
    const changes = wordAt(`${name} changes`, ["components", name, "address"], COMPONENT.changes, "i32", "state");
    return {
      name,
      columns,
      member,
      holding,
      present,
      presence: present && new View(present, 0, ids),
      changes,
      isCopy: name.endsWith("$Seen"),
      isRelation: name in schema.relations,
    };
  });
  return { places, components };
}

export const findComponent = ({ components }: Entities, key: unknown): Component | undefined =>
  components.find(({ name, member }) => key === name || key === member);
export const findKind = ({ places }: Entities, key: unknown): KindPlace | undefined =>
  places.kinds.find(({ name, isHidden }) => name === key && !isHidden);

function found<Thing, Result>(
  entities: Entities,
  find: (entities: Entities, key: unknown) => Thing | undefined,
  key: unknown,
  use: (thing: Thing) => Result,
): Result {
  return apart(atBuild(find, entities, key), (thing) => {
    demand(thing !== undefined);
    return use(thing);
  });
}

function increase(word: Access, at: number, by: number): void {
  store(word, at, (load(word, at) + by) | 0);
}

export const endOf = ({ kind: words }: Places, kind: KindPlace): number =>
  assume(load(words.end, kind.at), kind.endRange);

/** Takes the lowest free slot of a kind that has one. */
export function takeSlot({ places, components }: Entities, kind: KindPlace): number {
  const { occupied, stamps, header, kind: words } = places;
  const { at } = kind;
  let word = Math.max(load(words.freeWord, at), kind.begin >> 5);
  while (load(occupied, word) === -1) word = (word + 1) | 0;
  store(words.freeWord, at, word);
  const bit = instruction("i32.ctz", ~load(occupied, word));
  store(occupied, word, load(occupied, word) | (1 << bit));
  const id = assume(((word << 5) + bit) | 0, kind.idRange);
  const stamp = (load(words.spawned, at) + 1) | 0 || 1;
  store(words.spawned, at, stamp);
  store(stamps, id, stamp);
  eachKnown(components, ({ holding, columns, present, isCopy }) => {
    if (holding[kind.index] === NEVER) return;
    if (holding[kind.index] === OPTIONAL || isCopy) clearSparseRow(columns, id);
    else resetRow(columns, id, true);
    if (present && holding[kind.index] === ALWAYS) store(present, id, 1);
    else if (present && load(present, id) !== 0) store(present, id, 0);
  });
  if (load(words.bornTo, at) === 0) store(words.bornFrom, at, id);
  store(words.bornTo, at, id + 1);
  store(words.end, at, Math.max(load(words.end, at), id + 1));
  increase(words.count, at, 1);
  store(header.unsettled, 0, 1);
  return id;
}

export function toggle({ name, columns, present, changes }: Component, id: number, isPresent: 0 | 1): void {
  note(`toggles ${name}`);
  if (load(present as Elements, id) === isPresent) return;
  store(present as Elements, id, isPresent);
  resetRow(columns, id, isPresent === 1);
  increase(changes, 0, 1);
}

export function spawnHidden(entities: Entities, kind: KindPlace): number {
  const { count, dyingCount } = entities.places.kind;
  demand(gate() === "open" && load(count, kind.at) + load(dyingCount, kind.at) !== kind.capacity);
  return assume(takeSlot(entities, kind), kind.idRange);
}

export function spawn(entities: Entities, name: unknown, given: unknown, mustSucceed: boolean): number {
  demand(gate() === "open");
  return found(entities, findKind, name, (kind) => {
    const { count, dyingCount } = entities.places.kind;
    note(`spawns ${kind.name}`);
    const isFull = load(count, kind.at) + load(dyingCount, kind.at) === kind.capacity;
    if (mustSucceed) demand(!isFull);
    else if (isFull) return NONE;
    const id = assume(takeSlot(entities, kind), kind.idRange);
    const give = (component: Component, fields: unknown): void => {
      demand(component.holding[kind.index] !== NEVER && !component.isRelation);
      if (component.holding[kind.index] === OPTIONAL) toggle(component, id, 1);
      writeRow(component.columns, id, fields);
    };
    apart(given as Record<string, unknown>, (values) =>
      eachKnown(keysOf(values), (key) => {
        const fields = values[key];
        if (fields !== undefined) found(entities, findComponent, key, (component) => give(component, fields));
      }),
    );
    return id;
  });
}

export function despawn({ places }: Entities, id: number): void {
  demand(gate() === "open");
  note("despawns");
  if (!isAlive(places, id)) return;
  const { stamps, visible, dying, header, kind: words } = places;
  const at = Math.imul(kindIndexOf(places, id), KIND_BYTES);
  store(stamps, id, 0);
  store(visible, id >> 5, load(visible, id >> 5) & ~(1 << id));
  store(dying, (load(words.dying, at) + (load(words.dyingCount, at) << 2)) | 0, id);
  increase(words.dyingCount, at, 1);
  increase(words.count, at, -1);
  increase(words.changes, at, 1);
  store(header.unsettled, 0, 1);
}

const holdingOf = (places: Places, { holding }: Component, id: number): number =>
  listItem(holding, kindIndexOf(places, id));

export function setComponent(entities: Entities, id: number, key: unknown, isPresent: 0 | 1, values?: unknown): void {
  const { places } = entities;
  demand(gate() !== "closed");
  found(entities, findComponent, key, (component) => {
    demand(isAlive(places, id) && !component.isRelation);
    const holding = holdingOf(places, component, id);
    if (component.present && holding === OPTIONAL) toggle(component, id, isPresent);
    else demand(holding === (isPresent ? ALWAYS : NEVER));
    if (values !== undefined) writeRow(component.columns, id, values);
  });
}

export function hasComponent(entities: Entities, id: number, key: unknown): boolean {
  const { places } = entities;
  return found(entities, findComponent, key, (component) => {
    if (!isAlive(places, id)) return false;
    return component.present ? load(component.present, id) !== 0 : holdingOf(places, component, id) === ALWAYS;
  });
}

export function presenceOf(entities: Entities, key: unknown): View {
  return found(entities, findComponent, key, ({ presence }) => {
    demand(presence !== undefined);
    return presence;
  });
}

export function firstOf(entities: Entities, name: unknown): number {
  const { places } = entities;
  return found(entities, findKind, name, (kind) => {
    for (let id = kind.begin, end = endOf(places, kind); id < end; id++) if (load(places.stamps, id) !== 0) return id;
    return NONE;
  });
}

export const kindOf = ({ places }: Entities, id: number): KindPlace | undefined =>
  isAlive(places, id) ? listItem(places.kinds, kindIndexOf(places, id)) : undefined;

export function refTo(entities: Entities, id: number): object | null {
  const kind = kindOf(entities, id);
  return kind ? { kind: kind.name, slot: id - kind.begin, stamp: load(entities.places.stamps, id) } : null;
}

export function deref(entities: Entities, ref: { kind: string; slot: number; stamp: number } | null): number {
  if (!ref) return NONE;
  return found(entities, findKind, ref.kind, ({ begin, capacity }) => {
    demand(typeof ref.slot === "number");
    const isSlot = isIndex(ref.slot, capacity) && ref.stamp > 0;
    return isSlot && load(entities.places.stamps, assume(begin + ref.slot, COUNTS)) === ref.stamp
      ? begin + ref.slot
      : NONE;
  });
}
