// Ordinary mistakes, and their sound neighbours, as modules that plain Node loads.

import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, it } from "vitest";
import { ROOT, tempFolder } from "../support/cli.ts";

const MODULES = {
  "waves.mjs": `const step = (at) => Math.cos(at / 9);
    function build() { const table = []; for (let at = 0; at < 16; at++) table.push(step(at)); return table; }
    export const WAVES = build();
    export const LATER = new Float32Array(16);
    export function fillLater() { LATER.forEach((_, at) => (LATER[at] = Math.exp(at))); }
    export const SIZES = [1, 2, 3];
    export const GLOW = SIZES.map(Math.sin);`,
  "index.mjs": 'export * from "./waves.mjs"; export { WAVES as SWELL } from "./waves.mjs";',
  "vector.mjs": `export class Vector {
    constructor(x = 0) { this.x = x; }
    scale(by) { this.x *= by; return this; }
    turn() { this.x = Math.cos(this.x); return this; }
  }`,
};
const VECTOR = 'import { Vector } from "./vector.mjs";';
const CUSTOM =
  "state: { v: { create: () => new Vector(1), save: () => new Uint8Array(0), load: () => new Vector(1) } },";

/** By name: what precedes the definition, the body of the system, what check should say, and more members. */
// prettier-ignore
const CASES = {
  "a table behind a re-export": ['import { SWELL } from "./index.mjs";', "R.x = SWELL[1]", /^error math work .*Math.cos for SWELL in waves.mjs:1/],
  "a table behind a namespace": ['import * as all from "./index.mjs";', "R.x = all.WAVES[1]", /^error math work .*Math.cos/],
  "a table filled by a call": ['import { LATER, fillLater } from "./waves.mjs"; fillLater();', "R.x = LATER[1]", /^error math work .*Math.exp/],
  "a table made by a class": ["class Table { constructor() { this.first = Math.log(3); } } const table = new Table();", "R.x = table.first", /^error math work .*Math.log/],
  "a factory's argument": ["const make = (rate) => () => rate; const rate = make(Math.tan(1));", "R.x = rate()", /^error math work .*Math.tan/],
  "a list that only the renderer takes sines of": ['import { SIZES } from "./waves.mjs";', "R.x = SIZES[1]", null],
  "a callback over text": ["", 'if (tick < 0) "a b".split(" ").forEach((word) => (R.x += Math.sin(word.length)))', /^error math work .*Math.sin/],
  "a vector kept for working memory": [`${VECTOR} const spare = new Vector();`, "spare.x = tick; R.x = spare.scale(2).x", null],
  "a vector turned while loading": [`${VECTOR} const north = new Vector(1).turn();`, "R.x = north.x", /^error math work .*Math.cos for north/],
  "custom state whose inexact method is not called": [VECTOR, "R.x = state.v.scale(1).x", null, CUSTOM],
  "custom state whose inexact method may be": [VECTOR, "if (tick < 0) state.v.turn()", /^error math work .*turn\(\)/, CUSTOM],
  "a collator": ["const { compare } = new Intl.Collator();", 'R.x = compare("a", "b")', /^error locale work .*Intl.Collator/],
  "a locale call that is never reached": ["", 'if (tick < 0) R.x = "i".toLocaleUpperCase().length', /^error locale work/],
  "a time zone": ["", "R.x = new Date(tick * 1e7).getHours()", /^error locale work .*getHours/],
  "a method of one's own with a date's name": ["const calendar = { getDay: (tick) => tick % 7 };", "R.x = calendar.getDay(tick)", null],
  "a timer": ["", "if (tick < 0) setTimeout(() => R.x++)", /^error async work/],
  "a promise": ["", "Promise.resolve().then(() => R.x++)", /^error async work/],
  "an async action": ["", "", /^error async actions/, "actions: { go: { async apply() {} } },"],
  "a memo in a variable": ["let cost;", "cost ??= R.rough; R.x = cost", /^error neighbour work .*cost \(/],
  "a memo in a closure": ["const memo = (make, kept) => (key, R) => (kept[key] ??= make(R)); const cost = memo((R) => R.rough, {});", "R.x = cost(1, R)", /^error neighbour work .*kept \(/],
  "a memo in a typed array": ["const costs = new Uint32Array(4);", "R.x = costs[tick % 4] ||= R.rough", /^error neighbour work .*costs \(/],
  "a memo of the first tick's value": ["const seen = new Map();", "if (!seen.has(0)) seen.set(0, tick); R.x = seen.get(0)", /^error save work .*seen \(/],
  "a memo with its whole key": ["const squares = new Map();", "if (!squares.has(tick)) squares.set(tick, tick * tick); R.x = squares.get(tick)", /^warning cache work .*squares/],
  "a list that is emptied and filled": ["const found = [];", "found.length = 0; found.push(tick, R.rough); R.x = found[1]", null],
  "a comparator with no tie": ["", "R.x = [{ n: 1 }, { n: 1 }].sort((a, b) => (a.n < b.n ? -1 : 1))[0].n", /^error sort work/],
  "the same with no ties to meet": ["", "R.x = [3, 1, 2].toSorted((a, b) => (a < b ? -1 : 1))[0]", null],
  "a comparator that counts": ["", "Float32Array.of(3, 1).sort((a, b) => (R.x++, a - b))", /^error sort work .*changes the world/],
  "a shuffle by sorting, in setup": ["", "", /^error sort setup/, "setup({ rng }) { [1, 2, 3, 4, 5, 6].sort(() => rng.dice.float() - 0.5); },"],
  "a write past a component's last kind": ["", 'Health.left[first("rock")] = 5', /^error stray-write work .*"rock"/],
  "a write to a component that was not added": ["", 'Armed.shots[first("goat")] = 5', /^error stray-write work .*Armed.shots/],
  "a write before the component is added": ["", 'const id = first("goat"); Armed.shots[id] = 5; addComponent(id, Armed); removeComponent(id, Armed)', null],
  "a write to an entity just despawned": ["", 'const id = spawn("goat"); despawn(id); Health.left[id] = 5', null],
  "a loop over what has gained a barred component": ["", "for (const id of query([Health, Not(Armed)])) addComponent(1 - id, Armed)", /^warning stale-query work .*gained Armed/],
};

const sourceOf = ([before, body, , members = ""]) => `import { defineSimulation, Not, t } from "retick";
  ${before}
  export default defineSimulation({
    id: "mistake",
    streams: ["dice"],
    resources: { R: { x: t.f64, rough: t.u32 } },
    components: { Health: { left: t.i32 }, Armed: { shots: t.u8 } },
    kinds: { goat: { capacity: 3, has: ["Health"], may: ["Armed"] }, rock: { capacity: 70, has: [] } },
    setup({ R, rng, spawn }) {
      R.rough = 1 + rng.dice.below(1e6);
      for (const kind of ["goat", "goat", "rock"]) spawn(kind);
    },
    systems: [
      function work({ R, Health, Armed, tick, state, query, first, spawn, despawn, addComponent, removeComponent }) {
        ${body};
      },
    ],
    ${members}
  });`;

const cwd = tempFolder();
const cases = Object.entries(CASES).map(([name, given], index) => ({ name, given, index }));
for (const [name, text] of Object.entries(MODULES)) writeFileSync(join(cwd, name), text);
for (const { given, index } of cases) writeFileSync(join(cwd, `${index}.mjs`), sourceOf(given));
const script = `import { checkSimulation, loadSimulation } from "${pathToFileURL(join(ROOT, "dist/node.js"))}";
  for (let index = 0; index < ${cases.length}; index++) {
    const { findings } = await checkSimulation(await loadSimulation(index + ".mjs", { compile: false }), { ticks: 12 });
    console.log(findings.map(({ severity, kind, system, message }) => [severity, kind, system, message].join(" ")).join(" | "));
  }`;
writeFileSync(join(cwd, "check.mjs"), script);
const said = execFileSync(process.execPath, ["check.mjs"], { cwd, encoding: "utf8" }).split("\n");

it.each(cases)("$name", ({ given: [, , expected], index }) => {
  expect(said[index]).toMatch(expected ?? /^$/);
  expect(said[index]).not.toContain(" | ");
});
