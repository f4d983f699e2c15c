import { RetickError, show } from "../../errors.ts";
import { isUtf8, textOf, utf8Of } from "../lists/text.ts";
import { readsOf } from "./field-types.ts";
import { CountedField, type Fields } from "./fields.ts";
import { isSound, memberOf, Struct, writeMember, type StructMember } from "./struct.ts";

export const MAX_PAYLOAD_BYTES = 65536;
export const COUNT_BYTES = 2;

/** A list or a text: its count at `offset`, and then room for `most` elements. */
export interface CountedMember extends StructMember {
  readonly most: number;
  readonly isText: boolean;
}

export const placeOf = ({ offset, type }: CountedMember, index: number): number =>
  offset + COUNT_BYTES + index * type.bytes;

const scalarsOf = (fields: Fields): Fields =>
  Object.fromEntries(Object.entries(fields).filter(([, field]) => !(field instanceof CountedField)));

const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** An action's fields as bytes: the scalars as a struct, and then each list and text, with zeros after its end. */
export class Payload {
  readonly scalars: Struct;
  readonly counted: readonly CountedMember[];
  readonly bytes: number;
  readonly #names: readonly string[];

  constructor(fields: Fields) {
    this.scalars = new Struct(scalarsOf(fields));
    let end = this.scalars.bytes;
    this.counted = Object.entries(fields).flatMap(([name, field]) => {
      if (!(field instanceof CountedField)) return [];
      const member = { ...memberOf(name, field.element, end), most: field.length as number };
      end += COUNT_BYTES + member.most * member.type.bytes;
      return { ...member, isText: readsOf(field) === "text" };
    });
    this.bytes = end;
    this.#names = Object.keys(fields);
  }

  /** Checks and quantises. `prepare` may first turn a reference into what is stored. */
  encode(values: object, what: string, prepare?: (value: unknown) => bigint | undefined): Uint8Array {
    const bytes = new Uint8Array(this.bytes);
    const view = viewOf(bytes);
    const put = (member: StructMember, at: number, value: unknown): void => {
      const prepared = member.type.reads === "entity" ? prepare?.(value) : undefined;
      if (prepared === undefined) writeMember(member, view, at, value, what);
      else member.write(view, at, prepared);
    };
    bytes.set(this.scalars.neutral);
    for (const [name, value] of Object.entries(values)) {
      const counted = this.counted.find((member) => member.name === name);
      const scalar = counted ?? this.scalars.member(name, what, this.#names);
      if (value === undefined) continue;
      if (!counted) put(scalar, scalar.offset, value);
      else {
        const elements = elementsOf(counted, value, what);
        view.setUint16(counted.offset, elements.length, true);
        elements.forEach((element, index) => put(counted, placeOf(counted, index), element));
      }
    }
    return bytes;
  }

  /** In declared order. */
  read(bytes: Uint8Array): Record<string, unknown> {
    const view = viewOf(bytes);
    const values = this.scalars.read(view, 0);
    for (const member of this.counted) {
      const { name, offset, isText, read, decode } = member;
      const length = view.getUint16(offset, true);
      values[name] = isText
        ? textOf(bytes.subarray(placeOf(member, 0), placeOf(member, length)))
        : Array.from({ length }, (_, index) => decode(read(view, placeOf(member, index))));
    }
    return Object.fromEntries(this.#names.map((name) => [name, values[name]]));
  }

  /** Where each reference lies. */
  references(bytes: Uint8Array): number[] {
    const isReference = ({ type }: StructMember): boolean => type.reads === "entity";
    const inList = (member: CountedMember): number[] =>
      Array.from({ length: viewOf(bytes).getUint16(member.offset, true) }, (_, index) => placeOf(member, index));
    return [
      ...this.scalars.members.filter(isReference).map(({ offset }) => offset),
      ...this.counted.filter(isReference).flatMap(inList),
    ];
  }

  /** Refuses bytes that `encode` could not have made, such as a forged recording's. */
  check(bytes: Uint8Array, what: string): void {
    if (bytes.length !== this.bytes)
      throw new RetickError("input", `The ${what} data has ${bytes.length} bytes, where ${this.bytes} are declared.`);
    this.scalars.checkAt(viewOf(bytes), 0, what);
    const unsound = this.counted.find((member) => !isSoundIn(bytes, member));
    if (unsound) throw new RetickError("input", `The ${what} field "${unsound.name}" holds what no player can give.`);
  }
}

function elementsOf({ name, most, isText }: CountedMember, value: unknown, what: string): unknown[] {
  const refuse = (wanted: string): never => {
    throw new RetickError("input", `The ${what} field "${name}" ${wanted}.`);
  };
  const isList = typeof value === "object" && value !== null && Symbol.iterator in value;
  const given = isText ? utf8Of(value) : isList ? (value as unknown[]) : undefined;
  const elements = [...(given ?? refuse(`must be ${isText ? "well-formed text" : "a list"}, not ${show(value)}`))];
  if (elements.length > most)
    refuse(`holds at most ${most} ${isText ? "bytes of UTF-8" : "values"}, not ${elements.length}`);
  return elements;
}

function isSoundIn(bytes: Uint8Array, member: CountedMember): boolean {
  const view = viewOf(bytes);
  const count = view.getUint16(member.offset, true);
  if (count > member.most || bytes.subarray(placeOf(member, count), placeOf(member, member.most)).some(Boolean))
    return false;
  if (member.isText) return isUtf8(bytes.subarray(placeOf(member, 0), placeOf(member, count)));
  for (let index = 0; index < count; index++)
    if (!isSound(member, member.read(view, placeOf(member, index)), false)) return false;
  return true;
}
