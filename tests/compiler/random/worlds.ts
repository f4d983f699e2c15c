// The states that each system starts from, and what is compared afterwards.

import { HEADER, KIND, TABLE } from "../../../dist/ecs/memory/abi.js";
import { STREAM_WORDS } from "../../../dist/math/rng/index.js";
import { Dice } from "./dice.ts";
import { awkward, bigValue } from "./values.ts";

/** By world: the share of its values that are awkward, and of its slots that are alive. */
const WORLDS = [
  { awkwardness: 0, alive: 1 },
  { awkwardness: 0, alive: 0.7 },
  { awkwardness: 0.02, alive: 0.9 },
  { awkwardness: 0.25, alive: 0.8 },
  { awkwardness: 0.8, alive: 0.95 },
  { awkwardness: 0.4, alive: 0.1 },
];
/** A form that retreats in ticks close together is given up, and would be tested no more. */
const TICKS_APART = 1001;
const ENUM_NAMES = 3;
// prettier-ignore
const ARRAYS = {
  i8: Int8Array, u8: Uint8Array, i16: Int16Array, u16: Uint16Array, i32: Int32Array, u32: Uint32Array,
  f32: Float32Array, f64: Float64Array, i64: BigInt64Array, u64: BigUint64Array, bool: Uint8Array, enum: Uint8Array,
  ref: Uint32Array,
};

function valueFor(dice, type, awkwardness) {
  if (type === "bool" || type === "enum") return dice.between(0, type === "bool" ? 1 : ENUM_NAMES - 1);
  if (type === "i64" || type === "u64") return bigValue(dice);
  if (dice.chance(awkwardness)) return dice.chance(0.8) ? awkward(dice) : (dice.float() - 0.5) * 2 ** 33;
  const whole = dice.between(type.startsWith("u") ? 0 : -4, dice.pick([3, 20]));
  return type.startsWith("f") && dice.chance(0.7) ? whole + dice.float() : whole;
}

function populate(world, schema, dice, { awkwardness, alive }) {
  const entities = schema.kinds.flatMap((kind) =>
    Array.from({ length: schema.sizes[kind.name] }, () => ({ kind, id: world.spawn(kind.name) })),
  );
  const put = (values, at, type) => {
    if (type === "ref") values.set(at, dice.pick(entities).id);
    else values[at] = valueFor(dice, type, awkwardness);
  };
  for (const { kind, id } of entities) {
    const gained = kind.may.filter(() => dice.chance(0.6));
    for (const name of gained) world.addComponent(id, world[name]);
    for (const owner of [...kind.has, ...gained]) {
      for (const { name, type, length } of schema.components[owner]) {
        const column = world[owner][name];
        if (!length) put(column, id, type);
        else for (let at = 0; at < column.length; at++) put(column.values, column.index(id, at), type);
      }
    }
  }
  for (const owner of ["Totals", "Misc", "Lists"]) {
    for (const { name, type, length } of schema.resources[owner]) {
      if (!length) world[owner][name] = type === "ref" ? dice.pick(entities).id : valueFor(dice, type, awkwardness);
      else
        for (let at = 0; at < (schema.sizes[String(length).slice(6)] ?? length); at++)
          put(world[owner][name], at, type);
    }
  }
  for (const { id } of entities) if (!dice.chance(alive)) world.despawn(id);
}

export function snapshotsOf(session, { seed, schema }) {
  return WORLDS.map((shape, index) => {
    session.reset(seed + index + 1);
    session.edit((world) => populate(world, schema, new Dice(seed, -1 - index), shape));
    const { words, header } = session.pipeline.memory;
    words[header + HEADER.tick] = index * TICKS_APART;
    return session.snapshot();
  });
}

/** Views of all that a system can change, dead slots and scratch included. */
export function partsOf(session) {
  const { layout, buffer } = session.pipeline.memory;
  const part = (name, Type, address, bytes) => ({
    name,
    values: new Type(buffer, address, bytes / Type.BYTES_PER_ELEMENT),
    bytes: new Uint8Array(buffer, address, bytes),
  });
  const column = ({ name, field, address, rows, rowBytes }) =>
    part(name, ARRAYS[(field.element ?? field).type], address, rows * rowBytes);
  const word = (name, address, index) => part(name, Int32Array, address + index * 4, 4);
  const columns = [
    ...Object.values(layout.components).flatMap(({ columns }) => columns),
    ...Object.values(layout.resources).flat(),
    ...layout.scratch,
    ...layout.tables.flatMap(({ columns }) => columns),
  ].map(column);
  const records = [
    ...[layout.stamps, ...Object.values(layout.components).flatMap(({ present }) => present ?? [])].map(column),
    ...Object.entries(layout.streams).map(([name, address]) =>
      part(`rng.${name}`, Uint32Array, address, STREAM_WORDS * 4),
    ),
    ...layout.tables.map(({ name, address }) => word(`${name}.count`, address, TABLE.count)),
    ...layout.kinds.flatMap(({ name, address }) =>
      ["end", "count", "spawned", "dyingCount"].map((member) => word(`${name}.${member}`, address, KIND[member])),
    ),
    ...["tick", "dt", "unsettled"].map((member) => word(member, layout.header, HEADER[member])),
  ];
  return { columns, all: [...columns, ...records] };
}

/** Any NaN equals any NaN, since its bits differ between engines. */
export function differenceOf(expected, actual) {
  for (const [index, { name, values, bytes }] of expected.all.entries()) {
    const other = actual.all[index];
    if (Buffer.compare(bytes, other.bytes) === 0) continue;
    const at = values.findIndex((value, each) => !Object.is(value, other.values[each]));
    const show = (value) => (Object.is(value, -0) ? "-0" : value);
    if (at >= 0) return `${name}[${at}] is ${show(other.values[at])}, not ${show(values[at])}`;
  }
  return undefined;
}
