// Resources, settings, inputs and payloads.

import { List, ListColumn } from "../../../ecs/lists/list.ts";
import { NONE } from "../../../ecs/memory/abi.ts";
import { kernelSettings } from "../../../ecs/schema/check-schema.ts";
import { readsOf } from "../../../ecs/schema/field-types.ts";
import { ArrayField, Field, type Fields } from "../../../ecs/schema/fields.ts";
import { COUNT_BYTES, Payload } from "../../../ecs/schema/payload.ts";
import type { SettingsSpec } from "../../../ecs/schema/settings.ts";
import { Struct, type StructMember } from "../../../ecs/schema/struct.ts";
import { SMALL_SETTING } from "../../../wasm/compiled-format.ts";
import { Linked, Region, type Access, type WholeRange } from "../../ir/node.ts";
import { Sequence } from "../arrays.ts";
import { copyOfText, Texts } from "../text.ts";
import {
  assume,
  defineField,
  eachKnown,
  listItem,
  load,
  mayGuess,
  note,
  readOnlyRecord,
  textSetting,
  unsupported,
} from "../intrinsics.ts";
import {
  codecOf,
  columnsOf,
  declaredIn,
  decode,
  isAlive,
  References,
  readCell,
  writeCell,
  type Codec,
  type Column,
} from "./columns.ts";
import { MOST, number, type Path, type Places } from "./places.ts";

function memberOf(column: Column): PropertyDescriptor {
  const { values, member, length } = column;
  if (member instanceof Texts) return { get: () => member.get(0), set: (text) => member.set(0, text) };
  if (member instanceof ListColumn)
    return { get: () => new List(member, 0), set: (values) => new List(member, 0).assign(values) };
  if (length !== undefined) return { value: values };
  return {
    get: () => (values instanceof References ? values.get(0) : readCell(column, 0)),
    set: (value) => writeCell(column, 0, value),
  };
}

export function resourceOf(places: Places, name: string, fields: Fields, path: Path): object {
  const record = {};
  for (const column of declaredIn(columnsOf(places, name, fields, path, 1)))
    Object.defineProperty(record, column.name, { ...memberOf(column), enumerable: true });
  return Object.preventExtensions(record);
}

/** A field that was checked when it came from outside, and does not change within a tick. */
interface Checked {
  readonly name: string;
  readonly access: Access;
  readonly codec: Codec;
}

function checkedField(owner: string, base: Linked, { name, field, type, offset }: StructMember): Checked {
  const codec = codecOf(field);
  const region = new Region(`${owner}.${name}`, "constant", { base });
  return { name, codec, access: { region, type: type.stored, shift: 0, offset } };
}

function readChecked({ access, codec }: Checked, at: number): unknown {
  const stored = load(access, at);
  return codec.reads === "name" ? listItem(codec.names, stored) : decode(codec, stored);
}

export class Inputs extends Sequence {
  readonly length = number(new Linked(["players"], 64));
  readonly $fields: readonly Checked[];
  readonly $bytes: number;

  constructor(fields: Fields) {
    super();
    const { members, bytes } = new Struct(fields);
    const base = new Linked(["inputs"]);
    this.$fields = members.map((member) => checkedField("input", base, member));
    this.$bytes = bytes;
  }

  get $class(): unknown {
    return Array;
  }

  $item(player: number): object {
    const input = readOnlyRecord();
    eachKnown(this.$fields, (field) =>
      defineField(input, field.name, readChecked(field, Math.imul(player, this.$bytes))),
    );
    return input;
  }
}

function readOfPayload(places: Places, member: Checked, at: number): unknown {
  const value = readChecked(member, at);
  if (member.codec.reads !== "entity") return value;
  const id = Number(value) - 1;
  return isAlive(places, id) ? assume(id, places.idRange) : NONE;
}

/** Gives the function that reads an action's payload. */
export function payloadReader(places: Places, fields: Fields): () => object {
  const base = new Linked(["spare", "payload"]);
  const { scalars, counted } = new Payload(fields);
  const readerOf = (name: string): (() => unknown) => {
    const list = counted.find((member) => member.name === name);
    const member = checkedField("payload", base, list ?? scalars.member(name, ""));
    if (!list) return () => readOfPayload(places, member, 0);
    const [count, { bytes }, { isText }] = [{ ...member.access, type: "u16" } as const, list.type, list];
    return () => {
      const length = load(count, 0);
      if (isText) return copyOfText(member.access, COUNT_BYTES, length);
      const elements = [];
      for (let at = 0; at < length; at++) elements.push(readOfPayload(places, member, COUNT_BYTES + at * bytes));
      return elements;
    };
  };
  const readers = Object.keys(fields).map((name) => ({ name, read: readerOf(name) }));
  return () => {
    const payload: Record<string, unknown> = {};
    eachKnown(readers, ({ name, read }) => (payload[name] = read()));
    return payload;
  };
}

/** A list of numbers, booleans or names. The linker lays it out as doubles. */
class ListSetting extends Sequence {
  readonly length: number;
  readonly $field: Checked;

  constructor(path: string, field: ArrayField) {
    super();
    const length = typeof field.length === "number" ? field.length : new Linked(["settingLength", path], MOST);
    const region = new Region(`settings.${path}`, "constant", {
      base: new Linked(["spare", "settings", path]),
      length,
    });
    this.length = number(length);
    this.$field = { name: path, codec: codecOf(field), access: { region, type: "f64", shift: 3, offset: 0 } };
  }

  get $class(): unknown {
    return Array;
  }

  $item(index: number): unknown {
    note(`lists ${this.$field.name}`);
    return readChecked(this.$field, index);
  }
}

/** What the quick form of a system takes a whole setting to be. The linker checks that, so that the code need not. */
function likelyRange({ type, field }: StructMember): WholeRange | undefined {
  const [lo, hi] = (type.bounds ?? []) as number[];
  const isLikelySmall =
    typeof hi === "number" && hi > SMALL_SETTING && Math.abs(Number(field.initial ?? 0)) <= SMALL_SETTING;
  return isLikelySmall ? { lo: Math.max(lo, -SMALL_SETTING), hi: SMALL_SETTING } : undefined;
}

function settingGetter(path: string, field: Field, struct: Struct): () => unknown {
  const member = struct.members.find(({ name }) => name === path);
  if (member) {
    const [checked, likely] = [checkedField("settings", new Linked(["settings"]), member), likelyRange(member)];
    return () => {
      if (!likely || !mayGuess()) return readChecked(checked, 0);
      note(`small ${path}`);
      return assume(load(checked.access, 0), likely);
    };
  }
  if (!(field instanceof ArrayField)) return () => textSetting(path);
  const list = /^(number|boolean|name)$/.test(readsOf(field.element)) ? new ListSetting(path, field) : undefined;
  return () => list ?? unsupported(`The setting ${path} lists text or bigints`, "List an enum's names or numbers.");
}

export function settingsOf({ schema }: Places): object {
  const struct = new Struct(kernelSettings(schema));
  const group = (spec: SettingsSpec, prefix: string): object => {
    const members = Object.entries(spec).map(([name, entry]) => {
      const member =
        entry instanceof Field
          ? { get: settingGetter(prefix + name, entry, struct) }
          : { value: group(entry, `${prefix}${name}.`) };
      return [name, { ...member, enumerable: true }];
    });
    return Object.preventExtensions(Object.defineProperties({}, Object.fromEntries(members)));
  };
  return group(schema.settings, "");
}
