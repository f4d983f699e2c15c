// Random expressions, as source. Whatever bounds a loop or a length ends in `& 7`, which shrinking leaves in place.

import { isBig, NAMES } from "./schema.ts";
import { awkward, bigValue, literal, wholeEdge } from "./values.ts";

const EXACT_MATH = { 1: "f32 sqrt floor ceil trunc round", 2: "add sub mul div min max length", 3: "clamp lerp" };
const OTHER_MATH = {
  1: "toI32 toU32 toI16 toU16 toI8 toU8 toBits fromBits sinApprox cosApprox wrapAngleApprox",
  2: "atan2Approx ulpDistance",
};
const LONG_MATH = { 1: "sin cos exp log wrapAngle", 2: "atan2 pow" };

export const few = (scope) => `(${number(scope, 1)} & 7)`;
export const quoted = (scope) => `"${scope.dice.pick(NAMES)}"`;

export function constant({ dice, mix }) {
  return literal(
    dice.weighted(
      [5, () => dice.between(-2, 9)],
      [1, () => 2 ** dice.between(1, 32) - dice.between(0, 1)],
      [mix === "whole" ? 1.5 : 0.3, () => wholeEdge(dice)],
      [mix !== "whole" && 3, () => dice.pick([0.5, 0.25, -1.5, 0.1, Math.fround(0.1), Math.fround(0.99)])],
      [mix === "whole" ? 0.4 : 1.2, () => awkward(dice)],
    ),
  );
}

/** An index that is usually inside. */
export function index(scope, length) {
  const { dice } = scope;
  const row = scope.some("row");
  return dice.weighted(
    [3, () => dice.between(0, 3)],
    [3, () => `${number(scope, 1)} & 3`],
    [row && 4, () => row.name],
    [row && 1.5, () => `${row.name} ${dice.word("+ - * ^ >>")} ${dice.between(1, 2)}`],
    [length && 2, () => `(${number(scope, 1)} >>> 0) % ${length}`],
    [length && 1, () => `Math.max(0, Math.min(${length} - ${dice.word("1 1 0")}, Math.floor(${number(scope, 1)})))`],
    [length && 0.5, () => `${length} - ${dice.between(0, 2)}`],
    [1, () => number(scope, 1)],
  );
}

export function entity(scope) {
  const { dice, schema } = scope;
  const own = scope.all("row").filter(({ isEntity }) => isEntity);
  return dice.weighted(
    [own.length > 0 && 12, () => dice.pick(own).name],
    [1, () => `first("${dice.pick(schema.kinds).name}")`],
    [1.5, () => `Body.mate.${dice.word("get get idAt")}(${entity(scope)})`],
    [1.5, () => index(scope)],
  );
}

function element(scope, { path, length }, row) {
  if (!length) return `${path}[${row}]`;
  const at = scope.dice.chance(0.7) ? scope.dice.between(0, 1) : index(scope, `${path}.length`);
  return scope.dice.chance(0.7) ? `${path}.values[${path}.index(${row}, ${at})]` : `${path}.of(${row})[${at}]`;
}

/** A number in the world, which can be read and written. */
export function cell(scope) {
  const { dice, isPlain } = scope;
  const row = scope.some("row");
  const own = row?.arrays && scope.numeric(row.arrays);
  const scalars = scope.resourceFields().filter(({ length, type }) => !length && type !== "enum");
  return dice.weighted(
    [own && (isPlain ? 60 : 8), () => element(scope, own, row.name)],
    [1.5, () => scope.numeric(scalars).path],
    [isPlain && own ? 0.3 : 1, () => element(scope, scope.numeric(scope.columns()), entity(scope))],
    [
      isPlain && own ? 0.3 : 2,
      () => {
        const { path } = scope.numeric(scope.lists());
        return `${path}[${index(scope, `${path}.length`)}]`;
      },
    ],
  );
}

export function draw(scope) {
  const stream = `rng.${scope.dice.word("crt xorshift pcg")}`;
  return scope.dice.weighted(
    [2, () => `${stream}.float()`],
    [2, () => `${stream}.below(${scope.dice.pick([1, 6, 100, 32768, `${few(scope)} + 1`, number(scope, 0)])})`],
    [1, () => `Number(${stream}.next())`],
    [1, () => `+${stream}.chance(${number(scope, 0)})`],
  );
}

function fromWorld(scope) {
  const { dice, schema, isPlain } = scope;
  return dice.weighted(
    [14, () => cell(scope)],
    [2, () => `settings.${dice.pick(schema.settings).name}`],
    [
      1,
      () => (scope.mix === "whole" ? dice.word("tick players inputs[1].keys") : dice.word("dt dt time inputs[0].move")),
    ],
    [0.3, () => `rng.keyed.of(${entity(scope)}).${dice.word("float() next() below(6) below(3e9)")}`],
    [!isPlain && 0.4, () => `(${draw(scope)})`],
    [!isPlain && 0.3, () => `kinds.${dice.pick(schema.kinds).name}.${dice.word("begin end count capacity")}`],
    [!isPlain && 0.5, () => `${dice.word("settings.list assets.map stamps")}[${index(scope)}]`],
    [!isPlain && 0.3, () => `(${entity(scope)})`],
  );
}

