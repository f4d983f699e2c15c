import { expect, test } from "vitest";
import { runAgainstModel } from "./run.ts";

test("lists, texts, relations and watches follow a plain model, on both backends and with either hash", () => {
  const { restores, saves, interpreted } = runAgainstModel(12);
  expect(Math.min(restores, saves)).toBeGreaterThan(3);
  expect(interpreted).toBe(0);
});
