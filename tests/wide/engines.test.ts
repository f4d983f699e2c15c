import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { beforeAll, describe, expect, it } from "vitest";
import { retick, ROOT, tempFolder } from "../support/cli.ts";

const RUNS = [
  ["--set", "mode=survival", "--players", 4, "--ticks", 9000],
  ["--set", "mode=rush"],
  ["--set", "mode=quest", "--set", "quest=6", "--players", 2],
  ["--set", "mode=horde", "--set", "creatures=2003", "--ticks", 600],
];

const folder = tempFolder();
const script = join(folder, "script.js");
const bytesOf = (...path) => [...readFileSync(join(...path))];
const vectors = (name) => JSON.parse(readFileSync(join(ROOT, "tests/fixtures/vectors", `${name}.json`), "utf8"));
const RELEASES = join(ROOT, "tests/fixtures/released");
const released = readdirSync(RELEASES).flatMap((version) =>
  Object.entries(JSON.parse(readFileSync(join(RELEASES, version, "golden.json"), "utf8")).recordings).map(
    ([name, { stateHash }]) => ({ file: join(RELEASES, version, name), stateHash }),
  ),
);
let hashes;

beforeAll(async () => {
  const files = RUNS.map((_, index) => join(folder, `${index}.rtk`));
  hashes = RUNS.map(
    (run, index) =>
      retick(["record", ...run, "--seed", 11, "--check-every", 1, "-o", files[index], "--json"]).json.stateHash,
  );
  files.push(...released.map(({ file }) => file));
  hashes.push(...released.map(({ stateHash }) => stateHash));
  const given = {
    arena: bytesOf(ROOT, "wasm/arena.wasm"),
    probe: bytesOf(ROOT, "wasm/math-probe.wasm"),
    recordings: files.map((file) => bytesOf(file)),
    vectors: { float32: vectors("float32"), rng: vectors("rng") },
  };
  const { outputFiles } = await build({
    entryPoints: [join(ROOT, "tests/wide/in-shell.ts")],
    alias: { retick: join(ROOT, "src/index.ts"), "retick/math": join(ROOT, "src/math/index.ts") },
    define: { "import.meta.url": '""' },
    target: "firefox102",
    bundle: true,
    ignoreAnnotations: true,
    write: false,
  });
  writeFileSync(script, `const GIVEN = ${JSON.stringify(given)};\n${outputFiles[0].text}`);
});

describe.each([
  ["JavaScriptCore", "jsc"],
  ["SpiderMonkey", "js102"],
])("under %s", (_, shell) => {
  let report;
  beforeAll(() => {
    report = JSON.parse(execFileSync(shell, [script], { encoding: "utf8" }));
    expect(report.error).toBeUndefined();
  });

  it("both languages pass the vectors", () => {
    expect(report.vectors.failures).toEqual([]);
    expect(report.vectors.checked).toBeGreaterThan(10_000);
  });

  it("each recording replays on compiled systems", () => {
    expect(report.left).toEqual([]);
    expect(Math.min(...report.compiled)).toBeGreaterThan(0);
  });

  it("golden hashes match: fresh and released recordings made under Node verify on both backends", () => {
    expect(report.verdicts).toEqual(
      hashes.flatMap((stateHash) => ["ts", "wasm"].map((backend) => ({ backend, status: "ok", stateHash }))),
    );
  });
});