function fromCollection(scope) {
  const { dice } = scope;
  const [list, map, set] = ["list", "map", "set"].map((type) => scope.some(type)?.name);
  const item = scope.inner({}, { name: "item", type: "number" });
  return dice.weighted(
    [list && 4, () => `${list}[${index(scope, `${list}.length`)}]`],
    [list && 1, () => `${list}.length`],
    [list && 1, () => `(${list}.at(${number(scope, 0)}) ?? 3)`],
    [list && 1, () => `${list}.${dice.word("indexOf lastIndexOf")}(${number(scope, 0)})`],
    [list && 1, () => `${list}.reduce((sum, item) => sum ${dice.word("+ - ^ *")} ${number(item, 1)}, 0)`],
    [list && 1, () => `${list}.findIndex((item) => ${condition(item, 0)})`],
    [list && 0.5, () => `Math.${dice.word("min max")}(...${list})`],
    [map && 4, () => `(${map}.get(${key(scope)}) ?? ${constant(scope)})`],
    [(map || set) && 1, () => `${map ?? set}.size`],
  );
}

export const key = (scope) => (scope.dice.chance(0.6) ? `${number(scope, 0)} % 4` : number(scope, 0));

function leaf(scope) {
  const { dice } = scope;
  return dice.weighted(
    [2.5, () => constant(scope)],
    [!scope.isPlain && 0.1, () => `(${condition(scope, 0)} ? ${dice.word("undefined null true")} : ${leaf(scope)})`],
    [scope.has("number") && 6, () => scope.some("number").name],
    [scope.has("row") && 0.8, () => scope.some("row").name],
    [scope.hasWorld && 6, () => fromWorld(scope)],
    [scope.has("object") && 3, () => `${scope.some("object").name}.${dice.word("x y")}`],
    [["list", "map", "set"].some((type) => scope.has(type)) && 2, () => fromCollection(scope)],
  );
}

export function number(scope, depth = 2) {
  const { dice, mix, isPlain } = scope;
  if (depth <= 0 || dice.chance(0.12)) return leaf(scope);
  const next = () => number(scope, depth - 1);
  const binary = (operators) => `(${next()} ${dice.word(operators)} ${next()})`;
  const call = (owner, names, count) => `${owner}.${dice.word(names)}(${dice.several(count, count, next).join(", ")})`;
  const library = (names) => {
    const count = Number(dice.pick(Object.keys(names)));
    return call("math", names[count], count);
  };
  const [whole, single] = { whole: [1, 0.04], single: [0.06, 1], any: [0.5, 0.4] }[mix];
  const changing = scope.all("number").filter(({ isMutable }) => isMutable);
  return dice.weighted(
    [7, () => binary("+ + - - * *")],
    [mix === "whole" ? 0.5 : 1.5, () => (dice.chance(0.5) ? binary("/") : `(${next()} / ${constant(scope)})`)],
    [isPlain ? whole : 0.5 + whole, () => (dice.chance(0.5) ? binary("%") : `(${next()} % ${constant(scope)})`)],
    [3 * whole, () => binary("& | ^ << >> >>>")],
    [3 * whole, () => `(${next()} ${dice.word("& & | ^ << >> >>>")} ${constant(scope)})`],
    [2 * whole, () => `(${next()} ${dice.word("| >>>")} 0)`],
    [whole, () => dice.pick([() => call("Math", "imul", 2), () => call("Math", "clz32", 1), () => `(~${next()})`])()],
    [whole, () => `Math.${dice.word("floor trunc ceil round")}(${binary("/")})`],
    [1, () => `(${dice.word("- - +")}${next()})`],
    [2, () => call("Math", "abs abs floor ceil trunc round sign sqrt fround", 1)],
    [1.5, () => call("Math", "min max", 2)],
    [7 * single, () => `Math.fround${binary("+ - * * /")}`],
    [4 * single, () => library(EXACT_MATH)],
    [0.4, () => library(OTHER_MATH)],
    [0.06 * single, () => library(LONG_MATH)],
    [1.5, () => `(${condition(scope, depth - 2)} ? ${next()} : ${next()})`],
    [0.5, () => binary("|| && ??")],
    [0.3, () => `(${dice.word("+ Number")}(${condition(scope, 0)}))`],
    [
      !isPlain && changing.length > 0 && 0.4,
      () => `(${dice.pick(changing).name}${dice.pick(["++", "--", ` += ${leaf(scope)}`])})`,
    ],
    [scope.has("function") && 5, () => `${scope.some("function").name}(${next()}, ${next()})`],
    [!isPlain && (scope.has("big") ? 3 : 0.1), () => `Number(${cut(scope, 1)})`],
    [scope.has("text") && 2, () => `({ red: ${next()}, green: 2, blue: ${constant(scope)} })[${text(scope)}]`],
  );
}

