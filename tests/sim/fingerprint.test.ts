import { transformSync } from "esbuild";
import { readRecording } from "retick";
import { expect, it } from "vitest";
import { sourceChecksum } from "../../src/sim/fingerprint/sources.ts";
import { project } from "../compiler/kernels/project.ts";

const HELPER = "export const gain = (points: number): number => points + 1;\n";
const SIMULATION = `import { defineSimulation, t } from "retick";
import { gain } from "./helper.js";
export default defineSimulation({
  id: "counter",
  resources: { Score: { points: t.u32 } },
  systems: [function counting({ Score }) { Score.points = gain(Score.points); }],
});
`;

function buildOf(files, ...flags) {
  const user = project();
  for (const [name, text] of Object.entries(files)) user.write(name, text);
  const [sim] = Object.keys(files);
  if (flags.length === 0) user.run("build", "--sim", sim);
  expect(user.run("record", "--sim", sim, "--ticks", 2, "-o", "run.rtk", ...flags).stderr).toBe("");
  return readRecording(user.read("run.rtk")).header.build;
}

it("a recording's build changes with a helper's text, and not with a comment, a transpiler or a backend", () => {
  const original = buildOf({ "simulation.ts": SIMULATION, "helper.ts": HELPER });
  const asJavaScript = (text) => transformSync(text, { loader: "ts", minifyWhitespace: true }).code;
  const transpiled = {
    "simulation.js": asJavaScript(SIMULATION),
    "helper.js": asJavaScript(HELPER),
    "package.json": '{ "type": "module" }',
  };
  const other = (helper) => buildOf({ "simulation.ts": SIMULATION, "helper.ts": helper }, "--backend", "ts");
  expect(original).toMatch(/^[\da-f]{16}$/);
  expect(buildOf(transpiled, "--no-compile")).toBe(original);
  expect(other(`// One more.\r\n\r\n${HELPER}`)).toBe(original);
  expect(other(HELPER.replace("+ 1", "+ 2"))).not.toBe(original);
});

it("a kernel's source counts as changed by its code, and not by a comment", () => {
  const checksum = (text) => sourceChecksum(text, "kernels");
  const original = checksum('import { a } from "./a";\nconst b = a / 2;\n');
  expect(checksum('/** Halves. */\r\nimport { a } from "./a"; // it\'s "a"\r\n\r\nconst b = a / 2;')).toBe(original);
  expect(checksum('import { a } from "./a";\nconst b = a / 3;\n')).not.toBe(original);
  expect(checksum('const c = "//x";')).not.toBe(checksum('const c = "//y";'));
});
