import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { ROOT } from "../support/cli.ts";
import { typeErrors } from "./type-errors.ts";

const SOURCE = join(ROOT, "src");
const FOLDER = join(ROOT, "tests/fixtures/docs");
const EXAMPLE = /@example\n(.*?)\*\/\n(?:\/\/.*?\n)?\s*(?:(?:export|async|function\*?|const|readonly) )*(\w+)/gs;

/** Each example, with its file and the name of what it documents. */
const examples = readdirSync(SOURCE, { recursive: true })
  .filter((file) => file.endsWith(".ts"))
  .flatMap((file) =>
    [...readFileSync(join(SOURCE, file), "utf8").matchAll(EXAMPLE)].map(([, comment, name]) => ({
      file,
      name,
      code: comment.replace(/^ *\* ?/gm, "").replace(/^```(ts)?$/gm, ""),
    })),
  );

// prettier-ignore
const FIRST_CALLS = [
  "defineSimulation", "defineSchema", "t", "load", "start", "tick", "snapshot", "restore", "query", "Not", "Or", "spawn",
  "record", "verify", "openPlayback", "inspect", "save", "loadSave", "startPeer", "startWorlds", "createRng",
  "recordToFile", "verifyFile", "verifyBatch", "checkSimulation",
];

it("what a newcomer calls first has an example that uses it", () => {
  const shown = examples.filter(({ name, code }) => new RegExp(`\\b${name}[(.]`).test(code)).map(({ name }) => name);
  expect(FIRST_CALLS.filter((name) => !shown.includes(name))).toEqual([]);
});

it("the examples in doc comments type-check", () => {
  const pathOf = ({ file, name }, index) => join(FOLDER, `${file.replace(/\W/g, "-")}-${name}-${index}.ts`);
  const blocks = new Map(examples.map((example, index) => [pathOf(example, index), example.code]));
  expect(typeErrors(blocks, join(FOLDER, "examples.ts"))).toBe("");
});
