import { EnumField } from "../../ecs/schema/fields.ts";
import type { Struct, StructMember } from "../../ecs/schema/struct.ts";
import { RetickError } from "../../errors.ts";

/** The numbers that one input field takes, bounds included. */
export interface InputSpace {
  readonly name: string;
  readonly whole: boolean;
  readonly low: number;
  readonly high: number;
}

const LARGEST_FLOAT32 = 3.4028234663852886e38;

function boundsOf({ field, type: { reads, bounds, scale } }: StructMember): readonly [number, number] {
  if (reads === "boolean") return [0, 1];
  if (field instanceof EnumField) return [0, field.values.length - 1];
  if (field.min !== undefined && field.max !== undefined) return [field.min, field.max];
  if (scale) return "divide" in scale ? [-1, 1] : [-Math.PI, Math.PI];
  return bounds ? [Number(bounds[0]), Number(bounds[1])] : [-LARGEST_FLOAT32, LARGEST_FLOAT32];
}

export function spacesOf({ members }: Struct): InputSpace[] {
  return members.map((member) => {
    const { name, type } = member;
    if (type.reads === "bigint")
      throw new RetickError("usage", `The input field "${name}" has 64 bits, and an agent's inputs may have up to 32.`);
    const [low, high] = boundsOf(member);
    return { name, whole: !type.isFractional, low, high };
  });
}

/** Whether a float32 carries every value of every field, the bounds of its range among them. */
export function fitFloat32(input: Struct): boolean {
  return input.members.every((member) => {
    const { type, field } = member;
    if (!type.isFractional) return boundsOf(member).every((bound) => Math.abs(bound) <= 2 ** 24);
    return type.bytes <= 4 && [field.min ?? 0, field.max ?? 0].every((bound) => Math.fround(bound) === bound);
  });
}
