import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { ABI_VERSION, RECORDS } from "../ecs/memory/abi.ts";
import { kernelSettings } from "../ecs/schema/check-schema.ts";
import { EnumField, type Fields } from "../ecs/schema/fields.ts";
import { scalarOf } from "../ecs/schema/scalars.ts";
import { mapValues, type Schema } from "../ecs/schema/schema.ts";
import { toBits } from "../math/index.ts";
import type { LoadedModule } from "../wasm/module.ts";
import type { Definition } from "./definition.ts";

export const sha256Hex = (bytes: Uint8Array): string => bytesToHex(sha256(bytes));

// By code unit, since some JS engines' shells have no TextEncoder.
const digestText = (text: string): string =>
  sha256Hex(new Uint8Array(Uint16Array.from({ length: text.length }, (_, at) => text.charCodeAt(at)).buffer)).slice(
    0,
    16,
  );

function outline(fields: Fields): object {
  return mapValues(fields, (field) => {
    const scalar = scalarOf(field);
    return [field.type, scalar.type, scalar instanceof EnumField ? scalar.values : []];
  });
}

/** Covers all that the generated accessors depend on. Capacities and defaults are read at run time. */
export function layoutFingerprint(schema: Schema): string {
  const { assets, streams } = schema;
  // By their bits, since JSON has no infinities and no negative zero.
  const constants = [mapValues(schema.constants.f32, (value) => toBits(value)), schema.constants.i32];
  return digestText(
    JSON.stringify([
      ...[ABI_VERSION, RECORDS, assets, streams, constants, Object.keys(schema.grids)],
      ...[kernelSettings(schema), schema.input, schema.scratch].map(outline),
      ...[schema.components, schema.resources].map((groups) => mapValues(groups, outline)),
      ...[schema.events, schema.commands].map((tables) => mapValues(tables, ({ fields }) => outline(fields))),
      mapValues(schema.kinds, ({ has, may }) => [has, may]),
    ]),
  );
}

/** Covers the module and the text of each system, but not the functions that those call. */
export function buildFingerprint({ schema, systems, behaviour }: Definition, { bytes }: LoadedModule): string {
  const bodies = [behaviour.setup, behaviour.done, ...systems.map(({ run }) => run)].map(String);
  return digestText([layoutFingerprint(schema), bytes ? sha256Hex(bytes) : "", ...bodies].join("\n"));
}
