// Shows a simulation's own code a world in which some members are watched.

import { mapValues, type Shape } from "../ecs/schema/schema.ts";
import type { World } from "../ecs/world.ts";
import type { Definition } from "../sim/definition.ts";
import { Simulation } from "../sim/simulation.ts";

/** An object like `target`, but for some members. */
export function overlay<Target extends object>(target: Target, members: object): Target {
  const inherited = Object.getPrototypeOf(target) === Object.prototype ? {} : Object.getPrototypeOf(target);
  const view = {};
  for (const name of new Set([target, inherited].flatMap((owner) => Object.getOwnPropertyNames(owner)))) {
    const get = (): unknown => {
      const value = Reflect.get(Object.hasOwn(members, name) ? members : target, name);
      return typeof value === "function" && Object.hasOwn(inherited, name) ? value.bind(target) : value;
    };
    const set = (value: unknown): void =>
      void Reflect.set(Object.hasOwn(members, name) ? members : target, name, value);
    Object.defineProperty(view, name, { get, set, enumerable: Object.hasOwn(target, name) });
  }
  return view as Target;
}

/** A typed array that tells of each access by index. Its methods work on the array itself, unseen. */
export function watchElements<Items extends object>(
  items: Items,
  tell: (index: number, written?: number | bigint) => void,
): Items {
  return new Proxy(items, {
    get(target, key) {
      const value = Reflect.get(target, key);
      if (typeof value === "function") return key === "constructor" ? value : value.bind(target);
      if (typeof key === "string" && !Number.isNaN(+key)) tell(+key);
      return value;
    },
    set(target, key, value) {
      if (typeof key === "string") tell(+key, value ?? NaN);
      return Reflect.set(target, key, value);
    },
  });
}

/** The same rules, whose setup, systems and actions get `viewOf(world)`. Start it on the `ts` backend. */
export function withView(
  { definition, module, assets }: Simulation,
  viewOf: (world: World<Shape>) => World<Shape>,
): Simulation {
  const shown = <Body>(owner: object, body: Body): Body =>
    typeof body === "function"
      ? (((world: World<Shape>, ...rest: unknown[]) => body.call(owner, viewOf(world), ...rest)) as Body)
      : body;
  const { behaviour } = definition;
  const actions = mapValues(behaviour.actions ?? {}, (spec) => ({
    ...spec,
    check: shown(spec, spec.check),
    apply: shown(spec, spec.apply),
  }));
  const systems = definition.systems.map((system) => ({
    ...system,
    run: shown(system, system.run),
    when: shown(system, system.when),
  }));
  const changed = {
    ...definition,
    systems,
    behaviour: { ...behaviour, actions, setup: shown(behaviour, behaviour.setup) },
  };
  return new Simulation(changed as Definition, module, assets);
}
