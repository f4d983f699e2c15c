// Random statements, as source.

import { big, bigCell, cell, condition, constant, draw, entity, few, index } from "./expressions.ts";
import { key, number, quoted, row, text } from "./expressions.ts";
import { collectionLoop, countingLoop, entityLoop, eventLoop, listLoop, neighbourLoop, queryOf } from "./loops.ts";
import { objectChange, objectDeclaration } from "./objects.ts";

const TYPED = "Float32Array Float64Array Int32Array Uint32Array Int16Array Uint8Array";

export function assignment(scope, target) {
  const { dice, mix } = scope;
  const operator = dice.word(mix === "whole" ? "= = = += += -= *= ^= |= &= >>= >>>= <<= %=" : "= = = += += -= *= /=");
  return dice.chance(0.08) ? `${target}${dice.word("++ --")};` : `${target} ${operator} ${number(scope)};`;
}

/** Keeps a value where nothing is lost of it, and most often where no later pass overwrites it. */
export function output(scope, value) {
  const own = scope.all("row").find(({ arrays }) => arrays);
  const slot = scope.shared.outputs++ % 8;
  return `Out.values[${own ? `(${own.name} + ${slot * 32}) & 255` : slot * 32}] = ${value};`;
}

export function variable(scope, isMutable = scope.dice.chance(0.5), value = number(scope)) {
  return `${isMutable ? "let" : "const"} ${scope.declare("number", { isMutable })} = ${value};`;
}

function callable(scope, isOutside) {
  const { dice } = scope;
  const [name, a, b] = [scope.fresh("helper"), scope.fresh("a"), scope.fresh("b")];
  const place = isOutside ? { hasWorld: false, variables: [] } : {};
  const inner = scope.inner({ ...place, isInLoop: false, labels: [], returnsNumber: true, loopDepth: 2 });
  inner.variables.push(...[a, b].map((each) => ({ name: each, type: "number", isMutable: true })));
  const isRecursive = dice.chance(0.2);
  const end = isRecursive ? `if (depth <= 0) return ${number(inner, 1)};\n` : "";
  const body = block(inner, dice.between(0, 1), 1);
  if (isRecursive) inner.variables.push({ name: `${name}(${number(inner, 1)}, ${a}, depth - 1)`, type: "number" });
  const parameters = `${a}, ${b}${isRecursive ? `, depth = ${b} & 3` : ""}`;
  const head = isOutside ? `function ${name}(${parameters})` : `const ${name} = (${parameters}) =>`;
  const source = `${head} {\n${end}${body}\nreturn ${number(inner, isRecursive ? 1 : 2)};\n}`;
  scope.variables.push({ name, type: "function" });
  if (!isOutside) return `${source};`;
  scope.shared.outside.push(source);
  return output(scope, `${name}(${number(scope, 0)}, ${number(scope, 0)})`);
}

function listSource(scope) {
  const { dice, hasWorld } = scope;
  const items = () => `[${dice.several(1, 4, () => number(scope, 0)).join(", ")}]`;
  const item = scope.inner({}, { name: "item", type: "number" });
  const other = scope.some("list")?.name;
  const typed = (source) => ({ source, isFixed: true });
  return dice.weighted(
    [4, () => ({ source: dice.chance(0.3) ? "[]" : items() })],
    [2, () => typed(`new ${dice.word(TYPED)}(${dice.pick([4, few(scope), items()])})`)],
    [1, () => ({ source: `Array.from({ length: ${few(scope)} }, (_, item) => ${number(item, 1)})` })],
    [hasWorld && 1, () => ({ source: `[...${queryOf(scope).source}]` })],
    [hasWorld && 2, () => typed(`${scope.numeric(scope.lists()).path}.${dice.word("subarray slice")}(${few(scope)})`)],
    [other && 3, () => typed(`${other}.map((item) => ${number(item, 1)})`)],
    [other && 3, () => typed(`${other}.filter((item) => ${condition(item, 0)})`)],
  );
}

