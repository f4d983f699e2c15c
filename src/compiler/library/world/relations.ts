// The store on which the engine's own `Relation` is specialised.

import { Relation, ringsOf } from "../../../ecs/relations/relation.ts";
import { linkComponentOf, targetComponentOf } from "../../../ecs/schema/hidden.ts";
import type { CheckedRelation } from "../../../ecs/schema/schema.ts";
import { eachKnown } from "../intrinsics.ts";
import { declaredIn, isAlive, writeRow } from "./columns.ts";
import { despawn, findComponent, spawnHidden, toggle, type Component, type Entities } from "./entities.ts";
import { number, type KindPlace } from "./places.ts";

export function relationOf(entities: Entities, name: string, spec: CheckedRelation): Relation {
  const { places } = entities;
  const [linked, targeted, links] = [name, targetComponentOf(name), linkComponentOf(name)].map(
    (component) => findComponent(entities, component) as Component,
  );
  const ofLinks = (field: string): unknown => links.columns.find((column) => column.name === field)?.values;
  const among = (names: readonly string[]): ((id: number) => boolean) => {
    const kinds = places.kinds.filter((kind) => names.includes(kind.name));
    return (id) => {
      if (!isAlive(places, id)) return false;
      let found = 0;
      eachKnown(kinds, ({ begin, ids }) => (found |= +(id >= begin) & +(id < number(ids))));
      return found !== 0;
    };
  };
  const kind = places.kinds.find((each) => each.name === name) as KindPlace;
  const fields = declaredIn(links.columns).slice(2);
  const relation = new Relation({
    name,
    isExclusive: spec.exclusive,
    begin: kind.begin,
    outgoing: ringsOf(ofLinks, "From", linked.columns[0].values, among(spec.from)),
    incoming: ringsOf(ofLinks, "To", targeted.columns[0].values, among(spec.to)),
    isAlive: (id) => isAlive(places, id),
    spawn(source) {
      const link = spawnHidden(entities, kind);
      toggle(linked, source, 1);
      return link;
    },
    despawn: (link) => despawn(entities, link),
    write: (link, values) => writeRow(fields, link, values),
  });
  for (const column of fields) Object.defineProperty(relation, column.name, { value: column.member, enumerable: true });
  linked.member = relation;
  return relation;
}
