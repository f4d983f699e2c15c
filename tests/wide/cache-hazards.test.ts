import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { project } from "../compiler/project.ts";

test("two processes that build at once leave one entry, which the next run uses from its first tick", async () => {
  const { cache, program } = project();
  const compiled = { as: "compiled", total: 10 };
  expect(await Promise.all([program("wait"), program("wait")])).toEqual([compiled, compiled]);
  expect(readdirSync(cache)).toHaveLength(1);
  expect(await program("cached")).toEqual(compiled);
});

test("a cache that cannot be written costs only a warning", async () => {
  const { write, command, program } = project();
  // No permission stops root, but a file in the folder's place stops everyone.
  write("cache", "");
  expect(command("build")).toMatchObject({ status: 0, stderr: expect.stringContaining("Set RETICK_CACHE") });
  expect(await program("wait")).toEqual({ as: "compiled", total: 10 });
});

test("a source that is edited after it was loaded does not reach the run", async () => {
  expect(await project().program("edited")).toEqual({ as: "typescript", total: 10 });
});

test("a constant from the environment or from a file is never taken from another run", async () => {
  const { write, command, program } = project(`import { readFileSync } from "node:fs";
    export const STEP = Number(process.env.STEP) * Number(readFileSync("factor.txt"));`);
  write("factor.txt", "1");
  command("build", { STEP: "2" });
  expect(await program("cached", { STEP: "2" })).toEqual({ as: "compiled", total: 20 });
  expect(await program("cached", { STEP: "3" })).toEqual({ as: "typescript", total: 30 });
  write("factor.txt", "5");
  expect(await program("cached", { STEP: "2" })).toEqual({ as: "typescript", total: 100 });
});
