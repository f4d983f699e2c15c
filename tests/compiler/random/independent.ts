// Loops whose passes are independent, which lanes and threads may take, and loops that only look so.

import { cell, condition, constant, number } from "./expressions.ts";
import { countingLoop, entityLoop, listLoop, neighbourLoop } from "./loops.ts";
import { assignment, branch, jump, loopAround, outputs, variable, worldChange } from "./statements.ts";

function reduction(scope, { name }) {
  const term = number(scope, 1);
  return scope.dice.pick([
    `${name} += ${term};`,
    `${name} = Math.fround(${name} + ${term});`,
    `${name} = (${name} + ${term}) | 0;`,
    `${name} ${scope.dice.word("^= |= &=")} ${term};`,
    `${name} = Math.${scope.dice.word("min max")}(${name}, ${term});`,
    `if (${condition(scope, 0)}) ${name}++;`,
    `if (${term} < ${name}) ${name} = ${term};`,
    `if (${condition(scope, 0)}) ${name} = ${term};`,
  ]);
}

function accumulator(scope) {
  const name = scope.fresh("total");
  return { name, source: `let ${name} = ${scope.dice.pick([0, 0, constant(scope)])};` };
}

/** Gathers over others, as a force or a search does. */
function gathering(scope) {
  const { dice } = scope;
  const total = accumulator(scope);
  const head = dice.pick([entityLoop, entityLoop, neighbourLoop, neighbourLoop, countingLoop, listLoop])(scope);
  const [own, other] = [scope.all("row")[0], head.adds.at(-1)];
  const skip =
    other && dice.chance(0.4) ? `if (${own.name} === ${other.name}) ${head.isCallback ? "return" : "continue"};\n` : "";
  const loop = loopAround(scope, head, (inner) => skip + reduction(inner, total));
  scope.variables.push({ name: total.name, type: "number" });
  return `${total.source}\n${loop}\n${cell(scope)} = ${total.name};`;
}

function dependence(scope) {
  const { dice } = scope;
  const own = scope.all("row")[0];
  const { path } = scope.numeric(own.arrays.filter(({ length }) => !length)) ?? { path: "Pos.x" };
  const [here, alias] = [`${path}[${own.name}]`, scope.fresh("alias")];
  const near = `${own.name} ${dice.word("+ - - ^")} ${dice.word("1 1 2 3 4 8")}`;
  const other = dice.pick([
    near,
    near,
    `Body.mate.get(${own.name})`,
    `${own.name} >> 1`,
    "2",
    `${number(scope, 0)} & 7`,
  ]);
  const mayBeSame = `${dice.pick(["tick & 1", condition(scope, 0)])} ? ${path} : ${scope.numeric(scope.lists()).path}`;
  return dice.weighted(
    [3, () => `${here} = (${path}[${other}]${dice.pick(["", " ?? 0"])}) + ${number(scope, 1)};`],
    [3, () => `${path}[${other}] ${dice.word("= +=")} ${here} - ${number(scope, 0)};`],
    [1, () => `const ${alias} = ${path}.subarray(${dice.between(1, 4)});\n${alias}[${own.name}] = ${here} + 1;`],
    [1, () => `const ${alias} = ${mayBeSame};\n${here} += ${alias}[${other}] ?? 1;`],
    [1, () => `${here} = Totals.${dice.word("single double whole")} += ${number(scope, 0)};`],
    [2, () => `if (${condition(scope, 0)}) ${jump(scope)}`],
    [3, () => `if (${condition(scope, 0)}) {\n${worldChange(scope.inner())}\n}`],
  );
}

/** What a stencil asks near the ends of its list. */
function edge({ dice }, { name, end }) {
  const shifted = (base) => `(${base} ${dice.word("+ -")} ${dice.word("0 1 1 2 5 9 17")})`;
  const sides = [shifted(dice.pick([name, name, `${name} + ${end}`])), shifted(dice.pick([0, end]))];
  return dice.weighted(
    [4, () => `(${(dice.chance(0.5) ? sides : sides.reverse()).join(` ${dice.word("< <= > >= === !==")} `)} ? 3 : 7)`],
    [1, () => `(${sides.map((side) => `${side} >>> 0`).join(" < ")} ? 3 : 7)`],
    [2, () => `${sides[0]} % ${dice.pick([end, end, shifted(end)])}`],
    [2, () => `Math.${dice.word("min max")}(${sides.join(", ")})`],
  );
}

function step(scope, totals, depth) {
  const { dice } = scope;
  const changing = scope.all("number").filter(({ isMutable }) => isMutable);
  const listed = scope.all("row").find(({ end }) => end);
  return dice.weighted(
    [listed !== undefined && 4, () => `${cell(scope)} += ${edge(scope, listed)};`],
    [5, () => assignment(scope, cell(scope))],
    [2, () => variable(scope)],
    [changing.length > 0 && 3, () => assignment(scope, dice.pick(changing).name)],
    [totals.length > 0 && 4, () => reduction(scope, dice.pick(totals))],
    [depth > 0 && 2.5, () => branch(scope, (inner) => step(inner, totals, depth - 1))],
    [scope.isInLoop && 0.7, () => `if (${condition(scope, 0)}) continue;`],
    [depth > 1 && 1.2, () => gathering(scope)],
  );
}

export function plainSystem(scope, head, isDependent) {
  const { dice } = scope;
  const totals = dice.chance(0.3) ? dice.several(1, 2, () => accumulator(scope)) : [];
  const before = dice.chance(0.3) ? variable(scope, false, number(scope, 1)) : "";
  const loop = loopAround(scope, head, (inner) => {
    const count = dice.between(1, 2);
    const odd = isDependent ? dice.between(0, count) : -1;
    const steps = dice.several(count + 1, count + 1, (at) => {
      if (at === odd) return dependence(inner);
      return at === count ? assignment(inner, cell(inner)) : step(inner, totals, 2);
    });
    const unused = totals.filter(({ name }) => !steps.join().includes(name));
    return [...steps, ...unused.map((total) => reduction(inner, total))].join("\n");
  });
  const kept = outputs(scope.inner({ variables: totals.map(({ name }) => ({ name, type: "number" })) }), 0);
  const after = dice.chance(0.1) ? `if (${condition(scope, 0)}) throw new Error("late");` : "";
  return [...totals.map(({ source }) => source), before, loop, kept, after].join("\n");
}
