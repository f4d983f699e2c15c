import {
  addComponent,
  addEntity,
  createRelation,
  createWorld,
  getRelationTargets,
  observe,
  onSet,
  query,
  setComponent,
} from "bitecs";
import { chosen, FAMILY, WATCHED, type Library } from "./work.ts";

export const library: Library = {
  relations() {
    const [world, ChildOf] = [createWorld(), createRelation({ exclusive: true })];
    const value = new Int32Array(FAMILY.parents + FAMILY.children + 1);
    const make = (length: number): number[] =>
      Array.from({ length }, (_, made) => {
        const id = addEntity(world);
        value[id] = made;
        return id;
      });
    const [parents, children] = [make(FAMILY.parents), make(FAMILY.children)];
    children.forEach((child, made) => addComponent(world, child, ChildOf(parents[made % parents.length])));
    let [tick, sum] = [0, 0];
    return {
      step(): void {
        tick++;
        for (let nth = 0; nth < FAMILY.moved; nth++)
          addComponent(
            world,
            children[chosen(tick, nth, children.length)],
            ChildOf(parents[(tick + nth) % parents.length]),
          );
        for (const parent of parents)
          for (const child of query(world, [ChildOf(parent)])) sum += value[child] ^ value[parent];
        for (const child of children) sum += value[getRelationTargets(world, child, ChildOf)[0]];
      },
      sum: () => sum,
    };
  },
  // It has no changed query. Its manual collects the entities from an observer.
  changes(changed) {
    const [world, Worth] = [createWorld(), { value: new Int32Array(WATCHED + 1) }];
    const things = Array.from({ length: WATCHED }, () => addEntity(world));
    for (const id of things) addComponent(world, id, Worth);
    const waiting: number[] = [];
    observe(world, onSet(Worth), (id: number, value: number) => {
      Worth.value[id] = value;
      waiting.push(id);
    });
    let [tick, sum] = [0, 0];
    return {
      step(): void {
        tick++;
        for (let nth = 0; nth < changed; nth++) setComponent(world, things[chosen(tick, nth, WATCHED)], Worth, tick);
        if (tick > 1) for (const id of waiting) sum += Worth.value[id];
        waiting.length = 0;
      },
      sum: () => sum,
    };
  },
};
