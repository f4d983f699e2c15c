import type { Entities } from "../entities/entities.ts";
import { bindColumn, kindOf, withMembers, type AnyColumn } from "../memory/columns.ts";
import type { WorldMemory } from "../memory/world-memory.ts";
import { linkComponentOf, targetComponentOf } from "../schema/hidden.ts";
import type { CheckedRelation } from "../schema/schema.ts";
import { Relation, ringsOf } from "./relation.ts";

export function bindRelation(name: string, spec: CheckedRelation, memory: WorldMemory, entities: Entities): Relation {
  const { layout, buffer } = memory;
  const columnOf = (component: string, field: string): AnyColumn =>
    bindColumn(layout.components[component].columns.filter((plan) => plan.name === field)[0], buffer, entities);
  const ofLinks = (field: string): AnyColumn => columnOf(linkComponentOf(name), field);
  const among = (kinds: readonly string[]): ((id: number) => boolean) => {
    const byIndex = layout.kinds.map((kind) => kinds.includes(kind.name));
    return (id) => entities.isAlive(id) && byIndex[kindOf(entities, id).index];
  };
  const kind = layout.kinds.filter((each) => each.name === name)[0];
  const [linked, links] = [name, linkComponentOf(name)].map((component) => entities.component(component));
  const relation = new Relation({
    name,
    isExclusive: spec.exclusive,
    begin: kind.begin,
    outgoing: ringsOf(ofLinks, "From", columnOf(name, "$first"), among(spec.from)),
    incoming: ringsOf(ofLinks, "To", columnOf(targetComponentOf(name), "$first"), among(spec.to)),
    isAlive: (id) => entities.isAlive(id),
    spawn(source) {
      const link = entities.spawnHidden(kind);
      memory.core.toggleComponent(linked.address, source, 1);
      return link;
    },
    despawn: (link) => entities.despawn(link),
    write: links.write,
  });
  entities.alias(relation, linked);
  return withMembers(relation, Object.entries(links.columns));
}
