import { ALLOWED, checkFields, checkNames, refuse } from "../ecs/schema/check-fields.ts";
import { checkHash, checkKindCount } from "../ecs/schema/check-schema.ts";
import { withWatch } from "../ecs/schema/hidden.ts";
import { MAX_PAYLOAD_BYTES, Payload } from "../ecs/schema/payload.ts";
import type { Schema, SchemaSpec, Shape } from "../ecs/schema/schema.ts";
import { RetickError, show, unknownName } from "../errors.ts";
import type { AnyBehaviour, CheckedSystem, Definition, System, SystemSpec } from "./definition.ts";

const MAX_PLAYERS = 64;

// prettier-ignore
export const SCHEMA_MEMBERS = [
  "settings", "assets", "input", "components", "resources", "kinds", "streams", "events", "commands", "grids",
  "scratch", "state", "constants", "spaces", "relations", "hash",
] satisfies (keyof SchemaSpec)[];

// prettier-ignore
export const BEHAVIOUR_MEMBERS = [
  "id", "rules", "tickRate", "players", "actions", "setup", "systems", "done", "result", "bot", "wasm", "older",
  "hash", "migrations", "observationSize", "observe", "measures",
] satisfies (keyof AnyBehaviour)[];

const SYSTEM_MEMBERS = [
  "name",
  "phase",
  "run",
  "kernel",
  "over",
  "parallel",
  "when",
  "watch",
] satisfies (keyof SystemSpec<Shape>)[];

/** Catches a misspelt member where no type checker ran. */
export function checkMembers(spec: object, known: readonly string[]): void {
  for (const name of Object.keys(spec)) if (!known.includes(name)) refuse(unknownName("member", name, known));
}

function checkSystem(schema: Schema, system: System<Shape>, index: number): CheckedSystem {
  const spec = typeof system === "function" ? { name: system.name || `system${index}`, run: system } : system;
  if (typeof spec?.run !== "function" || typeof spec.name !== "string") {
    refuse(`System ${index} must be a function, or an object with a name and a run function.`);
  }
  checkMembers(spec, SYSTEM_MEMBERS);
  if (Symbol.toStringTag in spec.run) {
    refuse(
      `The system "${spec.name}" is async or a generator. A tick runs to its end at once: make it a plain function.`,
    );
  }
  const { name, phase = name, run, kernel, over, parallel = false, when } = spec as SystemSpec<Shape>;
  const ranges = [...Object.keys(schema.kinds), ...Object.keys(schema.grids)];
  if (over !== undefined && !ranges.includes(over)) {
    refuse(`In the system "${name}": ${unknownName("kind or grid", over, ranges)}`);
  }
  if (parallel && over === undefined) refuse(`The parallel system "${name}" needs \`over\`: the range to split.`);
  const { watch = [] } = spec as SystemSpec<Shape>;
  if (!Array.isArray(watch)) refuse(`In the system "${name}": watch must be a list of components' names.`);
  checkNames(`watch of "${name}"`, watch);
  return { name, phase, run, kernel: kernel === true ? name : kernel, over, parallel, when, watch };
}

export function isDefinition(value: unknown): value is Definition {
  return typeof value === "object" && value !== null && "schema" in value && "behaviour" in value;
}

function checkVersions({ id, rules = 1, older = [], migrations = {} }: AnyBehaviour): void {
  if (!Array.isArray(older) || !older.every(isDefinition)) refuse("`older` must list what `defineSimulation` returns.");
  for (const [index, earlier] of older.entries()) {
    if (earlier.id !== id) refuse(`The older rules of "${id}" must have its id, not "${earlier.id}".`);
    if (earlier.rules >= rules || older.findIndex((other) => other.rules === earlier.rules) !== index) {
      refuse(`Each of the older rules needs its own version below ${rules}, not ${earlier.rules}.`);
    }
  }
  for (const [version, migration] of Object.entries(migrations)) {
    if (/^\d+$/.test(version) && Number(version) < rules && typeof migration === "function") continue;
    refuse(
      `The migration ${show(version)} must be a function, under the rules version below ${rules} that it starts from.`,
    );
  }
}

export function checkBehaviour(declared: Schema, behaviour: AnyBehaviour): Definition {
  const { id, rules = 1, tickRate = 60, players: { min = 1, max = MAX_PLAYERS } = {}, actions = {} } = behaviour;
  if (typeof id !== "string" || !/^[\w.@/-]{1,100}$/.test(id)) {
    refuse(`A simulation needs an id of up to 100 letters, digits and the signs _ . @ / -, not ${show(id)}.`);
  }
  if (!Number.isInteger(rules) || rules < 0 || rules > 0xffffffff) {
    refuse(`The rules version must be a whole number, 0 or more, not ${show(rules)}.`);
  }
  if (!(tickRate > 0 && tickRate < Infinity)) refuse(`The tick rate must be above 0, not ${show(tickRate)}.`);
  const { players = {} } = behaviour;
  if (typeof players !== "object")
    refuse(`\`players\` must be an object such as { min: 2, max: 4 }, not ${show(players)}.`);
  checkMembers(players, ["min", "max"]);
  if (!(Number.isInteger(min) && Number.isInteger(max) && 0 <= min && min <= max && max <= MAX_PLAYERS)) {
    refuse(`The players' min and max must be whole numbers, in order, from 0 to ${MAX_PLAYERS}.`);
  }
  checkVersions(behaviour);
  if ((typeof behaviour.observe === "function") !== (behaviour.observationSize !== undefined))
    refuse("An `observe` function and an `observationSize` go together: give both, or neither.");
  const { measures = {} } = behaviour;
  if (typeof measures !== "object" || Object.values(measures).some((read) => typeof read !== "function"))
    refuse("`measures` must be { name: (world) => number }.");
  checkNames("measure", Object.keys(measures));
  checkNames("action", Object.keys(actions));
  for (const [type, { payload = {}, apply }] of Object.entries(actions)) {
    if (typeof apply !== "function") refuse(`The action "${type}" needs an apply function.`);
    checkFields(type, payload, ALLOWED.payload);
    const { bytes } = new Payload(payload);
    if (bytes > MAX_PAYLOAD_BYTES)
      refuse(`The action "${type}" may take ${bytes} bytes, and an action has at most ${MAX_PAYLOAD_BYTES}.`);
  }
  if (!Array.isArray(behaviour.systems)) refuse("A simulation needs `systems`: a list, in the order they run.");
  const systems = behaviour.systems.map((system: System<Shape>, index) => checkSystem(declared, system, index));
  checkNames(
    "system",
    systems.map(({ name }) => name),
  );
  const watches = systems.flatMap(({ name, watch }) => watch.map((component) => ({ system: name, component })));
  const hash = checkHash(behaviour.hash ?? declared.hash);
  const schema = checkKindCount(watches.reduce(withWatch, hash === declared.hash ? declared : { ...declared, hash }));
  return { id, rules, tickRate, players: { min, max }, schema, systems, behaviour, engine: RetickError };
}
