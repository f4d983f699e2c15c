import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { retick, ROOT, tempFolder } from "../support/cli.ts";

const SOURCE = join(ROOT, "tests/compiler/fixtures/printed.js");
let listing;
beforeAll(() => {
  const file = join(tempFolder(), "listing.txt");
  expect(retick(["build", "--sim", SOURCE, "--strict", "--emit", file]).status).toBe(0);
  listing = readFileSync(file, "utf8");
});

const codeOf = (name) => listing.split(/^function /m).find((text) => text.startsWith(`${name}(`));
const lineOf = (text) =>
  readFileSync(SOURCE, "utf8")
    .split("\n")
    .findIndex((line) => line.includes(text)) + 1;

test("what is known at build time is computed then, and a line names its source", () => {
  expect(codeOf("folds")).toContain(`store Sum.total[0], 23.625  // printed.js:${lineOf("KINDS.map")}`);
  expect(codeOf("folds")).not.toMatch(/loop|mul/);
});

test("a helper is written in place, and its objects take no memory", () => {
  expect(codeOf("keepsLocals")).toMatch(/f64\.add v\d+, 0\.5/);
  expect(codeOf("keepsLocals")).not.toMatch(/heap|call add/);
});

test("a table's field is static data, and an index that is proved inside has no check", () => {
  expect(codeOf("looksUp")).toMatch(/i32\.rem_u v\d+, 3[^]*load table\[/);
  expect(codeOf("looksUp")).not.toContain("guard");
});

test("float32 arithmetic is used only where one rounding follows one operation", () => {
  expect(codeOf("narrows")).toMatch(/f32(x4)?\.add/);
  expect(codeOf("narrows")).not.toContain("f64");
  expect(codeOf("staysDouble")).toMatch(/f64(x2)?\.mul[^]*f64(x2)?\.add/);
  expect(codeOf("staysDouble")).not.toMatch(/f32(x4)?\.(add|mul)/);
});

test("what a loop does not change is loaded before it", () => {
  expect(
    codeOf("staysDouble")
      .split(/^ *loop /m)
      .findLastIndex((part) => part.includes("load dt")),
  ).toBe(0);
});

test("recursion stays a call, and its depth is watched", () => {
  expect(codeOf("recurses")).toContain("call factorial");
  expect(codeOf("factorial")).toMatch(/guard .*recursed[^]*call factorial/);
});
