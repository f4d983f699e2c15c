// If one of these fails, mend the code. The files are promises, and are never regenerated.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { load, logOf, openPlayback, verify } from "retick";
import { arena } from "retick/arena";
import { loadSaveFile } from "retick/node";
import { describe, expect, it } from "vitest";
import caravanDefinition from "./caravan.ts";
import { ROOT, surface } from "./surface.ts";

const RELEASES = join(ROOT, "tests/fixtures/released");
const simulation = await load(arena);
const caravan = await load(caravanDefinition);
const present = new Set(surface());
const hashesOf = ({ ticks, stateHash, commandHash }) => ({ ticks, stateHash, commandHash });

describe.each(readdirSync(RELEASES))("release %s", (version) => {
  const path = (name) => join(RELEASES, version, name);
  const golden = JSON.parse(readFileSync(path("golden.json"), "utf8"));

  describe.each(["ts", "wasm"])("on %s", (backend) => {
    it.each(Object.entries(golden.recordings))("%s verifies to its hashes and result", (name, expected) => {
      const bytes = readFileSync(path(name));
      expect(verify(simulation, bytes, { backend })).toMatchObject({
        status: "ok",
        provedFromTick: 0,
        result: expected.result,
      });
      const playback = openPlayback(simulation, bytes, { backend });
      playback.seek(expected.ticks);
      expect(hashesOf(playback.session)).toEqual(hashesOf(expected));
    });

    it.each(Object.entries(golden.saves))("%s loads whole, and goes on as it did", async (name, expected) => {
      const session = await loadSaveFile(simulation, path(name), { backend });
      expect(hashesOf(session)).toEqual(hashesOf(expected));
      expect(hashesOf(logOf(session).replay())).toEqual(hashesOf(expected));
      while (session.ticks < golden.resumed.ticks) session.tick();
      expect(hashesOf(session)).toEqual(golden.resumed);
    });
  });

  // Release 0.1.0 had none of what the caravan uses.
  describe.each(version === "0.1.0" ? [] : ["ts", "wasm"])("the caravan on %s", (backend) => {
    it("verifies, and seeks to its last hashes", () => {
      const [bytes, expected] = [readFileSync(path("caravan.rtk")), golden.caravan.recording];
      expect(verify(caravan, bytes, { backend })).toMatchObject({ status: "ok", result: expected.result });
      const playback = openPlayback(caravan, bytes, { backend });
      playback.seek(expected.ticks);
      expect(hashesOf(playback.session)).toEqual(hashesOf(expected));
    });

    it.each(Object.entries(golden.caravan.saves))("loads %s whole", async (name, expected) => {
      expect(hashesOf(await loadSaveFile(caravan, path(name), { backend }))).toEqual(hashesOf(expected));
    });
  });

  it("keeps every export, member, command and flag", () => {
    const promised = readFileSync(path("surface.txt"), "utf8").trim().split(/\r?\n/);
    expect(promised).toEqual(expect.arrayContaining(["retick Session.tick", "$ retick run --seed"]));
    expect(promised.filter((line) => !present.has(line))).toEqual([]);
  });
});
