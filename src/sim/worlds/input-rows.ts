import { EnumField } from "../../ecs/schema/fields.ts";
import { faultOf, normalize, stepOf } from "../../ecs/schema/scalars.ts";
import type { Struct, StructMember } from "../../ecs/schema/struct.ts";
import { RetickError } from "../../errors.ts";

export type NumberList = Float32Array | Float64Array | Int32Array | Int16Array | Int8Array | Uint8Array;

function writeStep(view: DataView, at: number, bytes: number, step: number): void {
  if (bytes === 1) view.setInt8(at, step);
  else if (bytes === 2) view.setInt16(at, step, true);
  else view.setInt32(at, step, true);
}

/** Turns one number for each field, player and world into input frames. */
export class InputRows {
  readonly #view: DataView;
  readonly #struct: Struct;
  readonly #players: number;
  /** By field: the bounds within which a fraction needs no further check. Empty for other types. */
  readonly #lowest: Float64Array;
  readonly #highest: Float64Array;

  /** `bytes` takes every world's frame, one after another. */
  constructor(struct: Struct, players: number, bytes: Uint8Array) {
    const { members } = struct;
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.#struct = struct;
    this.#players = players;
    this.#lowest = Float64Array.from(members, ({ field, type }) => (type.isFractional ? (field.min ?? -1e38) : NaN));
    this.#highest = Float64Array.from(members, ({ field }) => field.max ?? 1e38);
  }

  /** Fractions are written here, because passing one to a field's own encoder would box it. */
  fill(world: number, values: NumberList): void {
    const { members, bytes } = this.#struct;
    const view = this.#view;
    for (let row = world * this.#players; row < (world + 1) * this.#players; row++) {
      for (let index = 0; index < members.length; index++) {
        const { type, offset } = members[index];
        const value = values[row * members.length + index];
        const at = row * bytes + offset;
        if (type.reads === "boolean" && value === value) view.setUint8(at, value === 0 ? 0 : 1);
        else if (!(value >= this.#lowest[index] && value <= this.#highest[index])) this.#write(row, index, values);
        else if (type.scale !== undefined) writeStep(view, at, type.bytes, stepOf(type.scale, value));
        else if (type.bytes === 4) view.setFloat32(at, value, true);
        else view.setFloat64(at, value, true);
      }
    }
  }

  #write(row: number, index: number, values: NumberList): void {
    const { members, bytes } = this.#struct;
    const { field, type, offset, write, encode } = members[index];
    const number = values[row * members.length + index];
    const value = field instanceof EnumField ? field.values[number] : number;
    const fault = faultOf(field, value, type);
    if (fault) this.#refuse(row, members[index], field instanceof EnumField ? `the index of ${fault}` : fault, number);
    write(this.#view, row * bytes + offset, encode(normalize(field, value, type)));
  }

  #refuse(row: number, { name }: StructMember, wanted: string, found: number): never {
    const whose = `World ${Math.floor(row / this.#players)}, player ${row % this.#players}`;
    throw new RetickError("input", `${whose}: the input field "${name}" must be ${wanted}, not ${found}.`);
  }
}
