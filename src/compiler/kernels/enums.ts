import { kernelSettings } from "../../ecs/schema/check-schema.ts";
import { EnumField, type Fields } from "../../ecs/schema/fields.ts";
import { scalarOf } from "../../ecs/schema/scalars.ts";
import type { Schema } from "../../ecs/schema/schema.ts";
import { RetickError } from "../../errors.ts";
import { pascal } from "./accessor-types.ts";

/** "fire-bullets" becomes FireBullets. Of values that come to one name, the first has it. */
function membersOf(values: readonly string[]): string {
  const names = values.map((value) => pascal(value.replace(/\W+/g, ".").replace(/\.$/, "")).replace(/^\d/, "_$&"));
  return names.flatMap((name, index) => (name && names.indexOf(name) === index ? `${name} = ${index}` : [])).join(", ");
}

/** An enum for each enum field, named after its owner and the field. */
export function generateEnums(schema: Schema): string[] {
  const tables = [...Object.entries(schema.events), ...Object.entries(schema.commands)];
  const owners: (readonly [string, Fields])[] = [
    ["settings", kernelSettings(schema)],
    ["input", schema.input],
    ["scratch", schema.scratch],
    ...Object.entries({ ...schema.components, ...schema.resources }),
    ...tables.map(([name, { fields }]) => [name, fields] as const),
  ];
  const enums = new Map<string, { path: string; members: string }>();
  for (const [owner, fields] of owners) {
    for (const [member, field] of Object.entries(fields)) {
      const scalar = scalarOf(field);
      if (!(scalar instanceof EnumField)) continue;
      const path = `${owner}.${member}`;
      const [name, members] = [pascal(path), membersOf(scalar.values)];
      const earlier = enums.get(name);
      if (earlier && earlier.members !== members) {
        throw new RetickError("build", `${earlier.path} and ${path} would both be the enum ${name}. Rename one.`);
      }
      enums.set(name, { path, members });
    }
  }
  return [...enums].map(([name, { members }]) => `export const enum ${name} { ${members} }\n`);
}
