// If this fails, mend the code. The files are promises, and are never regenerated.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, it } from "vitest";
import { ROOT } from "../support/cli.ts";
import { fields } from "./fields.ts";

const RELEASES = join(ROOT, "tests/fixtures/released");
let present;
beforeAll(async () => void (present = new Set(await fields(ROOT))));

it.each(readdirSync(RELEASES))("every field and column of release %s is there, with its type", (version) => {
  const promised = readFileSync(join(RELEASES, version, "fields.txt"), "utf8")
    .trim()
    .split(/\r?\n/);
  expect(promised).toEqual(expect.arrayContaining(["$ run: .stateHash string", "save.json: .tick number"]));
  expect(promised.filter((line) => !present.has(line))).toEqual([]);
});
