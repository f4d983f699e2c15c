import { RetickError, show, unknownName } from "../../errors.ts";
import type { ScalarEntry } from "./field-types.ts";
import type { Field, Fields } from "./fields.ts";
import { decoderOf, encoderOf, faultOf, normalize, typeOf } from "./scalars.ts";
import type { Stored } from "./storage.ts";
import { withGetters } from "./with-getters.ts";

export interface StructMember {
  readonly name: string;
  readonly field: Field;
  readonly type: ScalarEntry;
  readonly offset: number;
  readonly encode: (value: unknown) => Stored;
  readonly decode: (stored: Stored) => unknown;
  readonly read: (view: DataView, at: number) => Stored;
  readonly write: (view: DataView, at: number, value: Stored) => void;
}

function codecOf(field: Field): Pick<StructMember, "encode" | "decode"> {
  if (typeOf(field).reads !== "entity") return { encode: encoderOf(field), decode: decoderOf(field) };
  // An id plus one, so that neutral bytes stand for no entity.
  return { encode: (id) => BigInt((id as number) + 1), decode: (stored) => idIn(stored as bigint) };
}

/** While an action waits, a reference in it has this bit, its entity's stamp from bit 31 on, and the id below that. */
export const STAMPED = 1n << 63n;
export const idIn = (stored: bigint): number => (stored < STAMPED ? Number(stored) - 1 : Number(stored & 0x7fffffffn));

export function memberOf(name: string, field: Field, offset: number): StructMember {
  const type = typeOf(field);
  return { name, field, type, offset, read: type.read, write: type.write, ...codecOf(field) };
}

export function writeMember(member: StructMember, view: DataView, at: number, value: unknown, what: string): void {
  const { name, field, type } = member;
  const fault = faultOf(field, value, type);
  if (fault) throw new RetickError("input", `The ${what} field "${name}" must be ${fault}, not ${show(value)}.`);
  member.write(view, at, member.encode(normalize(field, value, type)));
}

/** Scalars packed in declared order with no padding: one player's input, an action's scalars, the kernels' settings. */
export class Struct {
  readonly members: readonly StructMember[];
  readonly bytes: number;
  /** The bytes of a struct with every field left out. */
  readonly neutral: Uint8Array;
  /** By member of one byte: which values it may have. */
  readonly #soundBytes: boolean[][] = [];
  readonly #byName: ReadonlyMap<string, StructMember>;

  constructor(fields: Fields) {
    let offset = 0;
    this.members = Object.entries(fields).map(([name, field]) => {
      const member = memberOf(name, field, offset);
      offset += member.type.bytes;
      return member;
    });
    this.bytes = offset;
    this.#byName = new Map(this.members.map((member) => [member.name, member]));
    this.neutral = new Uint8Array(offset);
    const defaults = Object.fromEntries(this.members.map(({ name, field }) => [name, field.initial]));
    this.write(new DataView(this.neutral.buffer), 0, defaults, "default");
  }

  member(name: string, what: string, known: Iterable<string> = this.#byName.keys()): StructMember {
    const member = this.#byName.get(name);
    if (!member) throw new RetickError("input", unknownName(`${what} field`, name, known));
    return member;
  }

  /** Checks and quantises the fields that `values` has. The others keep their bytes. */
  write(view: DataView, at: number, given: object, what: string): void {
    const values = withGetters(given, this.#byName);
    for (const name in values) {
      const member = this.#byName.get(name) ?? this.member(name, what);
      const value = (values as Record<string, unknown>)[name];
      if (value !== undefined) writeMember(member, view, at + member.offset, value, what);
    }
  }

  read(view: DataView, at: number): Record<string, unknown> {
    return Object.fromEntries(
      this.members.map(({ name, offset, read, decode }) => [name, decode(read(view, at + offset))]),
    );
  }

  /** Refuses bytes that `write` could not have made, such as a forged recording's. */
  check(bytes: Uint8Array, what: string): void {
    if (bytes.length === this.bytes) return this.checkAt(new DataView(bytes.buffer, bytes.byteOffset), 0, what);
    throw new RetickError("input", `The ${what} data has ${bytes.length} bytes, where ${this.bytes} are declared.`);
  }

  /** Whether so many structs, one after another, would pass `checkAt`. */
  areSound(bytes: Uint8Array, count: number): boolean {
    const view = new DataView(bytes.buffer, bytes.byteOffset);
    return this.members.every((member, index) => {
      const { offset, read, type } = member;
      // Every step of a scale that wraps is one that a player can give.
      if (type.scale && "multiply" in type.scale) return true;
      const table = type.bytes === 1 ? (this.#soundBytes[index] ??= soundBytesOf(member)) : undefined;
      for (let at = offset, end = count * this.bytes; at < end; at += this.bytes) {
        if (!(table ? table[bytes[at]] : isSound(member, read(view, at)))) return false;
      }
      return true;
    });
  }

  checkAt(view: DataView, at: number, what: string): void {
    for (const member of this.members) {
      const { name, offset, read } = member;
      const stored = read(view, at + offset);
      if (isSound(member, stored)) continue;
      throw new RetickError("input", `The ${what} field "${name}" holds ${stored}, which no player can give.`);
    }
  }
}

function soundBytesOf(member: StructMember): boolean[] {
  const view = new DataView(Uint8Array.from({ length: 256 }, (_, byte) => byte).buffer);
  return Array.from({ length: 256 }, (_, byte) => isSound(member, member.read(view, byte)));
}

export function isSound({ field, type, encode, decode }: StructMember, stored: Stored, mayBeLeftOut = true): boolean {
  const value = decode(stored);
  if (type.scale !== undefined || type.reads === "boolean") return encode(value) === stored;
  // A neutral field is zero even where its range leaves zero out.
  return (
    faultOf(field, value, type) === undefined ||
    (mayBeLeftOut && !stored && field.initial === undefined && !Number.isNaN(stored))
  );
}
