// The parts of a fingerprint that come from the declaration.

import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { ABI_VERSION, RECORDS } from "../../ecs/memory/abi.ts";
import { kernelSettings } from "../../ecs/schema/check-schema.ts";
import { EnumField, type Fields } from "../../ecs/schema/fields.ts";
import { scalarOf } from "../../ecs/schema/scalars.ts";
import { mapValues, type Schema } from "../../ecs/schema/schema.ts";
import { toBits } from "../../math/index.ts";
import type { Definition } from "../definition.ts";

export const sha256Hex = (bytes: Uint8Array): string => bytesToHex(sha256(bytes));

/** By code unit, since some JS engines' shells have no TextEncoder. */
export function digestText(text: string): string {
  const units = new Uint16Array(text.length);
  for (let at = 0; at < text.length; at++) units[at] = text.charCodeAt(at);
  return sha256Hex(new Uint8Array(units.buffer)).slice(0, 16);
}

function outline(fields: Fields): object {
  return mapValues(fields, (field) => {
    const scalar = scalarOf(field);
    return [field.type, scalar.type, scalar instanceof EnumField ? scalar.values : []];
  });
}

/** All that the generated accessors depend on. Kernels read capacities and defaults at run time. */
export function layoutPart(schema: Schema): string {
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
      // Only a core that has the paged hash will do.
      ...(schema.hash === "paged" ? [schema.hash] : []),
    ]),
  );
}

/** All of a definition but the text of its functions. Compiled systems have that built into them. */
export function declarationPart({ id, rules, schema, systems, behaviour }: Definition): string {
  const { actions, done, observe, observationSize, measures = {} } = behaviour;
  const functions: unknown[] = [];
  const plain = (_key: string, value: unknown): unknown => {
    if (typeof value === "bigint" || Object.is(value, -0)) return [String(value)];
    return typeof value === "function"
      ? functions.includes(value)
        ? functions.indexOf(value)
        : functions.push(value) - 1
      : value;
  };
  return digestText(
    JSON.stringify(
      [
        layoutPart(schema),
        id,
        rules,
        { ...schema, state: Object.keys(schema.state) },
        systems,
        actions,
        done,
        observe,
        observationSize,
        ...Object.entries(measures),
      ],
      plain,
    ),
  );
}
