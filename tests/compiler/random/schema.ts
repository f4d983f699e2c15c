// A random declaration, as plain data and as source.

import { literal } from "./values.ts";

export const NAMES = ["red", "green", "blue"];
export const isBig = ({ type }) => type.endsWith("64") && type !== "f64";
export const isFloat = ({ type }) => type.startsWith("f");

const NUMBERS = "i8 u8 i16 u16 i32 i32 i32 u32 u32 f32 f32 f32 f64 f64";
const SCALARS = `${NUMBERS} bool enum ref i64 u64`;
const fixed = (types) => Object.entries(types).map(([name, type]) => ({ name, type }));

function fieldsOf(dice, most, length) {
  return dice.several(2, most, (index) => {
    const field = { name: `f${index}`, type: dice.word(SCALARS) };
    if (length && dice.chance(0.2)) return { ...field, length: length() };
    return NUMBERS.includes(field.type) && dice.chance(0.2) ? { ...field, initial: dice.between(1, 9) } : field;
  });
}

function kindOf(dice, index) {
  const kind = { name: `kind${index}`, has: index === 0 ? ["Pos", "Body"] : [], may: ["Tag"] };
  for (const name of ["Pos", "Body", "C0", "C1", "C2"]) {
    const isNeeded = index === 0 || dice.chance(0.6);
    if (isNeeded && !kind.has.includes(name)) kind[dice.word("has has may")].push(name);
  }
  return kind;
}

function settingOf(dice, index) {
  const type = dice.word(NUMBERS);
  const large = { i32: -(2 ** 31), u32: 2 ** 32 - 1, f32: -0, f64: 2 ** 53 }[type];
  const usual = dice.between(0, 12) / (isFloat({ type }) ? 10 : 1);
  return { name: `s${index}`, type, initial: large !== undefined && dice.chance(0.2) ? large : usual };
}

export function randomSchema(dice) {
  const rowLength = () => dice.pick([2, 3, 4, "sizes.row"]);
  const listLength = () => dice.pick([5, 16, 37, "sizes.list", "sizes.list"]);
  const table = (name) => ({ name, fields: fieldsOf(dice, 3), capacity: dice.pick([9, 300, 1024]) });
  const kinds = dice.several(1, 3, (index) => kindOf(dice, index));
  const lists = ["f32", "f32", "i32", "u8", "f64", dice.word(NUMBERS), dice.word(SCALARS)];
  return {
    kinds,
    sizes: {
      ...{ row: dice.between(1, 5), list: dice.between(17, 70) },
      ...Object.fromEntries(kinds.map(({ name }) => [name, dice.pick([7, 18, 32, 35, 45, 67])])),
    },
    settings: dice.several(4, 4, (index) => settingOf(dice, index)),
    components: {
      Pos: fixed({ x: "f32", y: "f32" }),
      Body: fixed({ mass: "f32", heat: "f64", hits: "i32", bits: "u32", mate: "ref" }),
      ...Object.fromEntries(["C0", "C1", "C2"].map((name) => [name, fieldsOf(dice, 4, rowLength)])),
      Tag: [],
    },
    resources: {
      Totals: fixed({ single: "f32", double: "f64", whole: "i32", word: "u32", wide: "u64", tint: "enum" }),
      Misc: fieldsOf(dice, 5, listLength),
      Lists: lists.map((type, index) => ({ name: `l${index}`, type, length: listLength() })),
      Out: [{ name: "values", type: "f64", length: 256 }],
    },
    events: [table("e0"), table("e1")],
    commands: [table("c0")],
    cellSize: dice.pick([3, 8, 20]),
  };
}

function fieldSource({ name, type, length, initial }) {
  const scalar = type === "enum" ? `t.enum(${JSON.stringify(NAMES)})` : `t.${type}`;
  if (length) return `${name}: t.array(${scalar}, ${JSON.stringify(length)})`;
  return `${name}: ${scalar}${initial === undefined ? "" : `.default(${literal(initial)})`}`;
}

const braced = (list, source) => `{ ${list.map(source).join(", ")} }`;
const fieldsSource = (fields) => braced(fields, fieldSource);
const groupsSource = (groups) => braced(Object.entries(groups), ([name, fields]) => `${name}: ${fieldsSource(fields)}`);
const tablesSource = (tables) =>
  braced(tables, ({ name, fields, capacity }) => `${name}: { capacity: ${capacity}, fields: ${fieldsSource(fields)} }`);
const kindSource = ({ name, ...holds }) => `${name}: ${JSON.stringify({ capacity: `sizes.${name}`, ...holds })}`;

/** `Chosen` says which system runs. No system reads the setting `exact`, which the comparison uses to force that form. */
export function schemaSource({ kinds, sizes, settings, components, resources, events, commands, cellSize }) {
  const sizeFields = Object.entries(sizes).map(([name, initial]) => ({ name, type: "u32", initial }));
  return `settings: {
    ${settings.map(fieldSource).join(", ")}, sizes: ${fieldsSource(sizeFields)},
    list: t.array(t.f32).default([0.5, -3, 0, 7]), exact: t.u32.default(0),
  },
  assets: { map: t.bytes },
  input: { move: t.axis, keys: t.u8, fire: t.bool },
  components: ${groupsSource(components)},
  resources: ${groupsSource({ ...resources, Chosen: fixed({ system: "i32" }) })},
  kinds: ${braced(kinds, kindSource)},
  streams: { crt: "crt", xorshift: "xorshift32", pcg: "pcg64", keyed: "keyed" },
  events: ${tablesSource(events)},
  commands: ${tablesSource(commands)},
  grids: { near: { kind: "kind0", position: "Pos", left: -10, top: -10, width: 40, height: 30, cellSize: ${cellSize} } },
  scratch: { work: t.array(t.f32, "sizes.list") },`;
}
