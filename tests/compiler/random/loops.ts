// The heads of loops. Each gives its text around a body, and the variables that the body may use. Every one ends.

import { condition, constant, few, number } from "./expressions.ts";
import { literal, wholeEdge } from "./values.ts";

const around =
  (before, after = "}") =>
  (body) =>
    `${before}\n${body}\n${after}`;

export function queryOf({ dice, schema }) {
  const [name, other] = [dice.word("Pos Body Body C0 C1 C2"), dice.word("Pos Body C0 C1 C2")];
  const kind = dice.pick(schema.kinds);
  return dice.weighted(
    [4, () => ({ source: "query([Pos, Body])", holds: ["Pos", "Body"] })],
    [3, () => ({ source: `query([${name}, ${other}])`, holds: [name, other] })],
    [3, () => ({ source: `query(["${kind.name}"])`, holds: kind.has })],
    [
      2,
      () => ({
        source: `query([${name}, ${dice.pick(["Tag", "Not(Tag)", `Not(${other})`, `Or(Tag, ${other})`])}])`,
        holds: [name],
      }),
    ],
  );
}

const entityRow = (scope, holds) => ({
  name: scope.fresh("id"),
  type: "row",
  isEntity: true,
  arrays: scope.columns(holds),
});

/** Dead slots are passed over, or now and then worked on like the rest. */
function slots(scope, kind, [begin, end]) {
  const id = entityRow(scope, kind.has);
  const { name } = id;
  const skip = scope.dice.pick([`if (stamps[${name}] === 0) continue;`, `if (!isAlive(${name})) continue;`, ""]);
  return { adds: [id], wrap: around(`for (let ${name} = ${begin}; ${name} < ${end}; ${name}++) {\n${skip}`) };
}

function ranks(scope, begin, end) {
  const arrays = ["x", "y"].map((axis) => ({ path: `grids.near.${axis}`, type: "f32" }));
  const [rank, id] = [scope.fresh("rank"), entityRow(scope, scope.schema.kinds[0].has)];
  const head = `for (let ${rank} = ${begin}; ${rank} < ${end}; ${rank}++) {\nconst ${id.name} = grids.near.ids[${rank}];`;
  return {
    adds: [...arrays.map(({ path }) => ({ name: `${path}[${rank}]`, type: "number" })), id],
    wrap: around(head),
  };
}

/** Over the range that the system's `over` names. */
export function rangeLoop(scope, over) {
  const kind = scope.schema.kinds.find(({ name }) => name === over);
  return kind ? slots(scope, kind, ["begin", "end"]) : ranks(scope, "begin", "end");
}

export function entityLoop(scope) {
  const { dice, schema } = scope;
  const { source, holds } = queryOf(scope);
  const id = entityRow(scope, holds);
  const [list, at, kind] = [scope.fresh("ids"), scope.fresh("i"), dice.pick(schema.kinds)];
  const indexed = `for (let ${list} = ${source}, ${at} = 0; ${at} < ${list}.length; ${at}++) {\nconst ${id.name} = ${list}[${at}];`;
  return dice.weighted(
    [8, () => ({ adds: [id], wrap: around(`for (const ${id.name} of ${source}) {`) })],
    [1, () => ({ adds: [id], isCallback: true, wrap: around(`${source}.forEach((${id.name}) => {`, "});") })],
    [1.5, () => ({ adds: [id], wrap: around(indexed) })],
    [3, () => slots(scope, kind, [`kinds.${kind.name}.begin`, `kinds.${kind.name}.end`])],
  );
}

export function listLoop(scope) {
  const { dice } = scope;
  const lead = scope.numeric(scope.lists());
  const alike = scope.lists().filter(({ length }) => length === lead.length || dice.chance(0.1));
  const [name, length] = [scope.fresh("i"), `${lead.path}.length`];
  const head = dice.weighted(
    [8, () => `let ${name} = 0; ${name} < ${length}; ${name}++`],
    [2, () => `let ${name} = ${dice.pick([1, 3, few(scope)])}; ${name} < ${length} - ${dice.between(0, 2)}; ${name}++`],
    [1, () => `let ${name} = ${dice.between(-1, 1)}; ${name} <= ${length} - ${dice.between(0, 1)}; ${name}++`],
    [1, () => `let ${name} = ${length} - 1; ${name} >= 0; ${name}--`],
    [1, () => `let ${name} = 0; ${name} < ${length}; ${name} += ${dice.between(2, 4)}`],
  );
  const arrays = alike.map(({ path, type }) => ({ path, type }));
  return { adds: [{ name, type: "row", arrays, end: length }], wrap: around(`for (${head}) {`) };
}