export function declaration(scope) {
  const { dice } = scope;
  const bind = (word, type, value, details) => `${word} ${scope.declare(type, details)} = ${value};`;
  const list = () => {
    const { source, isFixed } = listSource(scope);
    return bind("const", "list", source, { isFixed });
  };
  const table = () => {
    const name = scope.fresh("TABLE");
    scope.shared.outside.push(`const ${name} = [${dice.several(4, 6, () => constant(scope)).join(", ")}];`);
    return variable(scope, false, `${name}[${index(scope, `${name}.length`)}]`);
  };
  const unpacked = () => {
    const [first, second] = dice.several(2, 2, () => `[${number(scope, 1)}, ${number(scope, 0)}]`);
    const value = dice.chance(0.5) ? first : `${condition(scope, 0)} ? ${first} : ${second}`;
    return `const [${scope.declare("number")}, ${scope.declare("number")}] = ${value};`;
  };
  return dice.weighted(
    [2, () => bind("let", "flag", condition(scope))],
    [1, () => bind("let", "text", text(scope))],
    [1.2, () => bind("let", "big", `BigInt.asIntN(64, ${big(scope)})`)],
    [0.5, () => bind("const", "map", "new Map()")],
    [0.4, () => bind("const", "set", "new Set()")],
    [2.5, list],
    [5, () => objectDeclaration(scope)],
    [1, table],
    [1, unpacked],
    [scope.hasWorld && !scope.returnsNumber && 3, () => callable(scope, dice.chance(0.5))],
  );
}

function listChange(scope, { name, isFixed }) {
  const { dice } = scope;
  // A write past an array's end would make it sparse, or very long.
  const at = isFixed === true && dice.chance(0.5) ? few(scope) : `${name}.length >> 1`;
  return dice.weighted(
    [3, () => `${name}[${at}] = ${number(scope, 1)};`],
    [!isFixed && 5, () => `${name}.${dice.word("push push push unshift")}(${number(scope, 1)});`],
    [!isFixed && 1, () => variable(scope, false, `${name}.${dice.word("pop shift")}() ?? 0`)],
    [!isFixed && 0.5, () => `${name}.splice(${number(scope, 0)}, 1);`],
    [1, () => `${name}.fill(${number(scope, 0)}, ${number(scope, 0)});`],
    [0.5, () => `${name}.reverse();`],
    [0.3, () => `${name}.sort((a, b) => (a | 0) - (b | 0));`],
  );
}

function localChange(scope) {
  const { dice } = scope;
  const [flag, wide, word, map, set] = "flag big text map set".split(" ").map((type) => scope.some(type)?.name);
  return dice.weighted(
    [flag && 1, () => `${flag} ${dice.word("= ||= &&=")} ${condition(scope, 0)};`],
    [wide && 2, () => `${wide} = BigInt.asIntN(64, ${big(scope)});`],
    [wide && scope.hasWorld && 2, () => `${bigCell(scope)} ${dice.word("= += ^=")} ${big(scope, 1)};`],
    [word && 2, () => `${dice.pick([word, scope.hasWorld ? "Totals.tint" : word])} = ${text(scope)};`],
    [map && 5, () => `${map}.set(${key(scope)}, ${number(scope, 1)});`],
    [set && 5, () => `${set}.add(${key(scope)});`],
    [(map || set) && 1, () => `${map ?? set}.delete(${key(scope)});`],
    [scope.has("list") && 4, () => listChange(scope, scope.some("list"))],
    [["object", "records", "directory"].some((type) => scope.has(type)) && 5, () => objectChange(scope)],
    [0.01, () => variable(scope)],
  );
}

