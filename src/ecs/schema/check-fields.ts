import { readsOf, typesIn, type FieldType, type Place } from "./field-types.ts";
import { RetickError, show, unknownName } from "../../errors.ts";
import { ArrayField, CountedField, EnumField, Field, type Fields } from "./fields.ts";
import { faultOf, scalarOf, typeOf } from "./scalars.ts";

/** The field types that each place admits. */
export const ALLOWED: Readonly<Record<Place, readonly FieldType[]>> = {
  state: typesIn("state"),
  input: typesIn("input"),
  payload: typesIn("payload"),
  table: typesIn("table"),
  setting: typesIn("setting"),
  asset: typesIn("asset"),
};

export function refuse(message: string): never {
  throw new RetickError("definition", message);
}

/** Names appear in paths and in generated code, so each must be an identifier. */
export function checkNames(what: string, names: readonly string[], reserved: readonly string[] = []): void {
  for (const [index, name] of names.entries()) {
    if (!/^[A-Za-z][A-Za-z0-9_]*$/.test(name)) {
      refuse(`The ${what} name ${show(name)} must be a letter followed by letters, digits or underscores.`);
    }
    if (reserved.includes(name) || name in Object.prototype) refuse(`The ${what} name "${name}" is taken. Rename it.`);
    if (names.indexOf(name) !== index) refuse(`The ${what} "${name}" is declared twice.`);
  }
}

/** Catches a misspelt member where no type checker ran. */
export function checkKeys(owner: string, spec: object, known: readonly string[]): void {
  if (typeof spec !== "object" || spec === null) refuse(`In ${owner}: expected an object, not ${show(spec)}.`);
  for (const name of Object.keys(spec)) {
    if (!known.includes(name)) refuse(`In ${owner}: ${unknownName("member", name, known)}`);
  }
}

export function checkFields(owner: string, fields: Fields, allowed: readonly FieldType[], reserved?: string[]): void {
  if (typeof fields !== "object" || fields === null || fields instanceof Field) {
    refuse(`${owner} must be an object of fields, such as { value: t.f32 }.`);
  }
  checkNames(`${owner} field`, Object.keys(fields), reserved);
  for (const [name, field] of Object.entries(fields)) checkField(`${owner}.${name}`, field, allowed);
}

export function checkField(path: string, field: Field, allowed: readonly FieldType[]): void {
  if (!(field instanceof Field)) refuse(`${path} must be a field type such as t.f32, not ${show(field)}.`);
  if (!allowed.includes(field.type)) refuse(`${path} cannot be t.${field.type}. Use one of: ${allowed.join(", ")}.`);
  if (field instanceof CountedField) return checkCounted(path, field, allowed);
  if (field instanceof ArrayField) {
    checkField(`${path}[]`, field.element, elementTypes(allowed));
    if (allowed === ALLOWED.setting) {
      if (field.length === undefined || typeof field.length === "number") return;
      refuse(`${path} is a setting, so its length must be a number or be left open.`);
    }
    if (field.length === undefined) refuse(`${path} needs a length: t.array(element, length).`);
    if (field.initial !== undefined || scalarOf(field).initial !== undefined) {
      refuse(`${path} is an array, which starts as zeros. Fill it in a system instead of giving it a default.`);
    }
    return;
  }
  if (field instanceof EnumField) {
    const { length } = field.values;
    if (length === 0 || length > 256 || new Set(field.values).size !== length) {
      refuse(`${path} must list 1 to 256 different names.`);
    }
  }
  if (field.min !== undefined || field.max !== undefined) checkRange(path, field);
  if (field.initial === undefined) return;
  const reads = readsOf(field);
  if (reads === "entity" || reads === "bytes") refuse(`${path} cannot have a default.`);
  const fault = faultOf(field, field.initial);
  if (fault) refuse(`The default of ${path} must be ${fault}, not ${show(field.initial)}.`);
}

const elementTypes = (allowed: readonly FieldType[]): FieldType[] =>
  allowed.filter((type) => !/^(array|list|text)$/.test(type));

function checkCounted(path: string, field: CountedField, allowed: readonly FieldType[]): void {
  const { type, element, length } = field;
  checkField(`${path}[]`, element, elementTypes(allowed));
  const isFixed = typeof length === "number";
  if (isFixed ? !(Number.isInteger(length) && length > 0) : !length || allowed === ALLOWED.payload)
    refuse(`${path} needs the most that its t.${type} holds, as a whole number above 0, not ${show(length)}.`);
  if ([field.initial, element.initial, field.min].some((given) => given !== undefined))
    refuse(`${path} is t.${type}, which starts empty, and can have no default and no range of its own.`);
}

/** A range wider than its type would admit values that wrap when they are stored. */
function checkRange(path: string, field: Field): void {
  const { type, min = NaN, max = NaN } = field;
  const reads = readsOf(field);
  if (reads !== "number" && reads !== "bigint") refuse(`${path} is t.${type}, which cannot have a range.`);
  if (!(min <= max)) refuse(`The range of ${path} must be two numbers in order, not ${min} to ${max}.`);
  const { isFractional, bounds } = typeOf(field);
  if (isFractional || !bounds) return;
  const [lowest, highest] = bounds;
  if (min < lowest || max > highest) refuse(`The range of ${path} must lie within t.${type}: ${lowest} to ${highest}.`);
}
