// Objects that have more than one name, or outlive the pass that made them. Each gives statements, as source.

import { condition, index, key, number } from "./expressions.ts";

export const pair = (scope) => `{ x: ${number(scope, 1)}, y: ${number(scope, 0)} }`;
const anObject = (scope) => (scope.has("object") && scope.dice.chance(0.5) ? scope.some("object").name : pair(scope));

function instance(scope) {
  const name = scope.fresh("Point");
  const members = ["this.x", "this.y"].map((each) => ({ name: each, type: "number", isMutable: true }));
  const inside = scope.inner({ hasWorld: false, variables: members });
  const given = inside.inner({}, { name: "a", type: "number" }, { name: "b", type: "number" });
  scope.shared.outside.push(`class ${name} {
constructor(a, b) { this.x = a; this.y = b; }
get size() { return ${number(inside, 1)}; }
move(a, b) { this.x = ${number(given, 1)}; return ${number(given, 1)}; }
}`);
  const value = `new ${name}(${number(scope, 0)}, ${number(scope, 0)})`;
  const own = scope.fresh("point");
  scope.variables.push({ name: `${own}.size`, type: "number" }, { name: `${own}.move`, type: "function" });
  return `const ${own} = ${value};\nlet ${scope.declare("object")} = ${own};`;
}

/** A module's own working memory, which is written before it is read. */
function buffer(scope) {
  const name = scope.fresh("BUFFER");
  const isList = scope.dice.chance(0.5);
  const [x, y] = [number(scope, 1), number(scope, 0)];
  const type = scope.dice.word("Float32Array Int32Array Float64Array");
  scope.shared.outside.push(`const ${name} = ${isList ? `new ${type}(2)` : "{ x: 0, y: 0 }"};`);
  const parts = isList ? [`${name}[0]`, `${name}[1]`] : [`${name}.x`, `${name}.y`];
  scope.variables.push(...parts.map((each) => ({ name: each, type: "number", isMutable: true })));
  return `${parts[0]} = ${x};\n${parts[1]} = ${y};`;
}

function counter(scope) {
  const inside = scope.inner({}, ...["a", "b", "kept"].map((name) => ({ name, type: "number" })));
  const make = () => `((kept) => (a, b) => (kept = ${number(inside, 1)}))(${number(scope, 0)})`;
  const value = scope.dice.chance(0.5)
    ? make()
    : `${condition(scope, 0)} ? ${make()} : ${scope.dice.pick([make(), "Math.max"])}`;
  return `const ${scope.declare("function")} = ${value};`;
}

export function objectDeclaration(scope) {
  const { dice } = scope;
  const bind = (word, type, value, details) => `${word} ${scope.declare(type, details)} = ${value};`;
  const column = () => dice.pick([scope.numeric(scope.lists()).path, "Pos.x", "Pos.y", "Body.hits"]);
  return dice.weighted(
    [2, () => bind("let", "object", pair(scope))],
    [1, () => bind("let", "object", `[${pair(scope)}, ${anObject(scope)}][${number(scope, 0)} & 1]`)],
    [0.3, () => bind("let", "object", `math.normalize(${number(scope, 0)}, ${number(scope, 0)})`)],
    [2, () => bind("const", "records", `[${dice.several(0, 2, () => anObject(scope)).join(", ")}]`)],
    [0.6, () => bind("const", "directory", "new Map()")],
    [
      scope.hasWorld && 0.7,
      () => bind("const", "list", `${condition(scope, 0)} ? ${column()} : ${column()}`, { isFixed: true }),
    ],
    [0.7, () => instance(scope)],
    [!scope.returnsNumber && 0.6, () => buffer(scope)],
    [0.7, () => counter(scope)],
  );
}

export function objectChange(scope) {
  const { dice } = scope;
  const [object, records, directory] = ["object", "records", "directory"].map((type) => scope.some(type)?.name);
  const take = (source) => {
    const value = `${source} ?? ${anObject(scope)}`;
    const name = object && dice.chance(0.5) ? object : `let ${scope.declare("object")}`;
    return `${name} = ${value};\n${name.replace("let ", "")}.x += ${number(scope, 0)};`;
  };
  return dice.weighted(
    [object && 2, () => `${object}.${dice.word("x y")} ${dice.word("= += *= ^=")} ${number(scope)};`],
    [object && 1.5, () => `${object} = ${dice.pick([anObject(scope), `{ ...${object}, y: ${number(scope, 0)} }`])};`],
    [object && 0.5, () => `[${object}.x, ${object}.y] = [${object}.y, ${number(scope, 1)}];`],
    [records && 4, () => `${records}.push(${anObject(scope)});`],
    [records && 2, () => take(`${records}[${index(scope, `${records}.length`)}]`)],
    [records && 1, () => take(`${records}.${dice.pick(["pop()", `find(({ x }) => x > ${number(scope, 0)})`])}`)],
    [records && 0.4, () => `${records}.sort((a, b) => (a.x & 3) - (b.x & 3));`],
    [directory && 3, () => `${directory}.set(${key(scope)}, ${anObject(scope)});`],
    [directory && 3, () => take(`${directory}.get(${key(scope)})`)],
  );
}