export function worldChange(scope) {
  const { dice, schema } = scope;
  const kind = dice.pick(schema.kinds);
  const [given, optional] = [dice.pick([...kind.has, ...kind.may]), dice.pick(schema.kinds[0].may)];
  const spawned = () =>
    `${dice.word("trySpawn trySpawn spawn")}("${kind.name}", { ${given}: ${row(scope, schema.components[given])} })`;
  const emit = (owner, { name, fields }) => `${owner}.${name}.emit(${row(scope, fields)});`;
  const list = () => scope.numeric(scope.lists()).path;
  return dice.weighted(
    [2, () => `despawn(${entity(scope)});`],
    [2, () => variable(scope, false, spawned())],
    [1.5, () => `addComponent(${entity(scope)}, ${optional}, ${row(scope, schema.components[optional])});`],
    [1.5, () => `removeComponent(${entity(scope)}, ${optional});`],
    [2, () => emit("events", schema.events[1])],
    [1, () => emit("commands", schema.commands[0])],
    [1, () => `Body.mate.set(${entity(scope)}, ${entity(scope)});`],
    [2, () => `${cell(scope)} = ${draw(scope)};`],
    [0.2, () => "grids.near.rebuild();"],
    [0.4, () => `${list()}.fill(${number(scope, 0)}, ${few(scope)});`],
    [0.4, () => `${list()}.copyWithin(${few(scope)}, ${number(scope, 0)});`],
    [0.4, () => `${list()}.set(${list()}.subarray(${few(scope)}, 7), ${dice.pick([0, few(scope)])});`],
  );
}

export function jump(scope) {
  const { dice, labels, isInLoop, returnsNumber } = scope;
  const label = dice.pick(labels);
  return dice.weighted(
    [isInLoop && 5, () => dice.word("break; continue; continue;")],
    [label && 5, () => `${label.isLoop ? dice.word("break continue") : "break"} ${label.name};`],
    [1.5, () => (returnsNumber ? `return ${number(scope, 1)};` : "return;")],
    [1, () => `throw new Error("at " + ${number(scope, 0)});`],
  );
}

/** `fill` writes the body, given its scope. */
export function loopAround(scope, { adds, wrap, isCallback, hides, before = "" }, fill) {
  const label = !isCallback && !scope.isPlain && scope.dice.chance(0.3) && { name: scope.fresh("loop"), isLoop: true };
  const jumps = isCallback
    ? { isInLoop: false, labels: [], returnsNumber: false }
    : { isInLoop: true, labels: [...scope.labels, ...(label ? [label] : [])] };
  const inner = scope.inner({ ...jumps, loopDepth: scope.loopDepth + 1 }, ...adds);
  if (hides) inner.variables = inner.variables.filter(({ type }) => type !== hides && type !== "function");
  return `${before}${label ? `${label.name}: ` : ""}${wrap(fill(inner))}`;
}

function loop(scope, depth) {
  const { dice, hasWorld } = scope;
  const collection = scope.some(dice.word("list list map set records"));
  const head = dice.weighted(
    [5, () => countingLoop(scope)],
    [collection && 8, () => collectionLoop(scope, collection)],
    [hasWorld && (scope.loopDepth === 0 ? 6 : 1), () => entityLoop(scope)],
    [hasWorld && 1.5, () => listLoop(scope)],
    [hasWorld && 0.5, () => neighbourLoop(scope)],
    [hasWorld && 0.5, () => eventLoop(scope)],
  );
  return loopAround(scope, head, (inner) => block(inner, dice.between(1, 2), depth - 1));
}

function switchOn(scope, depth) {
  const { dice } = scope;
  const isText = scope.has("text") && dice.chance(0.7);
  const heads = dice.several(2, 3, (at) => `case ${isText ? quoted(scope) : dice.pick([at, at, constant(scope)])}`);
  if (dice.chance(0.6)) heads.splice(dice.between(0, heads.length), 0, "default");
  const cases = heads.map(
    (head) => `${head}: {\n${block(scope.inner(), 1, depth - 2)}\n}${dice.chance(0.7) ? " break;" : ""}`,
  );
  return `switch (${isText ? text(scope) : key(scope)}) {\n${cases.join("\n")}\n}`;
}