/** A list as a table, line by line. Now and then a line is longer than the width, and runs into the next. */
export function tableLoop(scope) {
  const { dice } = scope;
  const [y, x, at] = [scope.fresh("y"), scope.fresh("x"), scope.fresh("at")];
  const width = dice.pick([2, 4, 5, "settings.sizes.row"]);
  const head = `for (let ${y} = ${dice.word("0 0 1")}; ${y} < ${dice.pick([3, 7, 16, "settings.sizes.list"])}; ${y}++) {
for (let ${x} = ${dice.word("0 0 0 1 -1")}; ${x} ${dice.word("< < < <=")} ${width}${dice.pick(["", "", " - 1", " + 1"])}; ${x}++) {
const ${at} = ${y} * ${width} + ${x};`;
  const arrays = [...scope.lists(), { path: "Out.values", type: "f64" }].map(({ path, type }) => ({ path, type }));
  const adds = [...[y, x].map((name) => ({ name, type: "number" })), { name: at, type: "row", arrays }];
  return { adds, wrap: around(head, "}\n}") };
}

/** The grid is built before every system. */
export function neighbourLoop(scope) {
  const { dice, schema } = scope;
  const own = scope.all("row").find(({ isEntity }) => isEntity)?.name;
  const [x, y] = ["x", "y"].map((axis) => (own ? `Pos.${axis}[${own}]` : number(scope, 0)));
  if (dice.chance(0.6)) {
    const id = entityRow(scope, schema.kinds[0].has);
    const head = `grids.near.forEachWithin(${x}, ${y}, ${dice.pick([4, 9.5, 30, number(scope, 0)])}, (${id.name}) => {`;
    return { adds: [id], isCallback: true, wrap: around(head, "});") };
  }
  const cell = scope.fresh("cell");
  const { adds, wrap } = ranks(scope, `grids.near.starts[${cell}]`, `grids.near.starts[${cell} + 1]`);
  const find = `const ${cell} = grids.near.rowOf(${y}) * grids.near.columns + grids.near.columnOf(${x});`;
  return { adds, before: find, wrap };
}

export function countingLoop(scope) {
  const { dice } = scope;
  const [name, fuel] = [scope.fresh("i"), scope.fresh("fuel")];
  const edge = Math.max(-(2 ** 33), Math.min(2 ** 33, wholeEdge(dice)));
  const [below, above] = [literal(edge - dice.between(1, 5)), literal(edge + dice.between(0, 1))];
  const counter = { name, type: "number" };
  const counted = (head, type = "number") => ({ adds: [{ name, type }], wrap: around(`for (${head}) {`) });
  const next = () => number(scope.inner({}, counter), 1);
  const fuelled = (before, after) => ({ adds: [], before: `let ${fuel} = 0;`, wrap: around(before, after) });
  return dice.weighted(
    [
      4,
      () =>
        counted(
          `let ${name} = 0; ${name} ${dice.word("< <=")} ${dice.pick([2, 4, 9, few(scope), few(scope)])}; ${name}++`,
          "row",
        ),
    ],
    [1, () => counted(`let ${name} = ${few(scope)}; ${name}-- > 0; `, "row")],
    [1, () => counted(`let ${name} = -1; ${name} <= 1; ${name}++`, "row")],
    [
      1,
      () =>
        counted(`let ${name} = ${below}; ${name} ${dice.word("< <=")} ${above}; ${name} += ${dice.word("1 1 2 0.5")}`),
    ],
    [1, () => counted(`let ${name} = ${above}; ${name} ${dice.word("> >=")} ${below}; ${name}--`)],
    [
      2,
      () =>
        counted(
          `let ${name} = ${number(scope, 0)}, ${fuel} = 0; ${fuel} < ${dice.word("3 6 40")}; ${fuel}++, ${name} = ${next()}`,
        ),
    ],
    [1, () => fuelled(`while (${fuel}++ < 6 && ${condition(scope, 0)}) {`)],
    [1, () => fuelled("do {", `} while (${condition(scope, 0)} && ++${fuel} < 5);`)],
    [
      1,
      () => ({
        adds: [counter],
        wrap: around(`for (const ${name} of [${constant(scope)}, ${number(scope, 0)}, ${constant(scope)}]) {`),
      }),
    ],
  );
}

/** The body cannot name what it walks, so that cannot grow for ever. */
export function collectionLoop(scope, { name, type }) {
  const [first, second] = [scope.fresh("n"), scope.fresh("n")];
  const adds = [first, ...(type === "map" ? [second] : [])].map((each) => ({
    name: each,
    type: type === "records" ? "object" : "number",
  }));
  return {
    adds,
    hides: type,
    wrap: around(`for (let ${type === "map" ? `[${first}, ${second}]` : first} of ${name}) {`),
  };
}

export function eventLoop(scope) {
  const [name, { fields }] = [scope.fresh("event"), scope.schema.events[0]];
  const adds = fields
    .filter(({ type }) => /^[iuf](8|16|32)|f64|ref/.test(type))
    .map((field) => ({ name: `${name}.${field.name}`, type: "number" }));
  return { adds, wrap: around(`for (const ${name} of events.e0) {`) };
}
