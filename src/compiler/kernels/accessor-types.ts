// The AssemblyScript text for one field, or one class of fields.

import { ArrayField, type Field, type Fields } from "../../ecs/schema/fields.ts";
import { ANGLE_STEP, AXIS_STEPS } from "../../ecs/schema/scalars.ts";
import type { StructMember } from "../../ecs/schema/struct.ts";

export const pascal = (path: string): string =>
  path.replace(/(?:^|\.)(\w)/g, (_, first: string) => first.toUpperCase());

export function unmanaged(head: string, members: readonly string[]): string {
  return `@unmanaged\n@final\nexport class ${head} {\n${members.map((member) => `  ${member}\n`).join("")}}\n`;
}

const STORED_AS: Readonly<Record<string, string>> = { bool: "u8", enum: "u8", axis: "i8", angle: "i16" };
const READ_AS: Readonly<Record<string, string>> = { enum: "i32", ref: "i32", axis: "f32", angle: "f32" };

const storedType = ({ type }: Field): string => STORED_AS[type] ?? type;
export const valueType = ({ type }: Field): string => READ_AS[type] ?? type;

export function columnType(field: Field): string {
  if (field instanceof ArrayField) return `ArrayColumn<${columnType(field.element)}>`;
  return field.type === "ref" ? "RefColumn" : `Column<${storedType(field)}>`;
}

export function columnMembers(fields: Fields): string[] {
  return Object.entries(fields).map(([name, field]) => `readonly ${name}!: ${columnType(field)};`);
}

export function writeCell(column: string, row: string, field: Field, value: string): string {
  return field.type === "ref"
    ? `${column}.set(${row}, ${value});`
    : `${column}[${row}] = <${storedType(field)}>${value};`;
}

/** A resource or the scratch: scalars as properties, arrays as columns. */
export function recordMembers(fields: Fields): string[] {
  const handles = Object.entries(fields).map(([name, field]) => `private readonly $${name}!: ${columnType(field)};`);
  const accessors = Object.entries(fields).flatMap(([name, field]) => {
    const handle = `this.$${name}`;
    if (field instanceof ArrayField) {
      const values = `@inline get ${name}(): ${columnType(field.element)} { return ${handle}.values; }`;
      const length = `@inline get ${name}Length(): i32 { return ${handle}.length; }`;
      return `${name}Length` in fields ? [values] : [values, length];
    }
    const type = valueType(field);
    return [
      `@inline get ${name}(): ${type} { return ${field.type === "ref" ? `${handle}.get(0)` : `<${type}>${handle}[0]`}; }`,
      `@inline set ${name}(value: ${type}) { ${writeCell(handle, "0", field, "value")} }`,
    ];
  });
  return [...handles, ...accessors];
}

/** Reads one member of a packed struct as TypeScript decodes it. */
export function structGetter(name: string, { field, offset }: StructMember): string {
  const scale = field.type === "axis" ? ` / <f32>${AXIS_STEPS}` : field.type === "angle" ? ` * <f32>${ANGLE_STEP}` : "";
  const type = valueType(field);
  return `@inline get ${name}(): ${type} { return <${type}>load<${storedType(field)}>(changetype<usize>(this), ${offset}, 1)${scale}; }`;
}