export function branch(scope, fill) {
  const otherwise = scope.dice.chance(0.4) ? ` else {\n${fill(scope.inner())}\n}` : "";
  return `if (${condition(scope)}) {\n${fill(scope.inner())}\n}${otherwise}`;
}

/** Tests a variable and then uses it, so that what the test teaches about its range matters. */
export function narrowing(scope, keep) {
  const { dice } = scope;
  const start = variable(scope, false, number(scope, 1));
  const tested = scope.variables.at(-1);
  const test = () =>
    `${tested.name} ${dice.word("< <= > >= === !==")} ${dice.chance(0.7) ? constant(scope) : number(scope, 0)}`;
  const use = () => keep(number(scope.inner({ hasWorld: false, variables: [tested] })));
  const tests = dice.several(1, 2, test).join(dice.pick([" && ", " || "]));
  return `${start}\nif (${tests}) {\n${use()}\n} else {\n${use()}\n}`;
}

function statement(scope, depth) {
  const { dice, hasWorld } = scope;
  const changing = scope.all("number").filter(({ isMutable }) => isMutable);
  const locals = scope.variables.filter(({ type }) => !["number", "row", "function"].includes(type));
  const labelled = (name) =>
    `${name}: {\n${block(scope.inner({ labels: [...scope.labels, { name }] }), 3, depth - 1)}\n}`;
  return dice.weighted(
    [2, () => variable(scope)],
    [2, () => declaration(scope)],
    [changing.length > 0 && 4, () => assignment(scope, dice.pick(changing).name)],
    [locals.length > 0 && 6, () => localChange(scope)],
    [hasWorld && 3, () => assignment(scope, cell(scope))],
    [hasWorld && 2.5, () => output(scope, number(scope, 3))],
    [hasWorld && 1, () => worldChange(scope)],
    [hasWorld && 1, () => `if (${condition(scope, 0)}) {\n${worldChange(scope.inner())}\n}`],
    [1, () => narrowing(scope, (value) => (hasWorld ? output(scope, value) : `return ${value};`))],
    [scope.labels.length > 0 ? 3 : 1, () => `if (${condition(scope, 0)}) ${jump(scope)}`],
    [depth > 0 && 2, () => branch(scope, (inner) => block(inner, dice.between(1, 2), depth - 1))],
    [depth > 0 && scope.loopDepth < 3 && 3, () => loop(scope, depth)],
    [depth > 0 && 0.5, () => switchOn(scope, depth)],
    [depth > 0 && 0.2, () => labelled(scope.fresh("part"))],
  );
}

export function block(scope, count, depth) {
  return scope.dice.several(count, count, () => statement(scope, depth)).join("\n");
}

/** Writes out the variables from the given one on, so that what was done to them shows. */
export function outputs(scope, from) {
  const sources = {
    number: (name) => name + scope.dice.pick(["", "", "", " | 0"]),
    flag: (name) => `+${name}`,
    object: (name) => `${name}.x - ${name}.y`,
    records: (name) => `${name}.reduce((sum, { x, y }) => sum / 2 + (x || 0) - (y || 0), ${name}.length)`,
    directory: (name) => sources.records(`[...${name}.values()]`),
    text: (name) => `${name}.length`,
    big: (name) => `Number(${name} % 1000003n)`,
    list: (name) => `${name}.reduce((sum, item) => sum / 2 + (item || 0), ${name}.length)`,
    map: (name) => `[...${name}.values()].reduce((sum, item) => sum / 2 + (item || 0), ${name}.size)`,
    set: (name) => `[...${name}].reduce((sum, item) => sum / 2 + (item || 0), ${name}.size)`,
  };
  const kept = scope.variables.slice(from).filter(({ type }) => type in sources);
  return kept.map(({ name, type }) => output(scope, sources[type](name))).join("\n");
}
