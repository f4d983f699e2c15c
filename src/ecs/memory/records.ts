// Objects whose properties read and write a world's memory: resources, and each player's input.

import { readsOf } from "../schema/field-types.ts";
import type { List, ListColumn } from "../lists/list.ts";
import { ArrayColumn, bindColumn, type IdSpace, type RefColumn } from "./columns.ts";
import { CountedField, type Field, type Fields } from "../schema/fields.ts";
import { declaredIn, type ColumnPlan } from "./planner.ts";
import { decoderOf, encoderOf, storageOf } from "../schema/scalars.ts";
import type { Struct } from "../schema/struct.ts";

const PLACES = Symbol("places");

/** Records have many shapes, which makes each load from one slow, so an access needs only this one. */
interface Backing {
  /** By field: a scalar's address, or the column of a reference, a text or a list. */
  readonly [PLACES]: { readonly view: DataView; readonly places: readonly unknown[] };
}

function accessor(field: Field, index: number, writable: boolean): PropertyDescriptor & ThisType<Backing> {
  if (readsOf(field) === "entity" || readsOf(field) === "text") {
    return {
      get(this: Backing): number {
        return (this[PLACES].places[index] as RefColumn).get(0);
      },
      set(this: Backing, id: number): void {
        (this[PLACES].places[index] as RefColumn).set(0, id);
      },
    };
  }
  if (field instanceof CountedField) {
    return {
      get(this: Backing): List {
        return (this[PLACES].places[index] as ListColumn).of(0);
      },
      set(this: Backing, values: List): void {
        (this[PLACES].places[index] as ListColumn).set(0, values);
      },
    };
  }
  const { read, write } = storageOf(field);
  const decode = decoderOf(field);
  const encode = encoderOf(field);
  function set(this: Backing, value: unknown): void {
    const { view, places } = this[PLACES];
    write(view, places[index] as number, encode(value));
  }
  return {
    get(this: Backing): unknown {
      const { view, places } = this[PLACES];
      return decode(read(view, places[index] as number));
    },
    set: writable ? set : undefined,
  };
}

// Worlds of one simulation share accessors, and so hidden classes: a system stays fast however many it serves.
const sharedAccessors = {
  writable: new WeakMap<Fields, PropertyDescriptor[]>(),
  readOnly: new WeakMap<Fields, PropertyDescriptor[]>(),
};

function createRecord(fields: Fields, writable: boolean, view: DataView, places: readonly unknown[]): object {
  const accessorsByFields = writable ? sharedAccessors.writable : sharedAccessors.readOnly;
  let accessors = accessorsByFields.get(fields);
  if (!accessors) {
    accessors = Object.values(fields).map((field, index) => ({
      ...accessor(field, index, writable),
      enumerable: true,
    }));
    accessorsByFields.set(fields, accessors);
  }
  const record = Object.defineProperty({}, PLACES, { value: { view, places } });
  for (const [index, [name, field]] of Object.entries(fields).entries()) {
    Object.defineProperty(
      record,
      name,
      readsOf(field) === "list" && !(field instanceof CountedField)
        ? { value: places[index], enumerable: true }
        : accessors[index],
    );
  }
  return Object.preventExtensions(record);
}

export function bindResource(fields: Fields, columns: readonly ColumnPlan[], view: DataView, ids: IdSpace): object {
  const places = declaredIn(columns).map((column) => {
    if (/^(number|bigint|boolean|name)$/.test(readsOf(column.field))) return column.address;
    const bound = bindColumn(column, view.buffer, ids);
    return bound instanceof ArrayColumn ? bound.values : bound;
  });
  return createRecord(fields, true, view, places);
}

export function bindInput(fields: Fields, struct: Struct, view: DataView, address: number): object {
  const places = struct.members.map((member) => address + member.offset);
  return createRecord(fields, false, view, places);
}
