// Walks the table of field types, so a new entry is tested here without being named.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parquetReadObjects } from "hyparquet";
import { defineSimulation, load, loadSave, record, save, saveAsJson, t } from "retick";
import { exportTable } from "retick/node";
import { beforeAll, describe, expect, test } from "vitest";
import { settingsFromFlags } from "../../src/cli/flags/settings.ts";
import { buildKernels } from "../../src/compiler/kernels/build.ts";
import { ALLOWED } from "../../src/ecs/schema/check-fields.ts";
import { SCALAR_TYPES } from "../../src/ecs/schema/field-types.ts";
import { decoderOf, encoderOf, typeOf } from "../../src/ecs/schema/scalars.ts";
import { Struct } from "../../src/ecs/schema/struct.ts";
import { readInputScript } from "../../src/node/tables/input-script.ts";
import { InputRows } from "../../src/sim/worlds/input-rows.ts";
import { ROOT, tempFolder } from "../support/cli.ts";

const NAMES = ["calm", "angry", "afraid"];
const TYPES = Object.keys(SCALAR_TYPES);
const typesIn = (place) => TYPES.filter((type) => ALLOWED[place].includes(type));
const fieldOf = (type) => (SCALAR_TYPES[type].reads === "name" ? t[type](NAMES) : t[type]);
/** A field for each type, named so that it is no keyword of AssemblyScript. */
const nameOf = (type) => `my_${type}`;
const each = (types, valueOf) => Object.fromEntries(types.map((type) => [nameOf(type), valueOf(type)]));
const fieldsIn = (place) => each(typesIn(place), fieldOf);

/** A value that a wrong width or sign would change. */
function sampleOf(type) {
  const { reads, bounds, array } = SCALAR_TYPES[type];
  if (reads === "entity") return 1;
  if (reads === "boolean") return true;
  if (reads === "name") return NAMES.at(-1);
  if (!bounds) return array.of(-0.1)[0];
  const [lowest, highest] = bounds;
  return decoderOf(fieldOf(type))(lowest < 0 ? -highest : highest);
}
const samplesIn = (place) => each(typesIn(place), sampleOf);

/** Scaled types have no column, so a float64 shows what was read from them. */
const holderOf = (type) => (ALLOWED.state.includes(type) ? fieldOf(type) : t.f64);

const everything = defineSimulation({
  id: "everything",
  settings: fieldsIn("setting"),
  input: fieldsIn("input"),
  components: { Part: fieldsIn("state") },
  resources: {
    Whole: fieldsIn("state"),
    Copy: fieldsIn("state"),
    Given: each(typesIn("input"), holderOf),
    Chosen: each(typesIn("setting"), holderOf),
    Told: each(typesIn("payload"), holderOf),
  },
  kinds: { thing: { capacity: 2, has: ["Part"] } },
  events: { seen: { capacity: 1, fields: fieldsIn("table") } },
  actions: {
    tell: { payload: fieldsIn("payload"), apply: ({ Told }, payload) => void Object.assign(Told, payload) },
  },
  setup({ spawn, Whole }) {
    spawn("thing");
    spawn("thing");
    Object.assign(Whole, samplesIn("state"));
  },
  systems: [
    {
      name: "copy",
      kernel: true,
      run({ Whole, Copy, Given, Chosen, inputs, settings, events }) {
        Object.assign(Copy, Whole);
        Object.assign(Given, inputs[0]);
        Object.assign(Chosen, settings);
        events.seen.emit(each(typesIn("table"), (type) => Whole[nameOf(type)]));
      },
    },
  ],
});

function kernelSource() {
  const copies = (place, to, from) =>
    typesIn(place).map((type) => `w.${to}.${nameOf(type)} = w.${from}.${nameOf(type)};`);
  return [
    'import { World } from "./generated/world";',
    "export function copy(w: World, begin: i32, end: i32): void {",
    ...copies("state", "Copy", "Whole"),
    ...copies("input", "Given", "inputs[0]"),
    ...copies("setting", "Chosen", "settings"),
    `w.events.seen.emit(${typesIn("table").map((type) => `w.Whole.${nameOf(type)}`)});`,
    "}",
  ].join("\n");
}

const folder = tempFolder();
let simulation;

beforeAll(async () => {
  const [kernels, out] = [join(folder, "index.ts"), join(folder, "kernels.wasm")];
  writeFileSync(kernels, kernelSource());
  await buildKernels(everything, { kernels, out });
  simulation = await load(everything, { wasm: readFileSync(out) });
});

const start = (backend) => simulation.start({ settings: samplesIn("setting"), backend });

