// Equal hashes prove nothing if every step fell back, so each run also says what ran as compiled code.

import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { beforeAll, describe, expect, it } from "vitest";
import { WORKLOAD_HASHES } from "../../bench/compiler/workloads.ts";
import { retick, ROOT, tempFolder } from "../support/cli.ts";

const folder = tempFolder();
const script = join(folder, "script.js");
const inRoot = (path) => join(ROOT, path);

/** A build writes accessors beside the kernels. */
function copied(path) {
  cpSync(inRoot(path), join(folder, path), { recursive: true });
  return join(folder, path, "simulation.ts");
}

function exporting(name, source) {
  writeFileSync(join(folder, `${name}.ts`), `import * as retick from "retick";\n${source}`);
  return join(folder, `${name}.ts`);
}

const imported = (names, file) => `import { ${names} } from ${JSON.stringify(inRoot(`tests/fixtures/${file}`))};`;
const declared = (name, file) =>
  exporting(name, `${imported(name, file)} export default retick.defineSimulation({ id: "${name}", ...${name} });`);

/** `left` names the systems that do not compile, as they use custom state. */
const CASES = {
  ...Object.fromEntries(
    Object.entries(WORKLOAD_HASHES).map(([name, hash]) => [name, { file: inRoot(`bench/workloads/${name}.ts`), hash }]),
  ),
  boids: { file: copied("examples/boids"), settings: { boids: 1003 } },
  crits: {
    file: inRoot("examples/crits/simulation.ts"),
    assets: { map: [...readFileSync(inRoot("examples/crits/map.txt"))] },
  },
  agents: { file: inRoot("examples/agents/simulation.ts") },
  sampling: { file: inRoot("tests/compiler/fixtures/language/sampling.js") },
  spaces: { file: inRoot("tests/compiler/fixtures/spaces/tube.js"), left: ["aside"] },
  orbit: { file: inRoot("examples/orbit/simulation.ts") },
  template: { file: inRoot("templates/project/simulation.ts") },
  miner: { file: inRoot("tests/replay/miner.ts"), left: ["dig"] },
  workshop: { file: copied("tests/fixtures/workshop"), assets: { table: Array.from({ length: 256 }, (_, at) => at) } },
  shop: { file: declared("shop", "shop.ts") },
  churn: { file: declared("churn", "small-worlds.ts"), left: ["breed"] },
  ferry: { file: exporting("ferry", `${imported("ferry", "ferry.js")} export default ferry(retick);`) },
};
const reported = {};

beforeAll(async () => {
  const entries = Object.entries(CASES).map(([name, { file, settings, assets = {} }], index) => {
    const out = join(folder, `${name}.wasm`);
    const { status, stdout, stderr } = retick(["build", "--sim", file, "--out", out, "--json"]);
    expect(status, `${name}: ${stderr}`).toBe(0);
    reported[name] = JSON.parse(stdout).systems;
    const given = JSON.stringify({ name, settings, assets, wasm: [...readFileSync(out)] });
    return [`import game${index} from ${JSON.stringify(file)};`, `{ definition: game${index}, ...${given} },`];
  });
  const contents = `import "./shell-globals.ts"; import { compareAll } from "./compiled-in-shell.ts";
    ${entries.map(([importing]) => importing).join("\n")}
    compareAll([${entries.map(([, entry]) => entry).join("\n")}]);`;
  await build({
    stdin: { contents, resolveDir: inRoot("tests/wide") },
    alias: { retick: inRoot("src/index.ts"), "retick/math": inRoot("src/math/index.ts") },
    define: { "import.meta.url": '""' },
    target: "firefox102",
    bundle: true,
    keepNames: true,
    ignoreAnnotations: true,
    outfile: script,
  });
}, 600_000);

const reports = {};

describe.each([
  ["V8", process.execPath],
  ["JavaScriptCore", "jsc"],
  ["SpiderMonkey", "js102"],
])("under %s", (engine, shell) => {
  beforeAll(() => {
    reports[engine] = JSON.parse(execFileSync(shell, [script], { encoding: "utf8" }));
  }, 600_000);

  it.each(Object.keys(CASES))("%s runs compiled, to the hashes of its TypeScript", (name) => {
    const { error, wasm, ts, systems } = reports[engine][name];
    expect(error).toBeUndefined();
    expect(wasm).toEqual(ts);
    expect(wasm).toEqual((reports.V8 ?? reports[engine])[name].ts);
    if (CASES[name].hash) expect(wasm.at(-1).stateHash).toBe(CASES[name].hash);

    const left = reported[name].flatMap((system) => (system.as === "typescript" ? system.name : []));
    expect(left).toEqual(CASES[name].left ?? []);
    expect(systems).toEqual(reported[name].map(({ name, as }) => ({ name, as, hasRunInWasm: as !== "typescript" })));
  });
});
