import { RetickError } from "../../errors.ts";
import { hasElements, storedFields, type Fields } from "../schema/fields.ts";
import { storageOf } from "../schema/scalars.ts";
import type { Schema } from "../schema/schema.ts";
import { resolveCount, type Sizing } from "../schema/settings.ts";
import { SLOT_MASK } from "./abi.ts";

/** The default capacity is halved while the columns would span more than `bytes`. Ids follow from these, so they are fixed. */
const DEFAULT = { most: 262_144, least: 16_384, bytes: 256 * 2 ** 20 };
/** Kinds start on a word of the slot bitmaps, which also keeps four-lane loops within one kind. */
const KIND_ALIGNMENT = 32;

export const idsOf = (capacity: number): number => Math.ceil(capacity / KIND_ALIGNMENT) * KIND_ALIGNMENT;

export function rowBytesOf(owner: string, fields: Fields, sizing: Sizing): number {
  return Object.entries(storedFields(fields)).reduce((sum, [name, field]) => {
    const length = hasElements(field) ? resolveCount(field.length ?? 0, sizing, `The length of ${owner}.${name}`) : 1;
    return sum + storageOf(field).bytes * length;
  }, 0);
}

/** By kind: the capacity that it declares. */
export function declaredCapacities({ kinds }: Schema, sizing: Sizing): (number | undefined)[] {
  return Object.entries(kinds).map(([name, { capacity: size, sizedBy }]) => {
    if (size === undefined || sizedBy) return undefined;
    const capacity = resolveCount(size, sizing, `The capacity of the kind "${name}"`);
    if (capacity <= SLOT_MASK) return capacity;
    const message = `The world is too large: the kind "${name}" needs ${capacity} slots, and a kind has at most ${SLOT_MASK}.`;
    throw new RetickError("limit", `${message} Lower the setting that sizes it.`);
  });
}

/** A component's columns run from id 0 to the end of the last kind that holds it. */
function spanOf({ kinds, components }: Schema, sizing: Sizing, capacities: readonly number[]): number {
  let ids = 0;
  const ends = new Map<string, number>();
  Object.values(kinds).forEach(({ has, may }, index) => {
    ids += idsOf(capacities[index]);
    for (const name of [...has, ...may]) ends.set(name, ids);
  });
  return [...ends].reduce((sum, [name, end]) => sum + end * rowBytesOf(name, components[name], sizing), ids * 4);
}

export function capacitiesOf(schema: Schema, sizing: Sizing): number[] {
  const declared = declaredCapacities(schema, sizing);
  const names = Object.keys(schema.kinds);
  for (let usual = DEFAULT.most; ; usual /= 2) {
    const own = (name: string): number => declared[names.indexOf(name)] ?? usual;
    const capacities = Object.entries(schema.kinds).map(([name, { sizedBy = [name] }]) =>
      Math.min(
        sizedBy.reduce((sum, each) => sum + own(each), 0),
        SLOT_MASK,
      ),
    );
    const isSettled = usual === DEFAULT.least || !declared.includes(undefined);
    if (isSettled || spanOf(schema, sizing, capacities) <= DEFAULT.bytes) return capacities;
  }
}