describe.each(typesIn("state"))("a column of %s", (type) => {
  const name = nameOf(type);
  function respawn(session, values = {}) {
    session.edit(({ despawn }) => despawn(0));
    session.edit(({ spawn }) => spawn("thing", { Part: values }));
    return session;
  }
  const holding = () => respawn(start(), { [name]: sampleOf(type) });
  const cell = ({ world: { Part } }) =>
    SCALAR_TYPES[type].reads === "entity" ? Part[name].get(0) : decoderOf(fieldOf(type))(Part[name][0]);

  test("holds its value, which is hashed, and is zeroed with its entity", () => {
    const [session, blank] = [holding(), respawn(start())];
    expect(cell(session)).toBe(sampleOf(type));
    expect(session.stateHash).not.toBe(blank.stateHash);
    expect(respawn(session).stateHash).toBe(respawn(blank).stateHash);
  });

  test("comes back from a snapshot and from both kinds of save", () => {
    const [session, restored] = [holding(), start()];
    restored.restore(session.snapshot());
    for (const copy of [restored, ...[save, saveAsJson].map((write) => loadSave(simulation, write(session)))]) {
      expect([cell(copy), copy.world.Whole[name], copy.stateHash]).toEqual([
        sampleOf(type),
        sampleOf(type),
        session.stateHash,
      ]);
    }
  });
});

test.each(["ts", "wasm"])("the %s backend reads and writes every type in each of its places", (backend) => {
  const session = start(backend);
  session.submit({ type: "tell", player: 0, payload: samplesIn("payload") });
  const { events } = session.tick([samplesIn("input")]);
  const { Copy, Given, Chosen, Told } = session.world;
  expect([Copy, Given, Chosen, Told, ...events.seen].map((values) => ({ ...values }))).toEqual(
    ["state", "input", "setting", "payload", "table"].map(samplesIn),
  );
});

test("every setting is parsed from the text of a flag", async () => {
  const set = Object.entries(samplesIn("setting")).map(([name, value]) => [name, String(value)]);
  const settings = await settingsFromFlags(everything.schema.settings, { set });
  expect(simulation.start({ settings }).settings).toEqual(samplesIn("setting"));
});

test.each(typesIn("input"))("an input of %s is packed from a list of numbers as from an object", (type) => {
  const field = fieldOf(type);
  const struct = new Struct({ value: field });
  const bytes = new Uint8Array(struct.bytes);
  const rows = new InputRows(struct, 1, bytes);
  const { reads, isFractional } = typeOf(field);
  const value = reads === "bigint" ? 2 ** 40 : sampleOf(type);
  for (const given of isFractional ? [value, 0.3, 7.5, -100] : [value]) {
    const packed = new Uint8Array(struct.bytes);
    struct.write(new DataView(packed.buffer), 0, { value: given }, "input");
    rows.fill(0, Float64Array.of(reads === "name" ? encoderOf(field)(given) : Number(given)));
    expect(bytes).toEqual(packed);
  }
});

describe("an export", () => {
  async function exported(format, options) {
    const session = start();
    const recorder = record(session);
    session.tick([samplesIn("input")]);
    const [file, out] = [join(folder, "run.rtk"), join(folder, `table.${format}`)];
    writeFileSync(file, await recorder.finish());
    await exportTable(simulation, [file], out, { ...options, overwrite: true });
    return out;
  }
  const rowsOf = (file) => parquetReadObjects({ file: new Uint8Array(readFileSync(file)).buffer });

  test("to Parquet keeps every input and every field of an event", async () => {
    expect(await rowsOf(await exported("parquet"))).toMatchObject([samplesIn("input")]);
    const seen = Object.entries(samplesIn("table")).map(([name, value]) => [`seen.${name}`, value]);
    expect(await rowsOf(await exported("parquet", { table: "events" }))).toMatchObject([Object.fromEntries(seen)]);
  });

  test.each(["csv", "jsonl"])("to %s reads back as the same inputs", async (format) => {
    const { driver } = await readInputScript(simulation, await exported(format));
    const session = start();
    session.tick(driver(session));
    expect({ ...session.world.Given }).toEqual(samplesIn("input"));
  });
});

test("no file tests the name of a scalar type, unless it needs that very type", () => {
  const name = `"(?:${TYPES.join("|")})"`;
  const comparison = new RegExp(`(?:\\btype [!=]== |case )${name}|\\[(?:"\\w+", )*${name}(?:, "\\w+")*\\]\\.includes`);
  const naming = ["src", "viewer"].flatMap((top) =>
    readdirSync(join(ROOT, top), { recursive: true })
      .map((file) => `${top}/${file.replaceAll("\\", "/")}`)
      // The compiler's stages name WebAssembly's types, which are spelt alike.
      .filter(
        (file) => !/^src\/compiler\/(ir|specialise|library|analyse|transform|rows|lanes|threads|emit)\//.test(file),
      )
      .filter((file) => file.endsWith(".ts") && comparison.test(readFileSync(join(ROOT, file), "utf8"))),
  );
  expect(naming.sort()).toEqual([
    // Constants, which are not fields.
    "src/compiler/kernels/accessors.ts",
    // A grid's positions.
    "src/ecs/schema/check-schema.ts",
    // A kind's stamps.
    "src/replay/format/keyframe.ts",
  ]);
});
