import { createChanged, createQuery, createWorld, getStore, relation, trait, type Entity } from "koota";
import { chosen, FAMILY, WATCHED, type Library } from "./work.ts";

export const library: Library = {
  relations() {
    const [world, Worth, ChildOf] = [createWorld(), trait({ value: 0 }), relation({ exclusive: true })];
    const make = (length: number): Entity[] => Array.from({ length }, (_, value) => world.spawn(Worth({ value })));
    const [parents, children] = [make(FAMILY.parents), make(FAMILY.children)];
    children.forEach((child, made) => child.add(ChildOf(parents[made % parents.length])));
    const { value } = getStore(world, Worth);
    let [tick, sum] = [0, 0];
    return {
      step(): void {
        tick++;
        for (let nth = 0; nth < FAMILY.moved; nth++)
          children[chosen(tick, nth, children.length)].add(ChildOf(parents[(tick + nth) % parents.length]));
        for (const parent of parents)
          for (const child of world.query(ChildOf(parent))) sum += value[child.id()] ^ value[parent.id()];
        for (const child of children) sum += value[(child.targetFor(ChildOf) as Entity).id()];
      },
      sum: () => sum,
    };
  },
  changes(changed) {
    const [world, Worth] = [createWorld(), trait({ value: 0 })];
    const things = Array.from({ length: WATCHED }, () => world.spawn(Worth));
    const [{ value }, matching] = [getStore(world, Worth), createQuery(createChanged()(Worth))];
    world.query(matching);
    let [tick, sum] = [0, 0];
    return {
      step(): void {
        tick++;
        for (let nth = 0; nth < changed; nth++) {
          const thing = things[chosen(tick, nth, WATCHED)];
          value[thing.id()] = tick;
          thing.changed(Worth);
        }
        for (const thing of world.query(matching)) if (tick > 1) sum += value[thing.id()];
      },
      sum: () => sum,
    };
  },
};
