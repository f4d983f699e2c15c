import { join } from "node:path";
import { defineSimulation, load, t } from "retick";
import { expect, test } from "vitest";
import { generateAccessors } from "../../../src/compiler/kernels/accessors.ts";
import { buildKernels } from "../../../src/compiler/kernels/build.ts";
import { project } from "./project.ts";

const WASM = 'wasm: new URL("./kernels.wasm", import.meta.url)';
const SYSTEM = '{ name: "counting", kernel: "count", run: ({ Score }) => void Score.points++ }';

function counter(members, kernels) {
  const user = project();
  user.write(
    "simulation.ts",
    `import { defineSimulation, t } from "retick";
     export default defineSimulation({ id: "counter", resources: { Score: { points: t.i32 } }, ${members} });`,
  );
  if (kernels) user.write("assembly/index.ts", `import { World } from "./generated/world";\n${kernels}`);
  return user;
}

const kernel = (body) => `export function count(world: World, begin: i32, end: i32): void { ${body} }`;

function expectRefusal({ status, stderr }, message) {
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(status).toBe(2);
}

test("build names the system whose kernel is not exported", () => {
  const user = counter(`${WASM}, systems: [${SYSTEM}]`, "export function other(): void {}");
  expectRefusal(user.run("build"), /"counting" needs the kernel "count". Export it from/);
});

// These share one compiler, which takes seconds to warm up in each new process.
test.each([
  ["takes no range", "export function count(world: World): void {}", /"counting".*must take \(world: World, begin/],
  ["has a type error", kernel("world.Score.pints = 1;"), /pints[^]*index\.ts\(2,/],
  ["allocates", kernel("world.Score.points = new StaticArray<i32>(end).length;"), /allocates memory/],
  ["keeps a global", `let calls = 0;\n${kernel("world.Score.points = ++calls;")}`, /mutable global: calls in index.ts/],
  ["uses Math.random", kernel("world.Score.points = <i32>(Math.random() * 9);"), /calls Math.random.*world.rng/],
])("a kernel that %s is refused", async (_, kernels, message) => {
  const { folder } = counter("", kernels);
  const systems = [{ name: "counting", kernel: "count", run() {} }];
  const definition = defineSimulation({ id: "counter", resources: { Score: { points: t.i32 } }, systems });
  const built = buildKernels(definition, { kernels: join(folder, "assembly/index.ts"), out: join(folder, "out.wasm") });
  await expect(built).rejects.toMatchObject({ code: "build", message: expect.stringMatching(message) });
});

test("a missing entry file, module or `wasm` URL is named with its remedy", () => {
  const user = counter(`${WASM}, systems: [${SYSTEM}]`);
  expectRefusal(user.run("build"), /index\.ts does not exist.*--kernels/);
  expectRefusal(user.run("run", "--sim", "simulation.ts"), /kernels\.wasm cannot be loaded.*retick build/);
  expectRefusal(counter(`systems: [${SYSTEM}]`).run("build"), /does not say where its module goes/);
});

test("with no kernels no assembly folder is needed, and parity exits 2 only if nothing ran in WebAssembly", () => {
  const user = counter("systems: [function counting({ Score }) { Score.points++; }]");
  expect(user.run("build")).toMatchObject({ status: 0, stdout: expect.stringMatching(/counting +compiled/) });
  const parity = (...flags) => user.run("parity", "--sim", "simulation.ts", "--ticks", 5, ...flags);
  expect(parity("--json").json).toMatchObject({ status: "ok", kernels: [], compiled: ["counting"] });
  expectRefusal(parity("--no-compile"), /No kernel or compiled system ran/);
});

test("a file that is missing, broken or no simulation is named", () => {
  const user = counter("systems: [], rules: -1");
  user.write("empty.js", "export const nothing = 1;");
  expectRefusal(user.run("run", "--sim", "absent.ts"), /absent\.ts does not exist/);
  expectRefusal(user.run("run", "--sim", "simulation.ts"), /simulation\.ts cannot be loaded: The rules version/);
  expectRefusal(user.run("run", "--sim", "empty.js"), /empty\.js has no simulation/);
});

test("load refuses a kernel that is not built, unless it is told to leave kernels out", async () => {
  const definition = defineSimulation({ id: "unbuilt", systems: [{ name: "move", kernel: true, run() {} }] });
  await expect(load(definition)).rejects.toThrow(/"move" needs the kernel "move", which is not built/);
  await expect(load(definition, { wasm: Uint8Array.of(1, 2, 3) })).rejects.toMatchObject({ code: "build" });
  const simulation = await load(definition, { kernels: false });
  expect(simulation.start().backend).toBe("ts");
  expect(() => simulation.start({ backend: "wasm" })).toThrow(/needs the kernels/);
});

test("two different enums cannot have one name", () => {
  const { schema } = defineSimulation({
    id: "clash",
    components: { Hit: { kind: t.enum(["blunt"]) } },
    events: { hit: { fields: { kind: t.enum(["sharp"]) } } },
    systems: [],
  });
  expect(() => generateAccessors(schema)).toThrow("Hit.kind and hit.kind would both be the enum HitKind");
});
