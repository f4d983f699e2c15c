// Relations and watches are made of kinds and components, so that they are hashed, saved and restored as those are.
// What users never name has a $ in its name.

import { show, unknownName } from "../../errors.ts";
import { ALLOWED, checkFields, checkKeys, refuse } from "./check-fields.ts";
import { t, type Field, type Fields } from "./fields.ts";
import { mapValues, type CheckedKind, type RelationSpec, type Schema, type WatchSpec } from "./schema.ts";

const RELATION_MEMBERS = ["fields", "from", "to", "exclusive", "onDespawn", "capacity"];
// prettier-ignore
const RELATION_METHODS = [
  "add", "remove", "clear", "find", "has", "target", "targets", "source", "sources", "forEachTarget", "forEachSource", "to",
];

export const isHidden = (name: string): boolean => name.includes("$");

/** A relation's own name is that of its kind of links, and of the component that its sources have. */
export const linkComponentOf = (relation: string): string => `$${relation}$Link`;
export const targetComponentOf = (relation: string): string => `$${relation}$Target`;
export const copyComponentOf = ({ system, component }: WatchSpec): string => `$${system}$${component}$Seen`;
export const goneKindOf = ({ system, component }: WatchSpec): string => `$${system}$${component}$Gone`;
export const GONE = "$Gone";

/** A link's fields are `Relation[slot].Link.field`. */
export const nameInPaths = (component: string): string => (component.endsWith("$Link") ? "Link" : component);

const RING = { $nextFrom: t.i32, $previousFrom: t.i32, $nextTo: t.i32, $previousTo: t.i32 };

function including(
  kinds: Schema["kinds"],
  names: readonly string[],
  list: "has" | "may",
  component: string,
): Schema["kinds"] {
  return mapValues(kinds, (kind, name): CheckedKind =>
    names.includes(name) ? { ...kind, [list]: [...kind[list], component] } : kind,
  );
}

export function withRelation(schema: Schema, name: string, spec: RelationSpec): Schema {
  checkKeys(`the relation "${name}"`, spec, RELATION_MEMBERS);
  const declared = Object.keys(schema.kinds).filter((kind) => !schema.kinds[kind].isHidden);
  const { fields = {}, from = declared, to = declared, exclusive = false, onDespawn = "unlink", capacity } = spec;
  checkFields(name, fields, ALLOWED.state, RELATION_METHODS);
  if (name in schema.kinds) refuse(`The relation "${name}" has the name of a kind. Rename one.`);
  if (![from, to].every(Array.isArray)) refuse(`In the relation "${name}": from and to must be lists of kinds.`);
  for (const kind of [...from, ...to])
    if (!declared.includes(kind)) refuse(`In the relation "${name}": ${unknownName("kind", kind, declared)}`);
  if (onDespawn !== "unlink" && onDespawn !== "cascade")
    refuse(`In the relation "${name}": onDespawn must be "unlink" or "cascade", not ${show(onDespawn)}.`);
  const [link, target] = [linkComponentOf(name), targetComponentOf(name)];
  const kinds = including(including(schema.kinds, from, "may", name), to, "has", target);
  return {
    ...schema,
    components: {
      ...schema.components,
      ...{ [name]: { $first: t.i32 }, [target]: { $first: t.i32 } },
      [link]: { source: t.ref, target: t.ref, ...fields, ...RING },
    },
    kinds: { ...kinds, [name]: { capacity, has: [link], may: [], isHidden: true } },
    relations: { ...schema.relations, [name]: { from, to, exclusive, onDespawn } },
  };
}

/** The fields whose values a watch compares. */
export const watchedFields = (fields: Fields): Fields =>
  Object.fromEntries(Object.entries(fields).filter(([name]) => !isHidden(name)));

export function withWatch(schema: Schema, watch: WatchSpec): Schema {
  const { system, component } = watch;
  const declared = Object.keys(schema.components).filter((name) => !isHidden(name));
  if (!declared.includes(component))
    refuse(`In the system "${system}": ${unknownName("component", component, declared)}`);
  const holders = Object.entries(schema.kinds).flatMap(([name, { has, may }]) =>
    [...has, ...may].includes(component) ? name : [],
  );
  const copies = mapValues(watchedFields(schema.components[component]), (field): Field => field.default(undefined));
  return {
    ...schema,
    components: { ...schema.components, [GONE]: { id: t.ref }, [copyComponentOf(watch)]: { $had: t.bool, ...copies } },
    kinds: {
      ...including(schema.kinds, holders, "has", copyComponentOf(watch)),
      [goneKindOf(watch)]: { capacity: goneKindOf(watch), sizedBy: holders, has: [GONE], may: [], isHidden: true },
    },
    watches: [...schema.watches, watch],
  };
}