export function text(scope) {
  return scope.dice.weighted(
    [scope.has("text") && 4, () => scope.some("text").name],
    [scope.hasWorld && 1, () => "Totals.tint"],
    [1, () => `(${condition(scope, 0)} ? ${quoted(scope)} : ${quoted(scope)})`],
    [1, () => `${JSON.stringify(NAMES)}[${number(scope, 0)} & 1]`],
  );
}

export function condition(scope, depth = 1) {
  const { dice, isPlain, hasWorld } = scope;
  const operand = () => number(scope, Math.max(depth, dice.between(0, 1)));
  const order = () => dice.word("< < <= > > >= === !==");
  const collection = scope.some(dice.word("map set"));
  return dice.weighted(
    [5, () => `(${operand()} ${order()} ${operand()})`],
    [5, () => `(${operand()} ${order()} ${constant(scope)})`],
    [1, () => `${dice.word("! !!")}${operand()}`],
    [depth > 0 && 3, () => `(${condition(scope, depth - 1)} ${dice.word("&& || !==")} ${condition(scope, depth - 1)})`],
    [depth > 0 && 1, () => `!${condition(scope, depth - 1)}`],
    [scope.has("flag") && 4, () => scope.some("flag").name],
    [0.5, () => `Number.${dice.word("isNaN isFinite isInteger isSafeInteger")}(${operand()})`],
    [!isPlain && 0.4, () => `Object.is(${operand()}, ${dice.pick(["-0", "0", operand()])})`],
    [!isPlain && 0.2, () => `(${leaf(scope)} === undefined)`],
    [hasWorld && 0.4, () => `isAlive(${entity(scope)})`],
    [hasWorld && 0.5, () => `hasComponent(${entity(scope)}, ${dice.word("Tag Tag C0 C1 Pos")})`],
    [hasWorld && 0.2, () => dice.pick(["inputs[0].fire", `(presence(Tag)[${entity(scope)}] !== 0)`])],
    [scope.has("text") && 4, () => `(${text(scope)} === ${quoted(scope)})`],
    [
      scope.has("big") && 3,
      () => `(BigInt.asIntN(64, ${big(scope, 1)}) ${order()} BigInt.asIntN(64, ${big(scope, 0)}))`,
    ],
    [collection && 4, () => `${collection.name}.has(${key(scope)})`],
    [scope.has("list") && 1, () => `${scope.some("list").name}.includes(${operand()})`],
  );
}

const cut = (scope, depth) =>
  `BigInt.${scope.dice.word("asIntN asUintN")}(${scope.dice.word("64 64 64 32 33 8")}, ${big(scope, depth)})`;

export function bigCell(scope) {
  const columns = scope.columns().filter(isBig);
  const isColumn = columns.length > 0 && scope.dice.chance(0.7);
  return isColumn ? element(scope, scope.dice.pick(columns), entity(scope)) : "Totals.wide";
}

export function big(scope, depth = 2) {
  const { dice } = scope;
  const deep = depth > 0;
  return dice.weighted(
    [1, () => literal(bigValue(dice))],
    [scope.has("big") && 2, () => scope.some("big").name],
    [scope.hasWorld && 2, () => bigCell(scope)],
    [scope.hasWorld && 0.3, () => "rng.pcg.next()"],
    [1, () => `BigInt(${number(scope, 0)}${dice.pick([" | 0", " >>> 0", ""])})`],
    [deep && 6, () => `(${big(scope, depth - 1)} ${dice.word("+ - * & | ^")} ${big(scope, depth - 1)})`],
    [
      deep && 2,
      () =>
        `(${cut(scope, depth - 1)} ${dice.word("<< >>")} ${dice.pick([`${dice.between(0, 63)}n`, `BigInt${few(scope)}`])})`,
    ],
    [deep && 1, () => `(${cut(scope, depth - 1)} ${dice.word("/ %")} BigInt.asUintN(31, ${big(scope, 0)}))`],
    [deep && 1, () => `(${dice.word("- ~")}${big(scope, depth - 1)})`],
  );
}

/** Values for some of the fields of a row. */
export function row(scope, fields) {
  const valueOf = (field) => {
    if (field.type === "ref") return entity(scope);
    if (field.type === "enum") return text(scope);
    return field.type === "bool" ? condition(scope, 0) : isBig(field) ? big(scope, 0) : number(scope, 1);
  };
  const given = fields.filter(() => scope.dice.chance(0.5));
  return `{ ${given.map((field) => `${field.name}: ${field.length ? `[${valueOf(field)}]` : valueOf(field)}`).join(", ")} }`;
}
