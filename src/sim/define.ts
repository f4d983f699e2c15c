import { checkSchema } from "../ecs/schema/check-schema.ts";
import type { Fields } from "../ecs/schema/fields.ts";
import type { Groups, SchemaSpec, Shape, StreamsSpec } from "../ecs/schema/schema.ts";
import type { SettingsSpec } from "../ecs/schema/settings.ts";
import { WORLD_MEMBERS } from "../ecs/world.ts";
import { BEHAVIOUR_MEMBERS, checkBehaviour, checkMembers, SCHEMA_MEMBERS } from "./check-definition.ts";
import type { AnyBehaviour, Behaviour, Definition, WorldSchema } from "./definition.ts";

type None = Record<never, never>;

/** Gathers what was inferred from each member of a declaration. */
// prettier-ignore
export interface Inferred<Settings, Asset, Input, Components, Resources, Kind, Streams, Events, Commands, Grid, Scratch, State, Spaces, Relations> {
  settings: Settings; assets: Asset; input: Input; components: Components; resources: Resources; kinds: Kind;
  streams: Streams; events: Events; commands: Commands; grids: Grid; scratch: Scratch; state: State; spaces: Spaces;
  relations: Relations;
}

/**
 * Declares a world apart from its behaviour, so that systems in other files can be typed with `WorldOf`.
 *
 * @example
 * ```ts
 * import { defineSchema, defineSimulation, t, type WorldOf } from "retick";
 *
 * const schema = defineSchema({ resources: { Score: { points: t.u32 } } });
 * function earn({ Score }: WorldOf<typeof schema>): void {
 *   Score.points++;
 * }
 * export default defineSimulation(schema, { id: "idle", systems: [earn] });
 * ```
 */
// prettier-ignore
export function defineSchema<
  Settings extends SettingsSpec = None, Asset extends string = never, Input extends Fields = None,
  Components extends Groups = None, Resources extends Groups = None, Kind extends string = never,
  const Streams extends StreamsSpec = None, Events extends object = None, Commands extends object = None,
  Grid extends string = never, Scratch extends Fields = None, State extends object = None, Spaces extends object = None,
  Relations extends object = None,
>(
  spec: SchemaSpec<Settings, Asset, Input, Components, Resources, Kind, Streams, Events, Commands, Grid, Scratch, State, Spaces, Relations>,
): WorldSchema<Inferred<Settings, Asset, Input, Components, Resources, Kind, Streams, Events, Commands, Grid, Scratch, State, Spaces, Relations>> {
  checkMembers(spec, SCHEMA_MEMBERS);
  return { schema: checkSchema(spec as SchemaSpec, WORLD_MEMBERS) };
}

/**
 * Declares a simulation. An unsound declaration is a `RetickError` with the code `definition`.
 *
 * @example
 * ```ts
 * import { defineSimulation, t } from "retick";
 *
 * export default defineSimulation({
 *   id: "walker",
 *   input: { dx: t.axis },
 *   components: { Position: { x: t.f32 } },
 *   kinds: { walker: { capacity: 1, has: ["Position"] } },
 *   setup: ({ spawn }) => void spawn("walker"),
 *   systems: [
 *     function walk({ query, Position, inputs, dt }) {
 *       for (const id of query([Position])) Position.x[id] += inputs[0].dx * dt;
 *     },
 *   ],
 *   done: ({ tick }) => tick >= 600,
 * });
 * ```
 */
// prettier-ignore
export function defineSimulation<
  Settings extends SettingsSpec = None, Asset extends string = never, Input extends Fields = None,
  Components extends Groups = None, Resources extends Groups = None, Kind extends string = never,
  const Streams extends StreamsSpec = None, Events extends object = None, Commands extends object = None,
  Grid extends string = never, Scratch extends Fields = None, State extends object = None,
  Actions extends object = None, Result = undefined, Spaces extends object = None,
  Relations extends object = None,
>(
  spec: SchemaSpec<Settings, Asset, Input, Components, Resources, Kind, Streams, Events, Commands, Grid, Scratch, State, Spaces, Relations> &
    Behaviour<NoInfer<Inferred<Settings, Asset, Input, Components, Resources, Kind, Streams, Events, Commands, Grid, Scratch, State, Spaces, Relations>>, Actions, Result>,
): Definition<Inferred<Settings, Asset, Input, Components, Resources, Kind, Streams, Events, Commands, Grid, Scratch, State, Spaces, Relations> & { actions: Actions; result: Result }>;
/** Gives a schema from `defineSchema` its behaviour. */
export function defineSimulation<S extends Shape, Actions extends object = None, Result = undefined>(
  schema: WorldSchema<S>,
  behaviour: Behaviour<NoInfer<S>, Actions, Result>,
): Definition<S & { actions: Actions; result: Result }>;
export function defineSimulation(first: object, behaviour?: object): object {
  checkMembers(behaviour ?? first, behaviour ? BEHAVIOUR_MEMBERS : [...SCHEMA_MEMBERS, ...BEHAVIOUR_MEMBERS]);
  const schema = behaviour ? (first as WorldSchema).schema : checkSchema(first, WORLD_MEMBERS);
  return checkBehaviour(schema, (behaviour ?? first) as AnyBehaviour);
}
