import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { retick, tempFolder } from "../support/cli.ts";

it("init writes a project that compiles whole, and whose backends agree", () => {
  const cwd = join(tempFolder(), "My Game");
  expect(retick(["init", cwd]).status).toBe(0);
  const { name, dependencies } = JSON.parse(readFileSync(join(cwd, "package.json"), "utf8"));
  expect([name, existsSync(join(cwd, dependencies.retick.replace("file:", "")))]).toEqual(["my-game", true]);
  expect(readdirSync(cwd)).not.toContain("assembly");
  expect(retick(["build", "--strict"], { cwd }).status).toBe(0);
  expect(retick(["parity", "--sim", "simulation.ts", "--ticks", 200, "--json"], { cwd }).json).toMatchObject({
    status: "ok",
    kernels: [],
    compiled: ["moveNet", "drift", "catchSparks"],
  });
});

it("init replaces nothing", () => {
  const folder = tempFolder();
  writeFileSync(join(folder, "simulation.ts"), "mine");
  expect(retick(["init", folder])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/already has simulation.ts/),
  });
  expect([readdirSync(folder), readFileSync(join(folder, "simulation.ts"), "utf8")]).toEqual([
    ["simulation.ts"],
    "mine",
  ]);
});
