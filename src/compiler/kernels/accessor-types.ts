// The AssemblyScript text for one field, or one class of fields.

import type { Scale } from "../../ecs/schema/field-types.ts";
import { hasElements, storedFields, type Field, type Fields } from "../../ecs/schema/fields.ts";
import { typeOf } from "../../ecs/schema/scalars.ts";
import type { StructMember } from "../../ecs/schema/struct.ts";

export const pascal = (path: string): string =>
  path.replace(/(?:^|\.)(\w)/g, (_, first: string) => first.toUpperCase());

export function unmanaged(head: string, members: readonly string[]): string {
  return `@unmanaged\n@final\nexport class ${head} {\n${members.map((member) => `  ${member}\n`).join("")}}\n`;
}

const storedType = (field: Field): string => typeOf(field).stored;
const isReference = (field: Field): boolean => typeOf(field).reads === "entity";
export const valueType = (field: Field): string => typeOf(field).kernel;

export function columnType(field: Field): string {
  if (hasElements(field)) return `ArrayColumn<${columnType(field.element)}>`;
  return isReference(field) ? "RefColumn" : `Column<${storedType(field)}>`;
}

/** A list or a text is an array, and its count is the column `NAME_length` or `NAME_bytes`. */
const columnsOf = (fields: Fields): [string, Field][] =>
  Object.entries(storedFields(fields)).map(([name, field]) => [name.replace(".", "_"), field]);

export function columnMembers(fields: Fields): string[] {
  return columnsOf(fields).map(([name, field]) => `readonly ${name}!: ${columnType(field)};`);
}

export function writeCell(column: string, row: string, field: Field, value: string): string {
  return isReference(field)
    ? `${column}.set(${row}, ${value});`
    : `${column}[${row}] = <${storedType(field)}>${value};`;
}

/** A resource or the scratch: scalars as properties, arrays as columns. */
export function recordMembers(fields: Fields): string[] {
  const handles = columnsOf(fields).map(([name, field]) => `private readonly $${name}!: ${columnType(field)};`);
  const accessors = columnsOf(fields).flatMap(([name, field]) => {
    const handle = `this.$${name}`;
    if (hasElements(field)) {
      const values = `@inline get ${name}(): ${columnType(field.element)} { return ${handle}.values; }`;
      const length = `@inline get ${name}Length(): i32 { return ${handle}.length; }`;
      return `${name}Length` in fields ? [values] : [values, length];
    }
    const type = valueType(field);
    return [
      `@inline get ${name}(): ${type} { return ${isReference(field) ? `${handle}.get(0)` : `<${type}>${handle}[0]`}; }`,
      `@inline set ${name}(value: ${type}) { ${writeCell(handle, "0", field, "value")} }`,
    ];
  });
  return [...handles, ...accessors];
}

function scaling(scale: Scale | undefined): string {
  if (!scale) return "";
  return "divide" in scale ? ` / <f32>${scale.divide}` : ` * <f32>${scale.multiply}`;
}

/** Reads one member of a packed struct as TypeScript decodes it. */
export function structGetter(name: string, { type: { kernel, stored, scale }, offset }: StructMember): string {
  return `@inline get ${name}(): ${kernel} { return <${kernel}>load<${stored}>(changetype<usize>(this), ${offset}, 1)${scaling(scale)}; }`;
}
