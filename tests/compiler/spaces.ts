import { expect } from "vitest";
import { interpretedIn, runBothWays } from "./both-ways.ts";

export function expectSameBothWays(name) {
  const [run] = Object.values(runBothWays([`spaces/${name}.js`], 30));
  expect(run.interpreted.error).toBeUndefined();
  expect(run.compiled).toEqual(run.interpreted);
  expect(Object.keys(interpretedIn(run))).toEqual(["aside"]);
  const hashesAt = (tick) => run.compiled.seenByHost.filter(([at]) => at === tick);
  expect(hashesAt(11)).toEqual([hashesAt(11)[0], hashesAt(11)[0]]);
}
