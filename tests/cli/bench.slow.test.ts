import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { retick, tempFolder } from "../support/cli.ts";

const cwd = tempFolder();
const bench = (...args) => retick(["bench", "--brief", "--json", ...args], { cwd });
const file = (name, contents) => (writeFileSync(join(cwd, name), contents), name);

describe("bench", () => {
  const { status, json: report } = bench("--sizes", "30,200", "--ticks", 10, "--chart", "chart.svg");

  it("reports each size on both backends, system by system", () => {
    expect([status, report.status]).toEqual([0, "ok"]);
    expect(report.cases.map(({ name }) => name)).toEqual(["mode=horde creatures=30", "mode=horde creatures=200"]);
    for (const { backends } of report.cases) {
      expect(backends.wasm).toMatchObject({ samples: 10, stateHash: backends.ts.stateHash });
      expect(Object.keys(backends.ts.systems)).toContain("steerCreatures");
    }
  });

  it("draws a bar for each", () => {
    expect(readFileSync(join(cwd, "chart.svg"), "utf8").match(/<rect x=/g)).toHaveLength(4);
  });

  it("times a rollback when asked, if the run is long enough for one", () => {
    expect(report.rollbacks).toEqual([]);
    expect(bench("--sizes", 30, "--rollback").json.rollbacks).toEqual([
      { name: "mode=horde creatures=30", ticks: 8, medianMs: expect.any(Number), p99Ms: expect.any(Number) },
    ]);
    const source = `import { defineSimulation, t } from "retick";
      export default defineSimulation({ id: "short", systems: [() => {}], done: (w) => w.tick >= 100 });`;
    const { status, stderr } = bench("--sim", file("short.ts", source), "--ticks", 5, "--rollback");
    expect([status, stderr]).toEqual([2, expect.stringMatching(/ends at tick 100, and a rollback needs/)]);
  });

  // The baselines are made up, and so far from any real time that no machine's speed matters.
  it.each([
    [1e9, 0, "ok"],
    [1e-9, 1, "regressed"],
  ])("against a baseline of %d ms exits with %d", (medianMs, exit, verdict) => {
    const cases = [{ name: "mode=horde creatures=30", backends: { wasm: { medianMs } } }];
    const { status, json } = bench("--sizes", 30, "--compare", file("before.json", JSON.stringify({ cases })));
    expect([status, json.status]).toEqual([exit, verdict]);
    expect(json.comparisons).toMatchObject([{ measure: "wasm tick", baselineMs: medianMs }]);
  });

  it("refuses a baseline with nothing to compare", () => {
    const { status, stderr } = bench("--sizes", 31, "--compare", file("other.json", JSON.stringify(report)));
    expect([status, stderr]).toEqual([2, expect.stringMatching(/baseline has none of this run's cases/)]);
  });

  it("says what runs each system, and which line holds one back", () => {
    const source = `import { defineSimulation, t } from "retick";
      export default defineSimulation({ id: "mixed", resources: { R: { n: t.u32 } }, systems: [
        function plain({ R }) { R.n++; },
        function dated({ R }) { R.n += JSON.stringify(R.n).length; },
        function growing({ R, tick }) { let n = 1; for (let at = 0; at < 40 + (tick % 2); at++) n += n; R.n += n % 7; },
      ] });`;
    const [{ backends, notes }] = bench("--sim", file("mixed.ts", source)).json.cases;
    expect(backends.wasm.as).toEqual({ plain: "compiled", dated: "typescript", growing: "compiled" });
    expect(Object.values(backends.ts.as)).toEqual(Array(3).fill("typescript"));
    const about = (system) => notes.find((note) => note.system === system);
    expect(about("dated")).toMatchObject({ kind: "fallback", line: 4 });
    expect(about("growing")).toMatchObject({ kind: "retreat", line: 5 });
    const { stdout } = retick(["bench", "--brief", "--sim", "mixed.ts"], { cwd });
    expect(stdout).toMatch(/growing kept retreating.*\n +mixed.ts:5: /);
  });

  it("gives the advice of `build` for the costliest system alone", () => {
    const source = `import { defineSimulation, t } from "retick";
      const scatter = ({ R, rng }, end) => { for (let at = 0; at < end; at++) R.cells[at] = rng.dice.float(); };
      export default defineSimulation({ id: "drawn", streams: ["dice"], resources: { R: { cells: t.array(t.f32, 100_000) } },
        systems: [function few(w) { scatter(w, w.tick % 2); }, function many(w) { scatter(w, 100_000); }] });`;
    const { stdout } = retick(["build", "--sim", file("drawn.ts", source)], { cwd });
    expect(stdout).toMatch(/many +compiled +1 +no\n[^]*many has a loop .*\n +drawn.ts:2: .*keyed stream/);
    expect(bench("--sim", "drawn.ts", "--ticks", 5).json.cases[0].notes).toMatchObject([
      { system: "many", kind: "advice", line: 2, message: expect.stringMatching(/keyed stream/) },
    ]);
  });

  it("fails when a timed pair ends on different hashes", () => {
    const source = `import { defineSimulation, t } from "retick";
      let calls = 0;
      export default defineSimulation({ id: "leaky", resources: { R: { n: t.u32 } }, systems: [(w) => { w.R.n = calls++; }] });`;
    const { status, json } = bench("--sim", file("leaky.ts", source));
    expect([status, json.status]).toEqual([1, "diverged"]);
  });
});
