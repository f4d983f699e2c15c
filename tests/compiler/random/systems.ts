// Whole systems, and the module that holds them.

import { Dice } from "./dice.ts";
import { condition, number } from "./expressions.ts";
import { plainSystem } from "./independent.ts";
import { entityLoop, listLoop, rangeLoop, tableLoop } from "./loops.ts";
import { randomSchema, schemaSource } from "./schema.ts";
import { Scope } from "./scope.ts";
import { block, declaration, loopAround, narrowing, output, outputs, variable } from "./statements.ts";

// prettier-ignore
const MEMBERS = [
  "Pos", "Body", "C0", "C1", "C2", "Tag", "Totals", "Misc", "Lists", "Out", "tick", "dt", "time", "players", "settings",
  "assets", "inputs", "rng", "events", "commands", "grids", "scratch", "kinds", "stamps", "query", "spawn", "trySpawn",
  "despawn", "isAlive", "hasComponent", "addComponent", "removeComponent", "presence", "first",
];

const PLAIN_LOOPS = [entityLoop, entityLoop, entityLoop, entityLoop, listLoop, listLoop, tableLoop];

/** The system that builds the grid and emits events, before the chosen one. */
export const FIRST_RANDOM_STEP = 1;

function variedBody(scope, depth) {
  const { dice } = scope;
  const from = scope.variables.length;
  const start = dice.chance(0.5) ? declaration(scope) : variable(scope, true);
  return [start, block(scope, dice.between(1, 3), depth), outputs(scope, from)].join("\n");
}

function variedSystem(scope) {
  const { dice } = scope;
  if (dice.chance(0.3)) return variedBody(scope, 2);
  const start = dice.weighted([1, () => ""], [1, () => variable(scope, true)], [2, () => declaration(scope)]);
  const loop = loopAround(scope, dice.pick([entityLoop, entityLoop, listLoop])(scope), (inner) => variedBody(inner, 1));
  const after = dice.chance(0.15) ? `if (${condition(scope, 0)}) throw new Error("late");` : "";
  return [start, loop, outputs(scope, 0), after].join("\n");
}

/** Much arithmetic on a few values, since a use must meet just the right range to show a fault. */
function arithmeticSystem(scope) {
  const { dice } = scope;
  const lists = dice.several(2, 3, () => scope.numeric(scope.lists()));
  const inner = scope.inner({ hasWorld: false, variables: [] });
  const lines = lists.map(({ path, length }) =>
    variable(inner, false, `${path}[${length === 5 ? "i & 3" : length === 37 ? "i" : "i & 15"}]`),
  );
  const world = () => inner.inner({ hasWorld: true }, { name: "i", type: "row", arrays: [] });
  const sinks = ["$&", "$&", "$&", "$& | 0", "$& >>> 0", "Math.fround($&)", "1 / $&", "Lists.l2[$&]"];
  for (let count = dice.between(3, 5); count > 0; count--) {
    const value = number(inner, dice.between(1, 3));
    const kept = () => output(world(), value.replace(/.+/s, dice.pick(sinks)));
    const tested = () => narrowing(inner, (each) => output(world(), each));
    lines.push(dice.weighted([3, kept], [1, () => variable(inner, false, value)], [1, tested]));
  }
  return `for (let i = 0; i < 32; i++) {\n${lines.join("\n")}\n${output(world(), number(inner))}\n}`;
}

/** A system's `source` is a function's body, which returns its `run`. */
function randomSystem(dice, schema, name) {
  const scope = new Scope(dice, schema);
  const shape = dice.word(
    "varied varied varied arithmetic arithmetic independent independent independent dependent dependent",
  );
  scope.isPlain = shape.endsWith("dependent");
  const over = scope.isPlain && dice.chance(0.25) ? dice.pick([...schema.kinds, { name: "near" }]).name : undefined;
  const head = () => (over ? rangeLoop(scope, over) : dice.pick(PLAIN_LOOPS)(scope));
  const body = scope.isPlain
    ? plainSystem(scope, head(), shape === "dependent")
    : (shape === "varied" ? variedSystem : arithmeticSystem)(scope);
  const members = MEMBERS.filter((member) => new RegExp(`\\b${member}\\b`).test(body));
  const run = `return ({ ${members.join(", ")} }${over ? ", begin, end" : ""}) => {\n${body}\n};`;
  return { name, shape, over, source: [...scope.shared.outside, run].join("\n").replace(/\n+/g, "\n") };
}

/** A system depends on the seed and its own number, and not on how many there are. */
export function randomProgram(seed, count) {
  const schema = randomSchema(new Dice(seed));
  const systems = Array.from({ length: count }, (_, at) => randomSystem(new Dice(seed, at), schema, `system${at}`));
  return { seed, schema, systems };
}

export function moduleSource({ schema, systems }) {
  const entries = systems.map(
    ({ name, over, source }, at) =>
      `{ name: "${name}", ${over ? `over: "${over}", ` : ""}when: ({ Chosen }) => Chosen.system === ${at}, run: (() => {\n${source}\n})() },`,
  );
  return `import { defineSimulation, Not, Or, t } from "retick";
import * as math from "retick/math";

export default defineSimulation({
  id: "random",
  ${schemaSource(schema)}
  systems: [
    function prepare({ grids, events, tick }) {
      grids.near.rebuild();
      for (let row = 0; row < 3; row++) events.e0.add();
      ${schema.events[0].fields
        .filter(({ type }) => /^[iuf](8|16|32)|f64/.test(type))
        .map(({ name }) => `events.e0.${name}[1] = 1.5 - tick;`)
        .join(" ")}
    },
${entries.join("\n")}
  ],
});
`;
}
